"""A leaderboard as its URL describes it."""

from collections.abc import Mapping
from typing import NamedTuple

from rest_framework import serializers

from eyeweb.datasets.models import Dataset
from eyeweb.leaderboards.board import Board, Entry, board_of
from eyeweb.leaderboards.columns import Column, columns_of, sorted_entries
from eyeweb.runs.models import Run, finished_runs
from eyeweb.runs.selection import Choice, ChoiceQuery, read_choice
from eyeweb.vision.errors import BadInput
from eyeweb.vision.scoring.errors import MEASURES, Measure
from eyeweb.web.rest import validated


class MeasureQuery(ChoiceQuery):
    measure = serializers.ChoiceField(MEASURES, default="worst")


class BoardQuery(MeasureQuery):
    sort = serializers.CharField(default="", allow_blank=True, help_text="A column's key; `-key` for worst first.")


class CasesQuery(MeasureQuery):
    above = serializers.FloatField(default=None, min_value=0, help_text="Only images with a larger error than this.")


class PairQuery(MeasureQuery):
    first = serializers.IntegerField(help_text="A finished run's id.")
    second = serializers.IntegerField()


class Table(NamedTuple):
    board: Board
    choice: Choice
    columns: list[Column]
    entries: list[Entry]
    sort: str


def read_measure(query: Mapping[str, str]) -> Measure:
    return validated(MeasureQuery, query)["measure"]


def read_pair(dataset: Dataset, query: Mapping[str, str]) -> tuple[Run, Run]:
    asked, runs = validated(PairQuery, query), {run.pk: run for run in finished_runs(dataset)}
    if not {asked["first"], asked["second"]} <= runs.keys():
        raise BadInput("Choose two finished runs of this dataset.")
    return runs[asked["first"]], runs[asked["second"]]


def table_for(dataset: Dataset, query: Mapping[str, str]) -> Table:
    asked, choice = validated(BoardQuery, query), read_choice(query)
    board = board_of(dataset, choice, asked["measure"])
    columns = columns_of(board, choice.version)
    return Table(board, choice, columns, sorted_entries(board.entries, columns, asked["sort"]), asked["sort"])
