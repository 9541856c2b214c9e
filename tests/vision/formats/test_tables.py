import io

import openpyxl
import pytest

from eyeweb.vision.errors import BadInput
from eyeweb.vision.reading.pairs import Choices
from eyeweb.vision.reading.single import read_labels

SIZES = dict.fromkeys(("é 1.png", "b.png"), (2000, 2000))
POINTS = {"é 1.png": (1060.5, 30.25, 20.5, 31), "b.png": (170.125, 40, 30, 41.5)}
HEADER = "image,left_x,left_y,right_x,right_y"
CLEAN = f"{HEADER}\né 1.png,1060.5,30.25,20.5,31\nb.png,170.125,40,30,41.5\n"
BODY = CLEAN.partition("\n")[2]
GERMAN = CLEAN.replace(",", ";").replace(".", ",").replace(",png", ".png")


def points(data, name="l.csv", eyes=None):
    read = read_labels(data.encode() if isinstance(data, str) else data, name, SIZES, Choices(eyes))
    assert not read.report.problems
    return {path: label.points for path, label in read.labels.items()}


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        *(CLEAN.replace(",", mark) for mark in (";", "\t", "|", ", ", " ", " ; ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", "\n,,,,\n", ",,\n")),
        *(title + CLEAN for title in ("Eye positions, 2024\n\n", "sep=,\n", "# image subject list\n", "File,a.xlsx\n")),
        GERMAN,
        GERMAN.replace(";", "\t"),
        GERMAN.replace("1060,5", "1.060,5"),
        GERMAN.replace(";", "\t").replace("1060,5", "1 060,5"),
        "Image\tLeft X\tLeft Y\tRight X\tRight Y\n" + BODY.replace(",", "\t"),
        CLEAN.replace("\n", ",Ann Lee\n").replace("Ann Lee", "subject", 1).replace(",", "\t"),
        CLEAN.replace("30.25", "\uff13\uff10\uff0e25"),
        CLEAN.replace("1060.5", '"1,060.5"'),
        CLEAN.replace("b.png", f"{HEADER}\nb.png"),
        BODY,
        BODY.replace(",", " "),
        f",{HEADER}\n" + "".join(f"{n},{row}\n" for n, row in enumerate(BODY.splitlines())),
        "y_right,x_right,file,y_left,x_left\n31,20.5,é 1.png,30.25,1060.5\n41.5,30,b.png,40,170.125",
    ],
)
def test_a_table_as_people_save_it(data):
    assert points(data) == POINTS


@pytest.mark.parametrize(
    "header",
    [
        "Image,Left X,Left Y,Right X,Right Y",
        "#file,LX,LY,RX,RY",
        "filename,leftEyeX,leftEyeY,rightEyeX,rightEyeY",
        "Bild,left pupil x (px),left pupil y (px),right pupil x (px),right pupil y (px)",
        "path,x_left,y_left,x_right,y_right",
        "img,eye_l.x,eye_l.y,eye_r.x,eye_r.y",
        "image,right_eye_center_x,right_eye_center_y,left_eye_center_x,left_eye_center_y",
        "image,pred_lx,pred_ly,pred_rx,pred_ry",
        "image,eye1_x,eye1_y,eye2_x,eye2_y",
        "image,x1,y1,x2,y2",
    ],
)
def test_other_spellings_of_the_header(header):
    assert points(f"{header}\n{BODY}") == POINTS


def test_pupils_are_preferred_to_other_points_of_the_eye():
    columns = [f"{side}_{part}_{axis}" for part in ("eye", "eye_corner", "pupil") for side in "lr" for axis in "xy"]
    assert points(f"image,{','.join(columns)}\nb.png,9,1,1,1,9,2,2,2,9,3,3,3") == {"b.png": (9, 3, 3, 3)}


def test_two_columns_of_one_name_are_refused():
    with pytest.raises(BadInput, match="Two columns are called"):
        points(f"{HEADER},left_x\nb.png,9,1,1,1,8")


def test_a_workbook_with_a_title_and_a_cover_sheet():
    workbook, buffer = openpyxl.Workbook(), io.BytesIO()
    workbook.active.append(["About these labels"])
    sheet = workbook.create_sheet()
    for row in (["Eyes"], [], HEADER.split(","), *([path, *values] for path, values in POINTS.items())):
        sheet.append([None, *row])
    workbook.save(buffer)
    assert points(buffer.getvalue(), "l.xlsx") == POINTS


@pytest.mark.parametrize(
    ("row", "eyes"),
    [
        (" dir\\b.png 100 150 125 105 145 110 112 140 160 161 1 2 2 3\r\n", (0, 1)),
        ("b.png\t165\t113\t150\t112\t138\t113\t112\t111\t100\t110\t86\t111\t\n", (1, 4)),
        ("1\nlefteye_x lefteye_y righteye_x righteye_y nose_x nose_y\nb.png 100 110  150 112  125 140", None),
        ("100 110 150 112 125 140 0 1 dir/b.png", (0, 1)),
    ],
    ids=["MTFL", "GI4E", "CelebA", "WFLW"],
)
def test_the_lists_of_public_datasets(row, eyes):
    assert points(row, "l.txt", eyes) == {"b.png": (150, 112, 100, 110)}


@pytest.mark.parametrize("text", ["", "Each image has a subject.\nSee b.png for 1 example.", "image,x\nb.png,1"])
def test_prose_is_not_read_as_labels(text):
    with pytest.raises(BadInput, match=r"readme\.txt: No labels found"):
        points(text, "readme.txt")
