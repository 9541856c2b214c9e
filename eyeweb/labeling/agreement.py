"""How far another set of points lies from the current labels."""

import numpy as np

from eyeweb.datasets.models import Dataset
from eyeweb.datasets.versions import label_table
from eyeweb.labeling.models import Labelling
from eyeweb.vision.geometry import Eyes
from eyeweb.vision.scoring.errors import TOLERANCE, Floats, eye_errors, image_errors

DISPUTED = 0.05 + TOLERANCE


def errors_of(dataset: Dataset, eyes: Eyes) -> Floats:
    """Shape (n, 2), by position: infinite for no answer, and NaN where there is no label to compare with."""
    labels = label_table(dataset)
    errors = eye_errors(eyes, labels.eyes)
    errors[~labels.scored] = np.nan
    return errors


def differences(labelling: Labelling) -> Floats:
    """The same for a second labelling, which is not blamed for the images that it leaves out."""
    errors = errors_of(labelling.dataset, labelling.eyes)
    errors[np.isinf(image_errors(errors, "worst"))] = np.nan
    return errors
