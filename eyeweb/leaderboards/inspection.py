"""The pages that look inside runs."""

from typing import Any

import numpy as np
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from eyeweb.datasets.access import dataset_for, dataset_page, object_for
from eyeweb.datasets.models import Image
from eyeweb.datasets.storage import read_original
from eyeweb.leaderboards.board import CURVE_ERRORS
from eyeweb.leaderboards.cases import Comparison, finite, images_at, signed_errors, worst_first
from eyeweb.leaderboards.choices import choices_of, kept_query
from eyeweb.leaderboards.drawing import draw, draw_evidence
from eyeweb.leaderboards.query import CasesQuery, read_measure, read_pair
from eyeweb.runs.models import Run, Source, finished_runs
from eyeweb.runs.predictions import failures_of, predictions_of
from eyeweb.runs.rows import Predictions
from eyeweb.runs.scores import result_of
from eyeweb.runs.selection import read_choice, select
from eyeweb.vision.geometry import Eyes, eye_distance
from eyeweb.vision.images import decode_grey
from eyeweb.vision.registry import stage_class, stage_names
from eyeweb.vision.scoring.errors import MEASURES, THRESHOLDS, accuracy, eye_errors
from eyeweb.vision.stages import Estimate
from eyeweb.web.middleware import allow_inline_styles
from eyeweb.web.rest import validated

CASES_A_PAGE = 24
WINS_SHOWN = 6


@allow_inline_styles
def results(request: HttpRequest, pk: int) -> HttpResponse:
    run = object_for(request, Run, pk)
    result = result_of(run, read_choice(request.GET))
    context: dict[str, Any] = {"result": result, "failures": len(failures_of(run))}
    if scores := result.scores:
        curves = {measure: accuracy(result.errors(measure), CURVE_ERRORS).tolist() for measure in MEASURES}
        context |= {
            "scores": scores,
            "table": [(str(limit), [(m, scores["accuracy"][m][str(limit)]) for m in MEASURES]) for limit in THRESHOLDS],
            "times": [(stage, time, scores["time_p95_ms"][stage]) for stage, time in scores["time_ms"].items()],
            "charts": {"run": pk, "errors": CURVE_ERRORS.tolist(), "curves": curves, "offsets": signed_errors(result)},
            "rivals": [other for other in finished_runs(run.dataset) if other != run],
        }
    return _page(request, run, "results", **context)


def cases(request: HttpRequest, pk: int) -> HttpResponse:
    run, asked = object_for(request, Run, pk), validated(CasesQuery, request.GET)
    result = result_of(run, read_choice(request.GET))
    order = worst_first(result, asked["measure"], asked["above"]) if run.covered else np.empty(0, int)
    page = Paginator(range(len(order)), CASES_A_PAGE).get_page(request.GET.get("page"))
    shown, errors, failures = order[list(page)], result.errors(asked["measure"]), failures_of(run)
    cards = [
        _card(run, result.predictions, image, result.truth[row], errors[row])
        | {"failure": failures.get(image.position)}
        for row, image in zip(shown, images_at(run, result.positions[shown]), strict=True)
    ]
    return _page(request, run, "cases", page=page, cards=cards, above=asked["above"])


def case(request: HttpRequest, pk: int, image: int) -> HttpResponse:
    run = object_for(request, Run, pk)
    shown = get_object_or_404(run.dataset.images, pk=image)
    predictions = predictions_of(run)
    truth = select(run.dataset, read_choice(request.GET)).labels.eyes[shown.position]
    errors = eye_errors(predictions.eyes[None, shown.position], truth[None])[0]
    return _page(
        request,
        run,
        "case",
        **_card(run, predictions, shown, truth, errors.max()),
        errors=[finite(error) for error in errors],
        confidence=finite(predictions.confidence[shown.position]),
        failure=failures_of(run).get(shown.position),
        evidence=_evidence(run, shown, predictions.coarse[shown.position]),
    )


def compare(request: HttpRequest, pk: int) -> HttpResponse:
    dataset = dataset_for(request, pk)
    runs = read_pair(dataset, request.GET)
    comparison = Comparison(*runs, read_choice(request.GET), read_measure(request.GET))

    def pairs(winner: int) -> list[list[dict[str, Any]]]:
        rows = comparison.wins(winner, WINS_SHOWN)
        return [
            [
                _card(result.run, result.predictions, image, comparison.truth[row], errors[row])
                for result, errors in zip(comparison.results, comparison.errors, strict=True)
            ]
            for row, image in zip(rows, images_at(runs[0], comparison.positions[rows]), strict=True)
        ]

    context = {
        "pair": runs,
        "runs": finished_runs(dataset),
        "differences": comparison.differences(),
        "wins": [(run, pairs(index)) for index, run in enumerate(runs)],
    }
    return _page(request, runs[0], "compare", **context)


def _card(run: Run, predictions: Predictions, image: Image, truth: Eyes, error: float) -> dict[str, Any]:
    drawing = draw(image, run, truth, predictions.eyes[image.position], predictions.coarse[image.position])
    return {"of": run, "drawing": drawing, "error": finite(error)}


def _evidence(run: Run, image: Image, coarse: Eyes) -> list[dict[str, Any]]:
    """Worked out again from the stored coarse points, since maps are too large to keep."""
    stages = run.settings.get("stages", [])
    if run.source == Source.UPLOAD or len(stages) < 2 or not eye_distance(coarse) > 0:
        return []
    refiner = stage_class("refine", stages[1]["name"]) if stages[1]["name"] in stage_names("refine") else None
    if refiner is None or not hasattr(refiner, "explain"):
        return []
    explain = refiner.model_validate(stages[1]["parameters"]).explain
    # The person's right eye is on the image's left, and so comes first on the page.
    found = explain(decode_grey(read_original(image)), Estimate(coarse.copy()))[::-1]
    return [draw_evidence(evidence) for evidence in found if evidence.map.size]


def _page(request: HttpRequest, run: Run, name: str, **context: Any) -> HttpResponse:
    shared = {"run": run, "tab": "leaderboard", "query": kept_query(request), **choices_of(request, run.dataset)}
    return dataset_page(request, run.dataset, f"leaderboards/{name}.html", **shared | context)
