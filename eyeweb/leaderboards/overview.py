"""Each method across all of a user's datasets."""

from collections.abc import Iterable
from typing import NamedTuple

from eyeweb.datasets.models import Dataset
from eyeweb.leaderboards.board import Board, Entry, board_of
from eyeweb.runs.selection import Choice
from eyeweb.vision.scoring.errors import Measure


class Overview(NamedTuple):
    datasets: list[Dataset]
    methods: dict[str, list[Entry | None]]
    """For each method, its best entry on each dataset. Those that ran on most datasets come first, then the best."""


def overview_of(datasets: Iterable[Dataset], measure: Measure) -> Overview:
    boards = {dataset: _by_name(board_of(dataset, Choice(), measure)) for dataset in datasets}
    boards = {dataset: entries for dataset, entries in boards.items() if entries}
    methods = {name: [entries.get(name) for entries in boards.values()] for ran in boards.values() for name in ran}

    def standing(name: str) -> tuple[int, float]:
        ran = [entry.headline for entry in methods[name] if entry]
        return -len(ran), -sum(ran)

    return Overview(list(boards), {name: methods[name] for name in sorted(methods, key=standing)})


def _by_name(board: Board) -> dict[str, Entry]:
    return {entry.run.name: entry for entry in reversed(board.entries) if entry.comparable}
