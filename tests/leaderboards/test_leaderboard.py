import csv
import io
import shutil
import subprocess

import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from rest_framework.test import APIClient

from eyeweb.datasets.labels import save_label
from eyeweb.datasets.lifecycle import create_dataset, tick
from eyeweb.datasets.models import Image, Revision, Tag
from eyeweb.runs.predictions import store_run
from eyeweb.runs.rows import Predictions
from tests.support import coordinates, drain

COUNT = 200
EYES = np.array([[200.0, 100.0], [100.0, 100.0]])


@pytest.fixture
def labelled(owner):
    """Labels with no files behind them, 100 px apart, so that a pixel is an error of 0.01."""
    dataset = create_dataset("Plain", owner)
    label = {"origin": "imported", "revision": 1, **coordinates(EYES)}
    images = Image.objects.bulk_create(
        Image(dataset=dataset, position=at, path=f"secret_{at}.png", width=300, height=200, **label)
        for at in range(COUNT)
    )
    clock = tick(dataset)
    Revision.objects.bulk_create(
        Revision(dataset=dataset, image=image, author=owner, clock=clock, **label) for image in images
    )
    dataset.image_count = COUNT
    dataset.save()
    return dataset


@pytest.fixture
def add_run(labelled, owner):
    def add(name, right, ms=np.nan, processor="A", source="upload", seen=0, **settings):
        """A run that is exact on the first `right` images and 0.2 off on the rest."""
        predictions = Predictions(COUNT)
        predictions.eyes[:] = EYES
        predictions.eyes[right:, 0, 0] += 20
        predictions.times[:] = ms / 2
        predictions.rows[:seen, 11] = 1
        return store_run(labelled, owner, name, source, predictions, processor=processor, settings=settings)

    return add


@pytest.fixture
def board(api, labelled):
    return lambda **query: api.get(f"/api/datasets/{labelled.pk}/leaderboard/", query).json()


def names(board):
    return [entry["scores"]["method"] for entry in board["results"]]


def test_runs_that_a_paired_test_cannot_tell_apart_are_tied(add_run, board):
    for name, right in [("far", 120), ("best", 180), ("close", 178)]:
        add_run(name, right)
    assert names(board()) == ["best", "close", "far"]
    assert [(entry["rank"], entry["tied"]) for entry in board()["results"]] == [(1, True), (1, True), (3, False)]


def test_a_lead_that_rests_on_one_subject_is_a_tie(add_run, board, labelled):
    add_run("best", 180), add_run("other", 160)
    assert not board()["results"][0]["tied"]
    for subject in range(10):
        labelled.images.filter(position__range=(subject * 20, subject * 20 + 19)).update(subject=f"s{subject}")
    tick(labelled)
    assert (board()["subjects"], board()["results"][0]["tied"]) == (10, True)


def test_missing_values_sort_last_both_ways_and_processors_apart(add_run, board):
    add_run("untimed", 200), add_run("slow", 100, ms=1.004), add_run("quick", 90, ms=1.001)
    add_run("elsewhere", 80, ms=1.002, processor="B")
    assert names(board(sort="total")) == ["quick", "slow", "elsewhere", "untimed"]
    assert names(board(sort="-total")) == ["slow", "quick", "elsewhere", "untimed"]


def test_runs_from_the_truth_or_on_training_images_are_never_ranked(add_run, board):
    add_run("truth", 200, source="truth"), add_run("leaky", 190, seen=150), add_run("all seen", 200, seen=200)
    add_run("honest", 10)
    entries = {entry["scores"]["method"]: entry for entry in board()["results"]}
    assert {name: entry["rank"] for name, entry in entries.items()} == {"honest": 1, "truth": None, "leaky": None}
    assert (entries["leaky"]["scores"]["images"], entries["leaky"]["scores"]["accuracy"]["worst"]["0.05"]) == (50, 0.8)


def test_edits_show_beside_the_labels_as_imported(add_run, board, labelled, owner):
    add_run("mine", 100)
    assert board()["changed"] == 0
    accepted = {"origin": "accepted", "method": "mine", "left_x": 220.0}
    save_label(labelled.images.get(position=150), owner, 1, **accepted)
    save_label(labelled.images.get(position=151), owner, 1, origin="placed", excluded=True)
    now, (entry,) = board(), board()["results"]
    assert (now["images"], now["changed"], now["excluded"]) == (199, 1, 1)
    assert (entry["scores"]["accuracy"]["worst"]["0.05"], entry["beside"], entry["accepted"]) == (101 / 199, 0.5, 1)
    assert board(version="imported")["results"][0]["beside"] == 101 / 199


