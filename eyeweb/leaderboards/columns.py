"""The columns of a leaderboard. The page, its sorting and every exported table are made from this one list."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from eyeweb.leaderboards.board import RANKED_AT, Board, Entry
from eyeweb.vision.errors import BadInput
from eyeweb.vision.scoring.errors import THRESHOLDS, Measure
from eyeweb.web.filters import MISSING, milliseconds, percent

EYE = {"worst": "the worse eye's error", "average": "the two eyes' average error", "best": "the better eye's error"}


class Column(NamedTuple):
    key: str
    title: str
    definition: str
    value: Callable[[Entry], float | None]
    written: Callable[[float | None], str]
    higher_is_better: bool = False
    threshold: str = ""

    @property
    def is_time(self) -> bool:
        return self.written is milliseconds


def columns_of(board: Board, version: str) -> list[Column]:
    measure, eye = board.measure, EYE[board.measure]
    other = "Current" if version == "imported" else "As imported"
    beside = f"Accuracy at {RANKED_AT} on the labels {'as they are now' if version == 'imported' else 'as imported'}."
    return [
        *(_accuracy(measure, str(limit)) for limit in THRESHOLDS),
        Column("beside", other, beside, lambda entry: entry.beside, percent, True),
        Column(
            "auc",
            "AUC",
            "Area under the curve up to 0.25, in % of the most possible.",
            lambda entry: entry.scores["auc"][measure],
            percent,
            True,
        ),
        Column(
            "mean",
            "Mean e",
            f"Mean of {eye}, over images with both eyes answered.",
            lambda entry: entry.scores["mean_error"][measure],
            _error,
        ),
        Column(
            "median",
            "Median e",
            f"Median of {eye}, over images with both eyes answered.",
            lambda entry: entry.scores["median_error"][measure],
            _error,
        ),
        Column(
            "missed",
            "Missed",
            "Images where at least one eye has no answer.",
            lambda entry: entry.scores["missed"],
            "{:,}".format,
        ),
        *(
            Column(
                key,
                title,
                f"{statistic} milliseconds an image for {part}: warm, one thread, without decoding.",
                partial(_time, slow, stage),
                milliseconds,
            )
            for stage, part in (("coarse", "the coarse stage"), ("refine", "the refiner"), ("total", "both stages"))
            for key, title, statistic, slow in (
                (stage, f"{stage.title()} ms", "Median", False),
                (f"{stage}_p95", f"{stage.title()} p95", "95th-percentile", True),
            )
        ),
    ]


def sorted_entries(entries: list[Entry], columns: list[Column], sort: str) -> list[Entry]:
    """`sort` is a column's key for best first, with a minus for worst first, or empty for by rank."""
    if not sort:
        return entries
    column = next((column for column in columns if column.key == sort.removeprefix("-")), None)
    if column is None:
        raise BadInput(f"sort: choose from {', '.join(column.key for column in columns)}.")
    sign = -1 if column.higher_is_better != sort.startswith("-") else 1

    def key(entry: Entry) -> tuple[bool, bool, str, float]:
        value = column.value(entry)
        # Times from different processors say nothing about each other, so each processor is sorted apart.
        return not entry.comparable, value is None, entry.run.processor if column.is_time else "", sign * (value or 0)

    return sorted(entries, key=key)


def notes_on(entry: Entry, board: Board) -> list[str]:
    """What a reader must know before citing this row."""
    run = entry.run
    notes = [
        run.source != "method" and run.get_source_display(),
        run.incomplete and f"incomplete: {run.dataset.image_count - run.covered:,} newer images count as misses",
        entry.trained_on and f"without the {entry.trained_on:,} images that it was trained on",
        entry.saw_this_set and f"pretrained partly on {board.public_set}",
        entry.accepted and f"{entry.accepted:,} of the labels are its own suggestions",
    ]
    return [note for note in notes if isinstance(note, str)]


def _accuracy(measure: Measure, limit: str) -> Column:
    definition = f"% of all labelled images where {EYE[measure]} is at most {limit} of the eye distance. Misses count."
    return Column(
        limit, f"e ≤ {limit}", definition, lambda entry: entry.scores["accuracy"][measure][limit], percent, True, limit
    )


def _time(slow: bool, stage: str, entry: Entry) -> float | None:
    return (entry.scores["time_p95_ms"] if slow else entry.scores["time_ms"])[stage]


def _error(value: float | None) -> str:
    return MISSING if value is None else f"{value:.3f}"
