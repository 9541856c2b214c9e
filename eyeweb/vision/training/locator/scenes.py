"""What `heatmap-net` learns from: faces of every size and roll, pasted over clutter."""

import cmath
import math
import random
from collections import deque

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from eyeweb.vision.coarse.heatmap_net import SPAN, STRIDE
from eyeweb.vision.geometry import Grey
from eyeweb.vision.resampling import View
from eyeweb.vision.training.locator.faces import Face
from eyeweb.vision.training.locator.lighting import degrade
from eyeweb.vision.training.locator.negatives import clutter, find_decoys, without_face
from eyeweb.vision.training.locator.network import Chain, Layer

LAYERS = (
    *(Layer(16, 4, 2), Layer(32, stride=2), Layer(48, stride=2)),
    *(Layer(48, dilation=dilation) for dilation in (1, 2, 3, 2, 1)),
    Layer(5, 1),
)
SHAPES = ((32, 88, 96), (32, 96, 80), (64, 64, 64), (40, 56, 112), (96, 40, 64), (112, 48, 48))
"""Of a batch: count, height and width."""
SPANS = ((5.5, 9), (8, 14), (10, 24), (16, 24), (16, 40), (30, 72))
"""The ranges of the distance between the eyes, in pixels; all are as likely."""
RENDERED_SHARE, DECOY_SHARE = 0.06, 0.3
MOST_FACES = 2
MINE_EVERY = 500


class Scenes:
    def __init__(self, photos: list[Face], rendered: list[Face]) -> None:
        self.photos, self.rendered = [face for face in photos if face.alone], rendered
        draw = random.Random(0)
        self.backgrounds = [without_face(face, draw) for face in self.photos[::2]]
        self.backgrounds += [clutter(draw, self.backgrounds) for _ in self.photos[::4]]
        self.decoys: deque[Face] = deque(maxlen=8000)
        self.steps = 0

    def loss(self, network: Chain, rng: np.random.Generator) -> Tensor:
        draw = random.Random(rng.random())  # far quicker than numpy for one number at a time
        self.steps += 1
        if self.steps % MINE_EVERY == 0:
            self.decoys += find_decoys(
                network, draw.choices(self.photos, k=500) + draw.choices(self.backgrounds, k=500), draw
            )
        images = np.empty(draw.choice(SHAPES), np.uint8)
        eyes = torch.tensor([self._compose(image, draw) for image in images], dtype=torch.complex64)
        return _loss(network(degrade(images, rng)), eyes)

    def _compose(self, image: Grey, draw: random.Random) -> list[tuple[complex, complex]]:
        """Paint a scene and return its pairs of eyes, from its centre. Absent faces are put far away."""
        width = image.shape[1]
        for border in (cv2.BORDER_REFLECT, cv2.BORDER_TRANSPARENT)[: draw.randint(1, 2)]:
            step = cmath.rect(
                2 ** draw.uniform(-0.5, 2.2), draw.choice((0, 0, 1, 2, 3, draw.random() * 4)) * math.pi / 2
            )
            view = View(complex(draw.uniform(0, 200), draw.uniform(0, 200)), step, step * 1j)
            draw.choice(self.backgrounds).draw(view, image, border)
        pairs = []
        span = min(draw.uniform(*draw.choice(SPANS)), 0.66 * width)
        if span < 24 and width > 64 and draw.random() < 0.5:
            places = [
                (image[:, : width // 2], -width / 4, span),
                (image[:, width // 2 :], width / 4, draw.uniform(6, 20)),
            ]
        else:
            places = [(image, 0, span)]
        for part, offset, size in places:
            if self.decoys and draw.random() < DECOY_SHARE:
                _paste(draw.choice(self.decoys), part, min(size, draw.uniform(18, 50)), draw)
            elif draw.random() < 0.95:
                face = draw.choice(self.rendered if draw.random() < RENDERED_SHARE else self.photos)
                pairs.append([eye + offset for eye in _paste(face, part, size, draw)])
        return [(left, right) for left, right in pairs] + [(1016, 1000)] * (MOST_FACES - len(pairs))


def _paste(face: Face, image: Grey, span: float, draw: random.Random) -> list[complex]:
    """Draw a face with its eyes `span` apart, and return them, from the image's centre."""
    height, width = image.shape
    roll = draw.uniform(-0.95, 0.95) if draw.random() < 0.35 else draw.gauss(0, 0.15)
    step = (face.left - face.right) / cmath.rect(span, roll)
    mirror = draw.choice((1, -1))
    axes = View((face.left + face.right) / 2, step * mirror, step * 1j * math.exp(draw.gauss(0, 0.06)))
    room_x, room_y = max(width / 2 - 0.6 * span, 0), max(height / 2 - span * (0.2 + abs(math.sin(roll)) / 2), 0)
    away = complex(draw.uniform(-room_x, room_x), draw.uniform(-room_y, room_y))
    view = axes._replace(centre=axes.to_image(away))
    if draw.random() < 0.15:  # a stage's close look repeats the image's border
        face.draw(view, image, cv2.BORDER_REPLICATE, coarser=draw.uniform(1, 4))
    else:
        if draw.random() < 0.3:  # against the light
            cv2.addWeighted(image, 0.6, image, 0, draw.uniform(0, 140), image)
        face.draw(view, image, cv2.BORDER_TRANSPARENT, coarser=1.3)
    return [view.from_image(eye) for eye in (face.left, face.right)[::mirror]]


def _loss(output: Tensor, eyes: Tensor) -> Tensor:
    """Cells near a face's middle should fire and point to its eyes; those a little further off may do as they like."""
    rows, columns = (STRIDE * (torch.arange(count) + 0.5 - count / 2) for count in output.shape[2:])
    cells = torch.complex(*torch.meshgrid(columns, rows, indexing="xy"))
    middles, spans = eyes.mean(2)[..., None, None], (eyes[..., 0] - eyes[..., 1])[..., None, None]
    away, nearest = (middles - cells).abs().min(1, keepdim=True)
    middle, span = (values.expand(-1, -1, *cells.shape).gather(1, nearest)[:, 0] for values in (middles, spans))
    away, size = away[:, 0], span.abs()
    reach = (0.2 * size).clamp(min=0.72 * STRIDE)
    inside, near = away < reach, away < reach + 0.5 * STRIDE

    logit = output[:, 0]
    wrongness = (logit.sigmoid() - inside.float()).abs().detach()
    share = (0.72 * STRIDE / reach).square()  # so that a large face counts no more than a small one
    weights = torch.where(inside, share, ~near * 1.0) * (0.25 + wrongness)
    finding = binary_cross_entropy_with_logits(logit, inside.float(), weights, reduction="sum")

    x, y, log_size, roll = output.permute(0, 2, 3, 1)[near][:, 1:].T
    shift = cells.expand_as(middle)[near] + STRIDE * torch.complex(x, y) - middle[near]
    shape = torch.complex(log_size, roll) - (span[near] / SPAN).log()
    miss = shift.abs() / size[near].clamp(min=10) + shape.abs() / 2
    return (finding + 8 * (miss * (share * (0.3 + 0.7 * inside))[near]).sum()) / len(output)
