"""The regression network of Araujo, Araujo and Campos, "Eye localization using CNNs and image gradients"."""

import cv2
import numpy as np

from eyeweb.vision.errors import BadMethod
from eyeweb.vision.geometry import Box, Eyes, Grey
from eyeweb.vision.learned import Learned
from eyeweb.vision.stages import Coarse, Estimate

SIDE = 96
BIOID_SHAPE = (286, 384)
BIOID_CROP = Box(96, 46, 288, 238)
"""The central 96x96 of the half-size image."""


class Cnn(Learned, Coarse):
    """A small network that regresses both eyes from the middle of the image. Train it on your data first."""

    def locate(self, image: Grey) -> Estimate:
        if [node.shape for node in self.network.get_inputs()] != [[1, 1, SIDE, SIDE]]:
            raise BadMethod("cnn: these weights belong to another stage.")
        box = central_square(image.shape)
        (outputs,) = self.network.run(None, {"image": crop(image, box)[None, None] / np.float32(255)})
        return Estimate(from_targets(outputs.reshape(2, 2).astype(np.float64), box))


def central_square(shape: tuple[int, ...]) -> Box:
    if shape == BIOID_SHAPE:
        return BIOID_CROP
    side = round(min(shape) * 2 / 3)
    x0, y0 = (shape[1] - side) // 2, (shape[0] - side) // 2
    return Box(x0, y0, x0 + side, y0 + side)


def crop(image: Grey, box: Box) -> Grey:
    return np.asarray(cv2.resize(image[box.y0 : box.y1, box.x0 : box.x1], (SIDE, SIDE), interpolation=cv2.INTER_AREA))


def to_targets(eyes: Eyes, box: Box) -> Eyes:
    """From the image's pixels to the network's units, in which the crop runs from -1 to 1."""
    return (eyes - np.array(box[:2])) / (box.x1 - box.x0) * 2 - 1


def from_targets(targets: Eyes, box: Box) -> Eyes:
    return (targets + 1) / 2 * (box.x1 - box.x0) + np.array(box[:2])
