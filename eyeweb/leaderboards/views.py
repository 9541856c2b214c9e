"""The pages that rank."""

from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from eyeweb.datasets.access import dataset_for, dataset_page, datasets_of
from eyeweb.datasets.models import Dataset
from eyeweb.leaderboards.board import COLOURS, Entry
from eyeweb.leaderboards.charts import chart_data
from eyeweb.leaderboards.choices import choices_of, kept_query
from eyeweb.leaderboards.columns import Column, notes_on
from eyeweb.leaderboards.overview import overview_of
from eyeweb.leaderboards.public_sets import published
from eyeweb.leaderboards.query import Table, read_measure, table_for
from eyeweb.leaderboards.tables import rank_of
from eyeweb.web.filters import percent
from eyeweb.web.middleware import allow_inline_styles


@allow_inline_styles
def leaderboard(request: HttpRequest, pk: int) -> HttpResponse:
    dataset = dataset_for(request, pk)
    context = _table_context(request, table_for(dataset, request.GET))
    return dataset_page(request, dataset, "leaderboards/leaderboard.html", **context, **choices_of(request, dataset))


@login_not_required
@allow_inline_styles
def public_leaderboard(request: HttpRequest, key: UUID) -> HttpResponse:
    """Numbers and curves only. It takes no subset, since a small one would tell about single people."""
    dataset = get_object_or_404(Dataset, published_as=key)
    table = table_for(dataset, {name: request.GET[name] for name in ("measure", "sort") if name in request.GET})
    context = {"name": dataset.name, "public": True, "measure": table.board.measure}
    return render(request, "leaderboards/public.html", context | _table_context(request, table))


def overview(request: HttpRequest) -> HttpResponse:
    measure = read_measure(request.GET)
    context = {"overview": overview_of(datasets_of(request), measure), "measure": measure}
    return render(request, "leaderboards/overview.html", context)


def try_it(request: HttpRequest) -> HttpResponse:
    return render(request, "leaderboards/try.html")


def _table_context(request: HttpRequest, table: Table) -> dict[str, Any]:
    board = table.board
    # The page writes each 95th percentile under its median, to save the width.
    columns = [column for column in table.columns if not column.key.endswith("_p95")]
    tails = {column.key.removesuffix("_p95"): column for column in table.columns if column not in columns}
    figures = published(board.public_set)
    return {
        "board": board,
        "sort": table.sort,
        "headers": [(column, f"-{column.key}" if table.sort == column.key else column.key) for column in columns],
        "rows": [
            {
                "run": entry.run,
                "rank": rank_of(entry),
                "colour": entry.style % COLOURS,
                "notes": notes_on(entry, board),
                "cells": [_cell(entry, column, tails.get(column.key)) for column in columns],
            }
            for entry in table.entries
        ],
        "processors": sorted({entry.run.processor for entry in board.entries} - {""}),
        "charts": chart_data(board),
        "has_published": bool(figures),
        "published": [
            (figure, [figure["accuracy"].get(limit) for limit in ("0.05", "0.1", "0.25")])
            for figure in (figures if request.GET.get("published") else [])
        ],
        "query": kept_query(request),
    }


def _cell(entry: Entry, column: Column, tail: Column | None) -> tuple[str, str, str]:
    """The figure, the smaller one beneath it, and the threshold whose images it links to."""
    beneath = tail.written(tail.value(entry)) if tail and tail.value(entry) is not None else ""
    if column.threshold:
        beneath = "\N{EN DASH}".join(map(percent, entry.intervals[column.threshold]))
    return column.written(column.value(entry)), beneath, column.threshold
