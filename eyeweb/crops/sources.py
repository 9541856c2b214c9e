"""Where the centres of crops come from: a version of the labels, or a run."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rest_framework import serializers

from eyeweb.datasets.models import Dataset
from eyeweb.datasets.versions import CURRENT, label_table
from eyeweb.runs.models import Run
from eyeweb.runs.predictions import predictions_of
from eyeweb.vision.crops import MAX_SIZE, MIN_SIZE
from eyeweb.vision.errors import BadInput
from eyeweb.vision.geometry import Eyes
from eyeweb.vision.scoring.summary import CROP_SIZE


class SourceQuery(serializers.Serializer):
    run = serializers.IntegerField(
        default=None, allow_null=True, min_value=1, max_value=2**62, help_text="Leave it out to use the labels."
    )
    version = serializers.CharField(default=CURRENT, help_text="The version of the labels.")
    size = serializers.IntegerField(default=CROP_SIZE, min_value=MIN_SIZE, max_value=MAX_SIZE, help_text="In pixels.")


class Source(NamedTuple):
    name: str
    run: Run | None
    eyes: Eyes
    """By position. NaN where there is nothing to crop, as in an excluded image."""

    @property
    def found(self) -> NDArray[np.bool_]:
        """Shape (n, 2)."""
        return np.asarray(np.isfinite(self.eyes).all(axis=2))

    @property
    def positions(self) -> NDArray[np.intp]:
        return np.flatnonzero(self.found.any(axis=1))


def source_of(dataset: Dataset, chosen: Mapping[str, Any]) -> Source:
    """`chosen` holds the values of a `SourceQuery`."""
    labels = label_table(dataset, chosen["version"])
    name, run, eyes = f"the labels ({chosen['version']})", None, labels.eyes
    if chosen["run"] is not None:
        run = dataset.runs.filter(pk=chosen["run"], covered__gt=0).first()
        if run is None:
            raise BadInput(f"This dataset has no finished run {chosen['run']}.")
        name, eyes = run.name, predictions_of(run).eyes
    return Source(name, run, np.where(labels.excluded[:, None, None], np.nan, eyes))