def test_subsets_choose_the_images(add_run, board, labelled, owner):
    add_run("mine", 100)
    Tag.objects.bulk_create(
        Tag(dataset=labelled, image=image, name="glasses") for image in labelled.images.all()[97:101]
    )
    save_label(labelled.images.last(), owner, 1, origin="placed", left_state="closed")
    assert board(tag="glasses")["results"][0]["scores"]["accuracy"]["worst"]["0.05"] == 0.75
    assert [board(state=state)["images"] for state in ("open", "closed", "hidden")] == [199, 1, 0]


def test_charts_have_the_pareto_front_and_find_sweeps(api, add_run, labelled):
    for size, right, ms in [(3, 100, 1), (5, 90, 2), (7, 150, 3)]:
        stage = {"name": "bins", "parameters": {"size": size, "other": 1}, "weights_sha256": None, "trained_on": []}
        add_run(f"bins{size}", right, ms, source="method", stages=[stage])
    charts = api.get(f"/datasets/{labelled.pk}/leaderboard/").context["charts"]
    assert {run["name"] for run in charts["runs"] if run["pareto"]} == {"bins3", "bins7"}
    (sweep,) = charts["sweeps"]
    assert [(point["value"], point["accuracy"]) for point in sweep["points"]] == [(3, 0.5), (5, 0.45), (7, 0.75)]


def test_bioid_is_recognised(api, add_run, labelled):
    labelled.images.filter(position=0).update(path="faces/BioID_0000.pgm")
    add_run("haar", 1, stages=[{"trained_on": ["BioID"]}])
    page = api.get(f"/datasets/{labelled.pk}/leaderboard/", {"published": 1}).text
    assert "pretrained partly on BioID" in page
    assert "Timm and Barth" in page


def test_queries_do_not_grow_with_the_rows(api, add_run, labelled):
    def queries(added):
        for _ in range(added):
            add_run("run", 100)
        with CaptureQueriesContext(connection) as captured:
            assert api.get(f"/datasets/{labelled.pk}/leaderboard/").status_code == 200
        return len(captured)

    queries(1)
    assert queries(1) == queries(12)


def test_two_runs_are_compared_image_by_image(api, add_run, labelled):
    pair = {"first": add_run("a", 120).pk, "second": add_run("b", 100).pk}
    answer = api.get(f"/api/datasets/{labelled.pk}/compare/", pair).json()
    at = answer["differences"][1]
    assert (at["threshold"], at["only_first"], at["only_second"], at["tied"]) == (0.05, 20, 0, False)
    assert answer["wins"] == {"first": [image.pk for image in labelled.images.all()[100:120]], "second": []}


def test_a_cell_leads_to_the_images_beyond_its_threshold(api, add_run):
    page = api.get(f"/runs/{add_run('a', 197).pk}/images/", {"above": 0.05})
    assert [card["drawing"].image.position for card in page.context["cards"]] == [197, 198, 199]


def test_a_published_board_shows_numbers_until_it_is_withdrawn(api, add_run, labelled):
    add_run("mine", 137)
    url = api.post(f"/api/datasets/{labelled.pk}/publication/").json()["url"]
    page = APIClient().get(url).text
    assert "68.5" in page
    assert not any(private in page for private in ("secret_", "/picture/", "/runs/"))
    api.delete(f"/api/datasets/{labelled.pk}/publication/")
    assert APIClient().get(url).status_code == 404


def test_the_overview_spans_datasets(api, add_run, labelled, dataset):
    add_run("viola-jones", 50)
    api.post("/api/runs/", {"dataset": dataset.pk, "method": "viola-jones"})
    drain()
    assert [cell["dataset"] for cell in api.get("/api/overview/").json()["viola-jones"]] == [dataset.pk, labelled.pk]


AWKWARD = "=a_b|c & 100% \\input{x} [é] 眼 <b>"


@pytest.fixture
def exported(api, add_run, labelled):
    add_run(AWKWARD, 133, ms=1), add_run("other", 20, processor="B")
    return lambda to: api.get(f"/api/datasets/{labelled.pk}/leaderboard/table/", {"to": to}).getvalue().decode()


def test_csv_is_unrounded_and_names_stay_text(exported):
    row = next(csv.DictReader(io.StringIO(exported("csv"))))
    assert (row["method"], row["0.05"]) == (f"'{AWKWARD}", "0.665")


def test_markdown_names_stay_in_their_cell(exported):
    header, _, row = exported("markdown").splitlines()[:3]
    assert row.replace("\\|", "").count("|") == header.count("|")
    assert "\\<b\\>" in row


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_table_compiles(exported, tmp_path):
    document = "\\documentclass{article}\\usepackage{booktabs}\\begin{document}\n%s\\end{document}"
    (tmp_path / "paper.tex").write_text(document % exported("latex"))
    done = subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], cwd=tmp_path, capture_output=True, input=b"")
    assert done.returncode == 0, done.stdout.decode()
    assert "66.5" in exported("latex")
