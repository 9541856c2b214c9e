import csv
import json
import subprocess
import sys
import zipfile

import h5py
import pytest
from typer.testing import CliRunner

from eyeweb.cli import app
from eyeweb.vision.training.outcome import read_outcome
from eyeweb.vision.training.store import FolderStore
from tests.server import until
from tests.support import COORDINATES, face

QUICK = ("--epochs", 1, "--folds", 2)


def eyeweb(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.fixture
def faces(tmp_path):
    """Eight faces in four folders."""
    rows = [("image", *COORDINATES)]
    for seed in range(8):
        file = tmp_path / "faces" / f"p{seed // 2}" / f"{seed}.png"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(face(seed)[0])
        rows.append((f"p{seed // 2}/{seed}.png", *face(seed)[1].ravel()))
    (tmp_path / "faces" / "labels.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
    return tmp_path / "faces"


def test_train_splits_by_a_table_of_subjects_and_saves_what_evaluate_reads(faces, tmp_path):
    (tmp_path / "who.csv").write_text("Image;Subject\n" + "".join(f"{seed}.png;s{seed % 2}\n" for seed in range(8)))
    done = eyeweb("train", faces, "--out", tmp_path / "out", "--subjects", tmp_path / "who.csv", *QUICK)
    assert "Out of fold, by subject" in done.stdout
    parts = read_outcome(FolderStore(tmp_path / "out")).parts
    assert len(set(parts[::2])) == len(set(parts[1::2])) == 1
    (scores,) = json.loads(eyeweb("evaluate", faces, "--predictions", tmp_path / "out/cnn.csv", "--json").stdout)
    assert (scores["images"], scores["missed"]) == (8, 0)
    leaky = eyeweb("evaluate", faces, "--method", done.stderr.split("stage is ")[1].strip())
    assert "trained on every labelled image" in str(leaky.exception)


def test_train_splits_by_folder(faces, tmp_path):
    assert eyeweb("train", faces, "--out", tmp_path / "out", "--protocol", "folders", *QUICK).exit_code == 0
    parts = read_outcome(FolderStore(tmp_path / "out")).parts
    assert parts[::2].tolist() == parts[1::2].tolist()


def test_the_suite_prints_the_papers_tables(faces, tmp_path):
    done = eyeweb("train", faces, "--out", tmp_path / "out", "--suite", "cnn-paper", "--fold-epochs", 1, *QUICK)
    assert all(text in done.stdout for text in ("Table 3", "Table 5", "paper 72.5", "paper 7.22", "paper 11.61"))


def test_a_killed_training_resumes_to_the_same_model(faces, tmp_path):
    options = ["--epochs", "12", "--fold-epochs", "1", "--folds", "2"]
    program = "from eyeweb import cli; cli.train.SLICE_SECONDS = 0; cli.main()"
    with subprocess.Popen(
        [sys.executable, "-c", program, "train", faces, "--out", tmp_path / "a", *options]
    ) as process:
        until((tmp_path / "a" / "scratch-final.pt").exists, interval=0.005)
        process.kill()
    assert not (tmp_path / "a" / "model.onnx").exists()
    for folder in "ab":
        assert eyeweb("train", faces, "--out", tmp_path / folder, *options).exit_code == 0
    assert (tmp_path / "a" / "model.onnx").read_bytes() == (tmp_path / "b" / "model.onnx").read_bytes()


def test_crop_takes_labels_a_method_or_a_file(faces, tmp_path):
    assert eyeweb("crop", faces, "--out", tmp_path / "labels.zip", "--size", 32).exit_code == 0
    archive = zipfile.ZipFile(tmp_path / "labels.zip")
    rows = list(csv.DictReader(archive.read("manifest.csv").decode().splitlines()))
    assert [float(row["x"]) for row in rows] == [x for seed in range(8) for x in face(seed)[1][:, 0]]

    done = eyeweb("crop", faces, "--out", tmp_path / "method.H5", "--method", "viola-jones")
    assert "Crop success against the labels: 100.00%" in done.stderr

    (tmp_path / "one.csv").write_text(f"image,{','.join(COORDINATES)}\np0/0.png,200,100,,\n")
    done = eyeweb("crop", faces, "--out", tmp_path / "file.h5", "--predictions", tmp_path / "one.csv")
    assert "0.00%" in done.stderr
    with h5py.File(tmp_path / "file.h5") as file:
        assert file["crops"].shape == (1, 400, 400, 3)


def test_nothing_of_the_users_is_overwritten(faces, tmp_path):
    (tmp_path / "mine.zip").write_text("mine")
    assert "exists already" in str(eyeweb("crop", faces, "--out", tmp_path / "mine.zip").exception)
    assert "holds other files" in str(eyeweb("train", faces, "--out", tmp_path).exception)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["faces", "mine.zip"]


@pytest.mark.parametrize(
    "wrong",
    [("crop", "--out", "a.tar"), ("crop", "--size", 1), ("train", "--epochs", -1), ("train", "--stage", "merged")],
)
def test_wrong_usage_exits_with_2(faces, wrong):
    assert eyeweb(wrong[0], faces, *wrong[1:]).exit_code == 2
