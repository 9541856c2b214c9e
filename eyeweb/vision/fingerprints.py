"""Which images a trained model has seen, whatever they are called now."""

import hashlib

import cv2
import numpy as np

from eyeweb.vision.geometry import Grey
from eyeweb.vision.learned import Learned
from eyeweb.vision.pipeline import Method

METADATA_KEY = "training_images"


def fingerprint(image: Grey) -> str:
    """A hash of the pixels that a mirrored copy shares, since training shows a network both."""
    digests = (hashlib.sha256(view.data) for view in (np.ascontiguousarray(image), cv2.flip(image, 1)))
    return min(digest.hexdigest()[:32] for digest in digests)


def training_images(method: Method) -> frozenset[str]:
    """The fingerprints of the images on which a user trained the method's stages."""
    trained = (stage for stage in method.stages if isinstance(stage, Learned) and stage.weights)
    notes = (stage.network.get_modelmeta().custom_metadata_map.get(METADATA_KEY, "") for stage in trained)
    return frozenset(" ".join(notes).split())
