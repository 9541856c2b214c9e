"""The ranking of a dataset's finished runs."""

import threading
import zlib
from dataclasses import dataclass, field

import numpy as np
from cachetools import LRUCache, cached

from eyeweb.datasets.models import Dataset
from eyeweb.datasets.versions import CURRENT, IMPORTED, label_table
from eyeweb.leaderboards.public_sets import recognise
from eyeweb.runs.models import Run, Source, finished_runs
from eyeweb.runs.predictions import predictions_of_all
from eyeweb.runs.scores import Result
from eyeweb.runs.selection import Choice, Selection, select, subjects_of
from eyeweb.vision.scoring.errors import THRESHOLDS, Measure, accuracy, within
from eyeweb.vision.scoring.intervals import Hits, Interval, Subjects, accuracy_interval, difference_interval
from eyeweb.vision.scoring.summary import Scores

RANKED_AT = 0.05
CURVE_ERRORS = np.linspace(0, THRESHOLDS[-1], 101).round(4)
COLOURS = 8


@dataclass
class Entry:
    run: Run
    scores: Scores
    intervals: dict[str, Interval]
    curve: list[float]
    beside: float | None
    """Its accuracy at 0.05 on the other labels: as imported, or current when those are the ones chosen."""
    accepted: int
    """How many of the labels are this method's own suggestions, accepted unchanged."""
    trained_on: int
    """How many images were left out because the method was trained on them."""
    saw_this_set: bool
    """Whether a pretrained stage declares the public set that this dataset is."""
    rank: int | None = None
    tied: bool = False
    style: int = 0

    @property
    def comparable(self) -> bool:
        return self.run.source != Source.TRUTH and not self.trained_on

    @property
    def headline(self) -> float:
        return self.curve[int(np.searchsorted(CURVE_ERRORS, RANKED_AT))]


@dataclass
class Board:
    measure: Measure
    images: int
    excluded: int
    changed: int
    """How many labels differ between as imported and current."""
    subjects: int | None
    public_set: str | None
    entries: list[Entry] = field(default_factory=list)
    """Best first, and those that cannot be ranked last."""
    unscored: list[Run] = field(default_factory=list)
    """Runs that were trained on every selected image."""


def board_of(dataset: Dataset, choice: Choice, measure: Measure) -> Board:
    return _board(dataset, choice, measure, finished_runs(dataset))


def _key(dataset: Dataset, choice: Choice, measure: Measure, runs: list[Run]) -> object:
    return dataset.key, dataset.clock, choice, measure, tuple((run.pk, run.covered) for run in runs)


@cached(LRUCache(64), _key, threading.Lock())
def _board(dataset: Dataset, choice: Choice, measure: Measure, runs: list[Run]) -> Board:
    selection = select(dataset, choice)
    other = select(dataset, choice._replace(version=CURRENT if choice.version == IMPORTED else IMPORTED))
    subjects = subjects_of(dataset, selection) if len(selection.positions) else None
    board = Board(
        measure,
        images=len(selection.positions),
        excluded=selection.excluded,
        changed=_changed(dataset, selection),
        subjects=None if subjects is None else int(subjects.max()) + 1,
        public_set=recognise(dataset),
    )
    accepted_from = selection.labels.accepted_from[selection.positions]
    accepted_from = accepted_from[accepted_from != ""]
    hits: dict[int, Hits] = {}
    for run, predictions in zip(runs, predictions_of_all(runs), strict=True):
        result = Result(run, predictions, selection)
        if result.scores is None:
            board.unscored.append(run)
            continue
        errors, beside = result.errors(measure), Result(run, predictions, other).errors(measure)
        own = (
            np.unique(subjects[result.unseen], return_inverse=True)[1]
            if subjects is not None and result.trained_on
            else subjects
        )
        hits[run.pk] = within(errors, RANKED_AT)
        board.entries.append(
            Entry(
                run,
                result.scores,
                intervals={str(limit): accuracy_interval(within(errors, limit), own) for limit in THRESHOLDS},
                curve=accuracy(errors, CURVE_ERRORS).tolist(),
                beside=float(within(beside, RANKED_AT).mean()) if len(beside) else None,
                accepted=int(np.count_nonzero(accepted_from == run.name)),
                trained_on=result.trained_on,
                saw_this_set=any(board.public_set in stage["trained_on"] for stage in run.settings.get("stages", [])),
            )
        )
    styles = _styles(runs)
    for entry in board.entries:
        entry.style = styles[entry.run.name]
    board.entries.sort(key=lambda entry: (not entry.comparable, -entry.headline, -entry.scores["auc"][measure]))
    _rank([entry for entry in board.entries if entry.comparable], hits, subjects)
    return board


def _rank(entries: list[Entry], hits: dict[int, Hits], subjects: Subjects) -> None:
    """A run shares the rank of the best one above it in its group until a paired test tells the two apart."""
    leader: Entry | None = None
    for place, entry in enumerate(entries, 1):
        if leader and difference_interval(hits[leader.run.pk], hits[entry.run.pk], subjects).low <= 0:
            entry.rank, entry.tied, leader.tied = leader.rank, True, True
        else:
            leader, entry.rank = entry, place


def _styles(runs: list[Run]) -> dict[str, int]:
    """A method's colour follows from its name, unless an older run has it. Past the palette, lines get dashes."""
    styles: dict[str, int] = {}
    for name in dict.fromkeys(run.name for run in runs):
        first, wanted = len(styles) // COLOURS * COLOURS, zlib.crc32(name.encode())
        choices = (first + (wanted + step) % COLOURS for step in range(COLOURS))
        styles[name] = next(style for style in choices if style not in styles.values())
    return styles


def _changed(dataset: Dataset, selection: Selection) -> int:
    imported, current = (label_table(dataset, version).eyes for version in (IMPORTED, CURRENT))
    differs = (imported != current) & ~(np.isnan(imported) & np.isnan(current))
    return int((differs.reshape(-1, 4).any(axis=1) & selection.subset).sum())
