"""The gradient refiners' time per face as a share of MediaPipe's, interleaved, and their accuracy.

    python -m benchmarks.speed.gradients DATASET... [--eyes 0,1] [--every N]

It also checks that `timm-barth`'s coarse-to-fine search ends on the maximum that scoring every pixel gives.
"""

import argparse
import tempfile
from itertools import chain
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.speed import peer
from eyeweb.vision import load_dataset
from eyeweb.vision.geometry import Eyes, Grey
from eyeweb.vision.pipeline import Method, parse_method
from eyeweb.vision.reading.dataset import Dataset, eyes_of
from eyeweb.vision.reading.pairs import parse_eyes
from eyeweb.vision.refine import timm_barth
from eyeweb.vision.scoring.summary import score
from eyeweb.vision.stages import Estimate

REFINERS = ("kothari-mitchell", "timm-barth", "merged")
TURN = 10
"""Images that each contender takes in a row."""


def every_pixel(method: Method, image: Grey, start: Estimate) -> Eyes:
    with patch.object(timm_barth, "MAX_PAIRS", np.inf):
        return method.refine(image, start).eyes


def compare(dataset: Dataset, every: int, mediapipe: peer.Peer, folder: Path) -> None:
    methods = {name: parse_method(f"viola-jones+{name}") for name in REFINERS}
    samples, theirs, differing = dataset.scored[::every], [], 0
    ours: dict[str, list] = {name: [] for name in methods}
    for first in range(0, len(samples), TURN):
        turn = samples[first : first + TURN]
        files = [folder / f"{number}{Path(sample.path).suffix}" for number, sample in enumerate(turn)]
        for file, sample in zip(files, turn, strict=True):
            file.write_bytes(dataset.read(sample))
        theirs.append(mediapipe.locate(files).ms)
        starts = [(image, methods["merged"].coarse.locate(image)) for image in map(dataset.grey, turn)]
        for name, method in methods.items():
            ours[name] += [method.refine(*start) for start in starts]
        for start, found in zip(starts, ours["timm-barth"][first:], strict=True):
            differing += not np.array_equal(every_pixel(methods["timm-barth"], *start), found.eyes, equal_nan=True)

    yardstick, truth = np.median(list(chain(*theirs))), eyes_of([sample.label for sample in samples])
    print(f"{len(samples)} images; MediaPipe takes {yardstick:.2f} ms. Worst eye at 0.025, 0.05, 0.1 and 0.25:")
    for name, found in ours.items():
        time = np.median([answer.refine_ms for answer in found if answer.refine_ms])
        worst = score(name, np.array([answer.eyes for answer in found]), truth)["accuracy"]["worst"]
        accuracies = " ".join(f"{worst[key]:6.1%}" for key in ("0.025", "0.05", "0.1", "0.25"))
        print(f"  {name:17} {time:.3f} ms, 1/{yardstick / time:<5.1f} {accuracies}")
    print(f"  timm-barth differs from scoring every pixel on {differing} images")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", nargs="+", type=Path)
    parser.add_argument("--eyes", default="", type=parse_eyes)
    parser.add_argument("--every", default=1, type=int)
    options = parser.parse_args()
    with peer.running() as mediapipe, tempfile.TemporaryDirectory() as folder:
        for path in options.datasets:
            print(path.name, end=": ")
            compare(load_dataset(path, options.eyes), options.every, mediapipe, Path(folder))
