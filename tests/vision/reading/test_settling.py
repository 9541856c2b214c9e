import math

import pytest

from eyeweb.vision.errors import BadInput
from eyeweb.vision.reading.pairs import Choices, NeedsEyes
from eyeweb.vision.reading.single import read_labels, read_predictions
from tests.files import HEADER, image, points, problems, zipped

SIZES = dict.fromkeys(("a.png", "b.png", "c.png"), (100, 80))
A = (60, 30, 20, 30)
PTS = "version: 1\nn_points: 3\n{\n40 50\n20 30\n60 30\n}"


def labels(rows, header=HEADER, **choices):
    return read_labels((header + rows).encode(), "l.csv", SIZES, Choices(**choices))


def test_the_majority_decides_the_sides_and_the_rest_are_flagged():
    read = labels("a.png,20,30,60,30,closed\nb.png,20,30,60,30,\nc.png,60,30,20,30,", HEADER[:-1] + ",left_state\n")
    assert [label.points for label in read.labels.values()] == [A, A, (20, 30, 60, 30)]
    assert (read.labels["a.png"].left_state, read.labels["a.png"].right_state) == ("open", "closed")
    assert "image's left in 2 of 3 labels" in read.report.notes[0]
    assert problems(read).startswith("l.csv, line 4: c.png: its sides go against the rest")


@pytest.mark.parametrize(
    ("choices", "expected"),
    [
        ({"sides": "as-named"}, (20, 30, 60, 30)),
        ({"sides": "swapped"}, A),
        ({"origin": "pixel"}, (60.5, 30.5, 20.5, 30.5)),
        ({"origin": "matlab"}, (59.5, 29.5, 19.5, 29.5)),
    ],
)
def test_the_user_overrides_sides_and_origin(choices, expected):
    assert labels("a.png,20,30,60,30", **choices).labels["a.png"].points == expected


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("b.png,101,30,20,30", "the point (101, 30) is off the image"),
        ("b.png,20,30,20,30", "coincide"),
        ("b.png,inf,30,20,30", "not finite"),
        ("b.png,60,30,,", "needs both eyes"),
        ("b.png,sixty,30,20,30", "'sixty' is not a number"),
        ("b.png,60,5,30,5,20,5,30,5", "The row has 9 cells"),
        ('b.png,"1,060",30,20,30', "thousands separator"),
        ("z.png,60,30,20,30", "There is no image for 'z.png'"),
        ("a.png,70,30,20,30", "two labels. The one in l.csv, line 2 was kept"),
    ],
)
def test_a_bad_row_is_named_and_the_rest_come_in(row, cause):
    read = labels(f"a.png,60,30,20,30\n{row}")
    assert {path: label.points for path, label in read.labels.items()} == {"a.png": A}
    [problem] = read.report.problems
    assert (problem.file, problem.line) == ("l.csv", 3)
    assert cause in problem.cause


def test_fractions_are_not_taken_for_pixels():
    with pytest.raises(BadInput, match="Give pixels"):
        labels("a.png,0.6,0.3,0.2,0.3")


def test_unnamed_points_need_an_answer(load):
    files = {"a.png": image(), "a.pts": PTS}
    with pytest.raises(NeedsEyes, match=r"3 points a face.*--eyes I,J"):
        load(files)
    with pytest.raises(NeedsEyes, match="There is no point 3"):
        load(files, eyes=(1, 3))
    assert points(load(files, eyes=(1, 2))) == points(load(files, eyes=(2, 1))) == {"a.png": A}


def test_there_is_no_question_when_other_files_label_the_same_images(load):
    assert points(load({"a.png": image(), "a.pts": PTS, "a.eye": "61 30 20 30"})) == {"a.png": (61, 30, 20, 30)}


def test_an_answer_is_not_applied_to_another_scheme(load):
    files = {f"{name}.png": image() for name in "abc"} | {"a.pts": PTS, "b.pts": PTS, "c.pts": "1 2\n3 4\n5 6\n7 8"}
    dataset = load(files, eyes=(1, 2))
    assert list(points(dataset)) == ["a.png", "b.png"]
    assert "c.pts: Its points are not those of" in problems(dataset)


@pytest.mark.parametrize("header", ["image,x1,y1,x2,y2\n", "image,xmin,ymin,xmax,ymax\n", ""])
def test_a_box_is_not_taken_for_two_eyes(header):
    with pytest.raises(NeedsEyes):
        labels("a.png,20,15,70,75", header)


def test_a_table_without_points_adds_subjects_and_tags(load):
    dataset = load({"a.png": image(), "a.eye": "60 30 20 30", "s.csv": 'Image;Subject;Tags\na.png;007;"dark; glasses"'})
    label = dataset.samples[0].label
    assert (label.points, label.subject, label.tags) == (A, "007", ("dark", "glasses"))


def test_predictions_may_miss_and_carry_their_times():
    rows = "a.png,160,30,20,30,2.5,0.9\nb.png,,,20,30,3,\nc.png,,,,,4,\nc.png,60,30,20,30,,\nz.png,60,30,20,30,,"
    read = read_predictions(f"{HEADER[:-1]},time_ms,confidence\n{rows}".encode(), "p.csv", SIZES)
    a, b, c = read.labels.values()
    assert (a.points, a.coarse_ms, a.confidence) == ((160, 30, 20, 30), 2.5, 0.9)
    assert math.isnan(b.points[0]) and b.points[2:] == (20, 30)
    assert not c.labelled and c.coarse_ms == 4
    assert sorted(problem.line for problem in read.report.problems) == [5, 6]


def test_predictions_for_another_dataset_are_refused():
    with pytest.raises(BadInput, match=r"p\.csv, line 2: There is no image for 'z\.png'"):
        read_predictions(f"{HEADER}z.png,60,30,20,30".encode(), "p.csv", SIZES)


def test_a_second_labelling_may_be_an_archive():
    assert read_labels(zipped({"x/a.eye": "60 30 20 30"}), "l.zip", SIZES).labels["a.png"].points == A
