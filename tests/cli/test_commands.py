import csv
import io
import json
import subprocess
import sys

import numpy as np
import pytest

from eyeweb.cli import main
from eyeweb.vision import evaluate, evaluation, load_dataset
from eyeweb.vision.fingerprints import fingerprint
from tests.files import HEADER, image, written
from tests.support import face, faces_zip

METHOD = "viola-jones+timm-barth"


@pytest.fixture
def eyeweb(monkeypatch, capsys, tmp_path):
    written(tmp_path, {"faces.zip": faces_zip(4)})
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["eyeweb", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capsys.readouterr()
        code = stopped.value.code
        return (1, out, err + code) if isinstance(code, str) else (code, out, err)

    return run


def test_locate_prints_label_csv_and_skips_a_broken_file(eyeweb, tmp_path):
    written(tmp_path, {"1/a.png": face(0)[0], "2/a.png": image(), "2/bad.png": "x", "2/notes.txt": "x"})
    code, out, err = eyeweb("locate", "1", "2", "--method", METHOD)
    _, found, blank = csv.reader(io.StringIO(out))
    assert (code, found[0], blank) == (0, "1/a.png", ["2/a.png", "", "", "", ""])
    assert np.abs(np.array(found[1:], float) - face(0)[1].ravel()).max() < 8
    assert err.startswith("2/bad.png: ") and err.count("\n") == 1


def test_a_method_and_its_saved_predictions_score_alike(eyeweb, tmp_path):
    written(tmp_path, {"found.csv": eyeweb("locate", "faces.zip", "--method", METHOD)[1]})
    run, saved = json.loads(
        eyeweb("evaluate", "faces.zip", "--method", METHOD, "--predictions", "found.csv", "--json")[1]
    )
    assert run["accuracy"] == saved["accuracy"] == evaluate("faces.zip", METHOD)["accuracy"]
    assert run["images"] == 4 and run["accuracy"]["best"]["0.25"] > 0
    assert run["time_ms"]["total"] > 0 and saved["time_ms"]["total"] is None


def test_images_that_predictions_leave_out_are_misses(eyeweb, tmp_path):
    written(tmp_path, {"one.csv": "\n".join(eyeweb("convert", "faces.zip")[1].splitlines()[:2])})
    worst = eyeweb("evaluate", "faces.zip", "--predictions", "one.csv")[1].splitlines()[1]
    assert worst.split() == ["one.csv", "4", "3", "worst", *["25.0%"] * 6]


def test_a_model_is_not_scored_on_its_training_images(eyeweb, monkeypatch):
    dataset = load_dataset("faces.zip")
    monkeypatch.setattr(evaluation, "training_images", lambda method: {fingerprint(dataset.grey(dataset.samples[0]))})
    _, out, err = eyeweb("evaluate", "faces.zip", "--method", METHOD, "--json")
    assert json.loads(out)[0]["images"] == 3 and "not scored on" in err


def test_convert_says_what_it_needs(eyeweb, tmp_path):
    written(tmp_path, {"set/a.png": image(), "set/a.tem": "3\n20 30\n60 30\n40 50\n"})
    code, out, err = eyeweb("convert", "set")
    assert (code, out) == (1, "") and "--eyes I,J" in err
    assert eyeweb("convert", "set", "--eyes", "0,1")[:2] == (0, f"{HEADER}a.png,60.0,30.0,20.0,30.0\n")
    assert json.loads(eyeweb("convert", "set", "--eyes", "0,1", "--to", "coco")[1])["images"][0]["file_name"] == "a.png"


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ("locate absent.png", 1, "absent.png: No such file"),
        ("evaluate faces.zip --predictions absent.csv", 1, "absent.csv cannot be read"),
        ("locate faces.zip --method magic", 2, "no coarse stage called 'magic'"),
        ("convert faces.zip --eyes 1", 2, "two different point numbers"),
        ("convert faces.zip --to yolo", 2, "Choose from csv"),
    ],
)
def test_exit_codes(eyeweb, arguments, code, cause):
    result = eyeweb(*arguments.split())
    assert result[:2] == (code, "") and cause in result[2]


def test_locate_loads_nothing_heavy(tmp_path):
    written(tmp_path, {"a.png": face(0)[0]})
    command = [sys.executable, "-X", "importtime", "-m", "eyeweb.cli", "locate", tmp_path / "a.png"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "cv2" in loaded and not loaded & {"django", "celery", "torch", "bs4", "openpyxl"}
