"""A run measured against a selection of labels."""

from functools import cached_property

import numpy as np

from eyeweb.runs.models import Run
from eyeweb.runs.predictions import predictions_of
from eyeweb.runs.rows import Predictions
from eyeweb.runs.selection import Choice, Selection, select
from eyeweb.vision.scoring.errors import Floats, Measure, eye_errors, image_errors
from eyeweb.vision.scoring.summary import Scores, score


class Result:
    """Its arrays hold the selected images, less any that the method was trained on."""

    def __init__(self, run: Run, predictions: Predictions, selection: Selection) -> None:
        self.run, self.predictions = run, predictions
        self.unseen = ~predictions.trained_on[selection.positions]
        self.trained_on = len(self.unseen) - int(np.count_nonzero(self.unseen))
        self.positions = selection.positions[self.unseen] if self.trained_on else selection.positions
        self.truth = selection.truth[self.unseen] if self.trained_on else selection.truth
        self.eyes = predictions.eyes[self.positions]

    @cached_property
    def by_eye(self) -> Floats:
        return eye_errors(self.eyes, self.truth)

    def errors(self, measure: Measure) -> Floats:
        return image_errors(self.by_eye, measure)

    @cached_property
    def scores(self) -> Scores | None:
        if not self.run.covered or not len(self.positions):
            return None
        return score(self.run.name, self.eyes, self.truth, self.predictions.times[self.positions])


def result_of(run: Run, choice: Choice) -> Result:
    return Result(run, predictions_of(run), select(run.dataset, choice))
