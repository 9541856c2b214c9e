"""The data behind a leaderboard's charts."""

import json
from collections import defaultdict
from typing import Any

from eyeweb.leaderboards.board import CURVE_ERRORS, RANKED_AT, Board, Entry
from eyeweb.runs.models import Source


def chart_data(board: Board) -> dict[str, Any]:
    front = pareto_front(board.entries)
    return {
        "measure": board.measure,
        "errors": CURVE_ERRORS.tolist(),
        "runs": [
            {
                "id": entry.run.pk,
                "name": entry.run.name,
                "style": entry.style,
                "comparable": entry.comparable,
                "curve": [round(share, 4) for share in entry.curve],
                "accuracy": entry.headline,
                "time": entry.scores["time_ms"],
                "processor": entry.run.processor,
                "pareto": entry.run.pk in front,
            }
            for entry in board.entries
        ],
        "sweeps": sweeps(board.entries),
    }


def pareto_front(entries: list[Entry]) -> set[int]:
    """The runs that no quicker one on the same processor matches."""
    timed = [(entry.scores["time_ms"]["total"], entry) for entry in entries if entry.comparable]
    best: dict[str, float] = {}
    front = set()
    for _, entry in sorted(
        ((time, entry) for time, entry in timed if time is not None), key=lambda pair: (pair[0], -pair[1].headline)
    ):
        if entry.headline > best.get(entry.run.processor, -1):
            best[entry.run.processor] = entry.headline
            front.add(entry.run.pk)
    return front


def sweeps(entries: list[Entry]) -> list[dict[str, Any]]:
    """Wherever runs differ in one numeric parameter alone, their accuracy against it."""
    series: dict[tuple[str, str], dict[float, Entry]] = defaultdict(dict)
    for entry in entries:
        stages = entry.run.settings["stages"] if entry.run.source in (Source.METHOD, Source.TRUTH) else []
        flat = {f"{stage['name']}.{key}": value for stage in stages for key, value in stage["parameters"].items()}
        identity = [(stage["name"], stage["weights_sha256"]) for stage in stages]
        for parameter, value in flat.items():
            if type(value) in (int, float):
                series[parameter, json.dumps([identity, flat | {parameter: None}], sort_keys=True)][value] = entry
    return [
        {
            "parameter": parameter,
            "stages": "+".join(stage["name"] for stage in points[min(points)].run.settings["stages"]),
            "points": [
                {"value": value, "accuracy": entry.headline, "interval": entry.intervals[str(RANKED_AT)]}
                for value, entry in sorted(points.items())
            ],
        }
        for (parameter, _), points in series.items()
        if len(points) > 1
    ]
