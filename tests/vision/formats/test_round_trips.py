"""Out and in again gives the same labels, and no damage to a file gives anything but a clear refusal."""

import csv
import io
import json
import random
from contextlib import suppress
from dataclasses import astuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pycocotools.coco import COCO

from eyeweb.vision import load_dataset
from eyeweb.vision.errors import BadInput
from eyeweb.vision.formats import WRITTEN
from eyeweb.vision.formats.export import export
from eyeweb.vision.labels import NOWHERE, Label, Sample
from eyeweb.vision.reading.pairs import Choices
from eyeweb.vision.reading.single import read_labels, read_predictions
from tests.files import image, tarred, zipped

PICTURE = image()
letters = st.sampled_from("aAé一 =+-@'\",;%&<#?.1")
words = st.text(letters, max_size=6).map(str.strip)
names = st.lists(st.text(letters, min_size=1, max_size=5).filter(lambda part: part.strip(".")), min_size=1, max_size=2)
pairs = st.tuples(*[st.floats(1.5, 80)] * 4).filter(lambda points: points[:2] != points[2:])
states = st.sampled_from(["open", "closed", "hidden"])
tags = st.lists(words.filter(bool), max_size=2, unique=True).map(tuple)
labels = st.builds(Label, pairs | st.just(NOWHERE), states, states, st.booleans(), words, words, words, tags)
datasets = st.dictionaries(names.map(lambda parts: "/".join(parts) + ".png"), labels, min_size=1, max_size=4)

SAMPLES = [
    Sample("=1+1.png", 100, 80, Label((60.125, 30, 20, 31.5), subject="@me", tags=("a", "b"))),
    Sample("x/b.png", 100, 80, Label((70, 30, 20, 30), "closed")),
]
SIZES = {sample.path: (100, 80) for sample in SAMPLES}


def exported(to, samples=SAMPLES, read_image=None):
    return b"".join(export(samples, to, read_image).pieces)


@pytest.mark.parametrize("to", WRITTEN)
@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(datasets)
def test_an_export_with_images_comes_back_exactly(tmp_path_factory, to, dataset):
    samples = [Sample(path, 100, 80, label) for path, label in sorted(dataset.items())]
    file = tmp_path_factory.getbasetemp() / "round-trip.zip"
    file.write_bytes(exported(to, samples, lambda sample: PICTURE))
    assert [repr(astuple(sample)) for sample in load_dataset(file)] == [repr(astuple(sample)) for sample in samples]


@pytest.mark.parametrize("to", WRITTEN)
def test_labels_alone_come_back_exactly(to):
    read = read_labels(exported(to), "labels" + export(SAMPLES, to).suffix, SIZES)
    assert [astuple(read.labels[s.path])[:8] for s in SAMPLES] == [astuple(s.label)[:8] for s in SAMPLES]
    assert not read.report.problems


def test_no_cell_is_a_formula():
    row = list(csv.reader(io.StringIO(exported("csv").decode())))[1]
    assert row[0] == "'=1+1.png" and "'@me" in row


def test_pycocotools_loads_the_export(tmp_path):
    (tmp_path / "keypoints.json").write_bytes(exported("coco"))
    coco = COCO(tmp_path / "keypoints.json")
    assert [face["keypoints"] for face in coco.loadAnns([1, 2])] == [
        [60.125, 30, 2, 20, 31.5, 2],
        [70, 30, 1, 20, 30, 2],
    ]


def test_a_point_moved_in_label_studio_is_read_where_it_now_is():
    tasks = json.loads(exported("label-studio"))
    tasks[0]["annotations"][0]["result"][0]["value"]["x"] = 65
    assert read_labels(json.dumps(tasks).encode(), "t.json", SIZES).labels["=1+1.png"].points[0] == 65


SHAPES = [{"label": name, "points": [[x, 30]], "shape_type": "point"} for name, x in (("l", 60), ("r", 20))]
SEEDS = {
    "l.csv": exported("csv"),
    "coco.json": exported("coco"),
    "l.xml": exported("cvat"),
    "tasks.json": exported("label-studio"),
    "b.json": json.dumps({"imagePath": "b.png", "imageWidth": 100, "imageHeight": 80, "shapes": SHAPES}).encode(),
    "b.eye": b"#LX LY RX RY\n60 30 20 30\n",
    "b.pts": b"version: 1\nn_points: 3\n{\n20 30\n60 30\n40 50\n}\n",
    "b.tem": b"2\n20 30\n60 30\n1\n0\n",
    "l.txt": b"b.png 20 60 40 30 31 50 1 2\n=1+1.png 20 60 40 30 31 50 2 2\n",
    "l.zip": zipped({"b.eye": "60 30 20 30", "x.tar": tarred({"b.eye": "60 30 20 30"}, "gz")}),
    "l.tar": tarred({"é" * 60 + "/b.eye": "60 30 20 30"})[:3072],
}
SPLINTERS = [
    b"",
    b"\0",
    b"\xff",
    b'"',
    b",",
    b"\n",
    b" ",
    b"-",
    b"1e999",
    b"NaN",
    b"null",
    b"[]",
    b"{}",
    b"\\ud800",
    b"0",
]


@pytest.mark.parametrize("name", SEEDS)
def test_fuzzed_files_are_read_or_refused(name):
    chance, read = random.Random(name), 0
    for _ in range(300):
        data = bytearray(SEEDS[name])
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(data) + 1)
            data[at : at + chance.choice([0, 1, 1, 2, 5])] = chance.choice([*SPLINTERS, chance.randbytes(1)])
        with suppress(BadInput):
            reader = chance.choice([read_labels, read_predictions])
            labels, report = reader(bytes(data), name, SIZES, Choices(chance.choice([None, (0, 1)])))
            "".join([*map(str, report.problems), *report.notes, *(label.subject for label in labels.values())]).encode()
            read += 1
    assert read
