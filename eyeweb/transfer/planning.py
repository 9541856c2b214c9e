"""The second step of an import: match labels to images, and cut the outcome into batches to write."""

import json
from dataclasses import fields
from operator import attrgetter
from typing import Any, NamedTuple

from eyeweb.datasets.storage import write_file
from eyeweb.transfer import scratch
from eyeweb.transfer.models import Import
from eyeweb.transfer.question import question_about
from eyeweb.transfer.scanning import inventory_of
from eyeweb.vision.errors import BadInput
from eyeweb.vision.labels import Label
from eyeweb.vision.reading.inventory import Found, Inventory
from eyeweb.vision.reading.pairs import Choices, NeedsEyes
from eyeweb.vision.reading.report import Report
from eyeweb.vision.reading.settling import settle

BATCH = 500  # a short transaction, since on SQLite it holds up every editor

_values = attrgetter(*(field.name for field in fields(Label)))


class Plan(NamedTuple):
    batches: list[str]
    report: Report
    question: dict[str, Any] | None = None


def plan(task: Import, slices: list[str]) -> Plan:
    inventory = inventory_of(task, slices)
    report = inventory.collection.report
    rows = task.dataset.images.values_list("path", "width", "height", "sha256")
    known = {path: Found(path, width=width, height=height, sha256=sha256) for path, width, height, sha256 in rows}
    if not known:
        inventory.require_an_image(task.name)
    top = _top(inventory, known)
    images = known | _arriving(inventory, known, top)
    eyes = task.choices.get("eyes")
    choices = Choices(**task.choices | {"eyes": eyes and tuple(eyes)})
    try:
        labels = settle(inventory.collection, {path: found.size for path, found in images.items()}, choices, top)
    except NeedsEyes as need:
        return Plan([], report, question_about(need, task.dataset, images))
    paths = sorted(path for path, found in images.items() if found.sha256 and (path in labels or path not in known))
    if not paths and report.problems:
        raise BadInput(f"Nothing came in. {report.problems[0]}")
    write_file(task.problems_file, json.dumps(report.problems).encode())
    batches = (
        [_row(path, images[path], labels.get(path) or Label()) for path in paths[start : start + BATCH]]
        for start in range(0, len(paths), BATCH)
    )
    return Plan([scratch.put(task, batch) for batch in batches], report)


def _top(inventory: Inventory, known: dict[str, Found]) -> str:
    """The top folder stays where the dataset already has it, or where it alone tells new images from old."""
    top = inventory.top
    clashes = (_clashes(known.get(path.removeprefix(top)), found) for path, found in inventory.images.items())
    if top and (any(path.startswith(top) for path in known) or any(clashes)):
        return ""
    return top


def _clashes(old: Found | None, new: Found) -> bool:
    return old is not None and new.sha256 not in ("", old.sha256)


def _arriving(inventory: Inventory, known: dict[str, Found], top: str) -> dict[str, Found]:
    """The images that the dataset lacks. One that is refused stays listed, so that its label goes to no other."""
    arriving = {}
    for source_path, found in list(inventory.images.items()):
        path = source_path.removeprefix(top)
        if path not in known:
            arriving[path] = found
            continue
        del inventory.images[source_path]
        if _clashes(known[path], found):
            inventory.collection.report.add(source_path, "The dataset has another image at this path. Rename this one.")
            arriving[path] = Found(path)
    inventory.report_duplicates({found.sha256: path for path, found in known.items()})
    return arriving


def _row(path: str, found: Found, label: Label) -> tuple[object, ...]:
    return path, found.width, found.height, found.sha256, _values(label)
