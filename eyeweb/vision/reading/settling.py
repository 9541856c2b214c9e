"""The step that all formats share: from points to one label an image."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from eyeweb.vision.errors import BadInput
from eyeweb.vision.formats.marks import Marks
from eyeweb.vision.labels import NOWHERE, Label
from eyeweb.vision.reading.collection import Collection, Sizes
from eyeweb.vision.reading.pairs import ORIGINS, Choices, Layout, NeedsEyes, Pair, Placed
from eyeweb.vision.reading.report import Report

Points = tuple[float, ...]

_OTHER_SIDE = {"left_state": "right_state", "right_state": "left_state"}


def settle(
    collection: Collection, sizes: Sizes, choices: Choices, top: str = "", predictions: bool = False
) -> dict[str, Label]:
    """Labels by image path. Predictions may lack an eye or lie anywhere; truth may not. Raises `NeedsEyes`."""
    sides = "as-named" if collection.sides_stated and choices.sides == "auto" else choices.sides
    settling = _Settling(sizes, collection.report, sides, ORIGINS[choices.origin], predictions)
    layouts = collection.layouts(sizes, top)
    unnamed = []
    for layout in layouts:
        if len(layout.names) < 2:
            settling.take_details(layout)
        elif layout.evident_pair is None:
            unnamed.append(layout)
    unnamed.sort(key=lambda layout: -len(layout.rows))
    for layout in layouts:
        if layout.evident_pair:
            overridden = not unnamed and len(layout.names) > 2 and choices.eyes
            settling.take(layout, overridden or layout.evident_pair)
    for layout in unnamed:
        if choices.skip_unnamed:
            settling.pass_over(layout, "Its points were left out, as was asked.")
        elif layout.names != unnamed[0].names:
            settling.pass_over(layout, f"Its points are not those of {unnamed[0].title}. Import it separately.")
        elif choices.eyes:
            settling.take(layout, choices.eyes)
        elif all(row.path in settling.sources for row in layout.rows):
            settling.pass_over(layout, "Its points have no names, and other files label the same images.")
        else:
            raise NeedsEyes(layout)
    return settling.labels


@dataclass
class _Settling:
    sizes: Sizes
    report: Report
    sides: str
    shift: float
    predictions: bool
    labels: dict[str, Label] = field(default_factory=dict)
    sources: dict[str, Marks] = field(default_factory=dict)

    def take_details(self, layout: Layout) -> None:
        if layout.names:
            self.pass_over(layout, f"There is only one point, '{layout.names[0]}', and two eyes are needed.")
        for row in layout.rows:
            self._describe(row, swap=False)

    def pass_over(self, layout: Layout, cause: str) -> None:
        for file in dict.fromkeys(row.marks.file for row in layout.rows):
            self.report.add(file, cause)

    def take(self, layout: Layout, pair: Pair) -> None:
        if max(pair) >= len(layout.names) or min(pair) < 0:
            raise NeedsEyes(layout, f"There is no point {max(pair, key=abs)}.")
        found = list(self._points(layout, pair))
        if _are_fractions([points for _, points in found]):
            self.pass_over(layout, "Every coordinate lies between 0 and 1. Give pixels, not fractions of the image.")
            return
        swap = self._swaps(layout, [points for _, points in found])
        for row, points in found:
            points = tuple(value + self.shift for value in (points[2:] + points[:2] if swap else points))
            if fault := self._fault(row.path, points):
                self.report.add(row.marks.file, f"{row.path}: {fault}", row.marks.line)
                points = NOWHERE
            if math.isnan(points[0]) and not self.predictions:
                self._describe(row, swap)
            elif self._wins(row, points) and self._describe(row, swap):
                self._keep(row, points)

    def _points(self, layout: Layout, pair: Pair) -> Iterator[tuple[Placed, Points]]:
        by_axis = layout.is_by_axis(pair)
        first, second = (layout.names[index] for index in pair)
        if pair != layout.evident_pair or not layout.rows[0].marks.names:
            order = ", reading each row as every x and then every y" if by_axis else ""
            self.report.note(f"{layout.title}: took points {pair[0]} and {pair[1]} as the eyes{order}.")
        # Two points of one name come in the order of their clicks, so each image has sides of its own.
        namesakes = first.partition(" #")[0] == second.partition(" #")[0]
        more = {f"{first.partition(' #')[0]} #3"} if namesakes else {f"{first} #2", f"{second} #2"}
        for row in layout.rows:
            a, b = layout.point(row.marks, pair[0], by_axis), layout.point(row.marks, pair[1], by_axis)
            if more.isdisjoint(row.marks.names):
                yield row, b + a if namesakes and b > a else a + b
            else:
                self.report.add(row.marks.file, f"{row.path} has several faces, and their points are not grouped.")

    def _swaps(self, layout: Layout, pairs: list[Points]) -> bool:
        if self.sides != "auto":
            return self.sides == "swapped"
        as_named, against = sum(p[0] > p[2] for p in pairs), sum(p[0] < p[2] for p in pairs)
        if as_named or against:
            side, whose = ("left", "right") if against > as_named else ("right", "left")
            self.report.note(
                f"{layout.title}: the first or 'left' eye is on the image's {side} in {max(as_named, against):,}"
                f" of {as_named + against:,} labels, so it was taken as the person's {whose}."
            )
        return against > as_named

    def _fault(self, path: str, points: Points) -> str:
        if any(map(math.isinf, points)):
            return "a point is not finite."
        if self.predictions or all(map(math.isnan, points)):
            return ""
        if any(map(math.isnan, points)):
            return "a label needs both eyes."
        if points[:2] == points[2:]:
            return "the two eyes coincide."
        width, height = self.sizes[path] or (0, 0)
        for x, y in (points[:2], points[2:]):
            if not (0 <= x <= width and 0 <= y <= height):
                return f"the point ({x:g}, {y:g}) is off the image, which is {width} x {height}."
        return ""

    def _wins(self, row: Placed, points: Points) -> bool:
        """Of several faces in one file's drawing, the largest, as methods choose. Otherwise the first label."""
        marks, earlier = row.marks, self.sources.get(row.path)
        if earlier is None:
            return True
        kept = self.labels[row.path].points
        where = f"{earlier.file}, line {earlier.line}" if earlier.line else earlier.file
        wins = False
        if points == kept:
            cause = f"{row.path} has this same label in {where}."
        elif marks.file == earlier.file and not marks.line:
            cause = f"{row.path} has several faces or annotations. The one with the eyes furthest apart was kept."
            wins = math.dist(points[:2], points[2:]) > math.dist(kept[:2], kept[2:])
        else:
            cause = f"{row.path} has two labels. The one in {where} was kept."
        self.report.add(marks.file, cause, marks.line)
        return wins

    def _describe(self, row: Placed, swap: bool) -> bool:
        label = self.labels.setdefault(row.path, Label())
        if details := row.marks.details:
            try:
                label.add_details({_OTHER_SIDE.get(k, k): v for k, v in details.items()} if swap else details)
            except BadInput as error:
                self.report.add(row.marks.file, f"{row.path}: {error}", row.marks.line)
                return False
        return True

    def _keep(self, row: Placed, points: Points) -> None:
        left, right = (NOWHERE[:2] if math.isnan(sum(eye)) else eye for eye in (points[:2], points[2:]))
        self.labels[row.path].points = left + right
        self.sources[row.path] = row.marks
        if points[0] < points[2] and self.sides == "auto" and not self.predictions:
            cause = f"{row.path}: its sides go against the rest. It came in as written: check it."
            self.report.add(row.marks.file, cause, row.marks.line)


def _are_fractions(pairs: list[Points]) -> bool:
    answered = [points for points in pairs if not math.isnan(sum(points)) and points[:2] != points[2:]]
    return bool(answered) and all(0 <= value <= 1 for points in answered for value in points)
