"""The CNN paper's figures beside ours, as tables for pages and terminals alike."""

import tomllib
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from pydantic import BaseModel, computed_field

from eyeweb.resources import RESOURCES
from eyeweb.vision.scoring.errors import MEASURES, THRESHOLDS, Floats, Measure, eye_errors, image_errors, within
from eyeweb.vision.scoring.intervals import RESAMPLES, accuracy_interval
from eyeweb.vision.training.outcome import DROPPED, TEST, Outcome
from eyeweb.vision.training.settings import Settings, choose_settings

SUITE = "cnn-paper"


class Figure(BaseModel):
    value: float
    interval: tuple[float, float] | None = None
    """At 95 %."""
    paper: float | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def reproduced(self) -> bool | None:
        """Whether the paper's figure, which it rounded, lies in our interval."""
        if self.paper is None or self.interval is None:
            return None
        return round(self.interval[0], 2) <= self.paper <= round(self.interval[1], 2)


class Table(BaseModel):
    title: str
    note: str
    columns: list[str]
    rows: dict[str, list[Figure]]
    decimals: int = 1


class Suite(NamedTuple):
    title: str
    description: str
    trainings: dict[str, Settings]
    """By protocol."""


def read_suite(has_subjects: bool, **overrides: Any) -> Suite:
    """`overrides` are settings, such as fewer epochs. Without subjects, only the paper's own protocol is run."""
    suite, chosen = _read(f"suites/{SUITE}"), {key: value for key, value in overrides.items() if value is not None}
    trainings = {
        # A training that keeps no model stays so, whatever the epochs.
        name: choose_settings(**values | chosen | ({} if values["epochs"] else {"epochs": 0}))
        for name, values in suite["training"].items()
        if has_subjects or values["protocol"] != "subjects"
    }
    return Suite(suite["title"], suite["description"], trainings)


def compare(outcomes: Mapping[str, Outcome]) -> list[Table]:
    """The tables that these outcomes, by protocol, allow."""
    tables = [out_of_fold(outcomes["subjects"])] if "subjects" in outcomes else []
    if ours := outcomes.get("paper"):
        paper = _read("published")[SUITE]
        tables += [_accuracies(ours, table, paper["thresholds"]) for table in paper["tables"]]
        tables += [_errors(ours, paper), _times(ours, paper), out_of_fold(ours)]
    return tables


def out_of_fold(outcome: Outcome) -> Table:
    settings, known = outcome.plan.settings, outcome.plan.subjects
    subjects = np.unique(known, return_inverse=True)[1] if all(known) else None
    by_subject = settings.by_subject
    return Table(
        title=f"Out of fold, by {'subject' if by_subject else 'image'}",
        note=f"Worst-eye accuracy in % on all {len(known):,} images, from {settings.folds} folds of "
        f"{settings.fold_epochs} epochs. "
        + ("No network saw the person whom it is tested on." if by_subject else "A person may be on both sides."),
        columns=[f"e ≤ {threshold}" for threshold in THRESHOLDS],
        rows={
            method: [_accuracy(_image_errors(outcome, method, "worst"), limit, subjects) for limit in THRESHOLDS]
            for method in outcome.predictions
        },
    )


def _accuracies(outcome: Outcome, table: dict[str, Any], thresholds: list[float]) -> Table:
    tested = outcome.parts == TEST
    errors = {measure: _image_errors(outcome, table["method"], measure)[tested] for measure in MEASURES}
    return Table(
        title=table["title"],
        note=f"Accuracy in % on {tested.sum():,} test images, after {outcome.plan.settings.epochs:,} epochs on "
        f"{(outcome.parts >= 0).sum():,} and their mirror images. {(outcome.parts == DROPPED).sum():,} were dropped.",
        columns=["Worst eye", "Average", "Best eye"],
        rows={
            f"e ≤ {limit:.2f}": [
                _accuracy(errors[measure], limit, paper=round(100 * table[measure][row], 1)) for measure in MEASURES
            ]
            for row, limit in enumerate(thresholds)
        },
    )


def _errors(outcome: Outcome, paper: dict[str, Any]) -> Table:
    from scipy.stats import sem, t

    def over_folds(values: Floats, published: float) -> Figure:
        spread = t.ppf(0.975, len(values) - 1) * sem(values)
        return Figure(value=values.mean(), interval=(values.mean() - spread, values.mean() + spread), paper=published)

    last = {name: (curve["training"][-1], curve["validation"][-1]) for name, curve in outcome.curves.items()}
    final, settings = last.pop("final"), outcome.plan.settings
    published = paper["training_error_px"], paper["validation_error_px"]
    folds = [over_folds(*pair) for pair in zip(np.array(list(last.values())).T, published, strict=True)]
    return Table(
        title="Training and validation errors",
        note="Root mean square of a coordinate, in pixels of the 96x96 crop. The training error is with dropout on. "
        "The final model is validated on the test images. The paper's folds had 2000 epochs.",
        columns=["Training", "Validation"],
        rows={
            f"{settings.folds} folds, {settings.fold_epochs:,} epochs": folds,
            f"Final model, {settings.epochs:,} epochs": [Figure(value=value) for value in final],
        },
        decimals=2,
    )


def _times(outcome: Outcome, paper: dict[str, Any]) -> Table:
    methods = "cnn+kothari-mitchell", "cnn+timm-barth"
    times = np.array([outcome.predictions[method].times[outcome.parts == TEST, 1] for method in methods])
    draws = np.random.default_rng(0).integers(times.shape[1], size=(RESAMPLES, times.shape[1]))
    (first, second), resampled = np.median(times, axis=1), np.median(times[:, draws], axis=2)
    low, high = np.quantile(resampled[1] / resampled[0], (0.025, 0.975))
    theirs = paper["algorithm_1_ms"], paper["algorithm_2_ms"]
    return Table(
        title="Time for both eyes",
        note="Our medians over the test images, and the paper's means on its own machine.",
        columns=["Algorithm 1, ms", "Algorithm 2, ms", "Ratio"],
        rows={
            "Refinement": [
                Figure(value=first, paper=theirs[0]),
                Figure(value=second, paper=theirs[1]),
                Figure(value=second / first, interval=(low, high), paper=theirs[1] / theirs[0]),
            ]
        },
        decimals=2,
    )


def _image_errors(outcome: Outcome, method: str, measure: Measure) -> Floats:
    return image_errors(eye_errors(outcome.predictions[method].eyes, outcome.truth), measure)


def _accuracy(errors: Floats, threshold: float, subjects: Any = None, paper: float | None = None) -> Figure:
    hits = within(errors, threshold)
    low, high = accuracy_interval(hits, subjects)
    return Figure(value=100 * hits.mean(), interval=(100 * low, 100 * high), paper=paper)


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((RESOURCES / "benchmarks" / f"{name}.toml").read_text(encoding="utf-8"))
