"""A method and MediaPipe on the same photos, taking turns so that both meet the same load."""

import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from time import thread_time
from typing import NamedTuple

import cv2
import numpy as np

from benchmarks.speed.conditions import Photo
from benchmarks.speed.peer import Peer
from eyeweb.vision.images import as_grey
from eyeweb.vision.pipeline import Method

TURN_BYTES = 20e6


class Trial(NamedTuple):
    truth: np.ndarray
    ours: np.ndarray
    theirs: np.ndarray
    confidence: np.ndarray
    ms: np.ndarray
    """Shape (n, 2): our time and theirs, each from the pixels that its decoder gives, which are grey for us."""


def attempt(photos: Iterable[Photo], method: Method, mediapipe: Peer) -> Trial:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for turn in _turns(photos):
            files = [Path(folder, f"{number}.bmp") for number in range(len(turn))]
            for file, photo in zip(files, turn, strict=True):
                cv2.imwrite(str(file), photo.image)
            theirs = mediapipe.locate(files)
            for photo, their_eyes, their_ms in zip(turn, theirs.eyes, theirs.ms, strict=True):
                image, began = as_grey(photo.image), thread_time()
                ours = method(image)
                ms = 1000 * (thread_time() - began)
                rows.append((photo.eyes, ours.eyes, their_eyes, ours.confidence, (ms, their_ms)))
    return Trial(*map(np.array, zip(*rows, strict=True)))


def _turns(photos: Iterable[Photo]) -> Iterator[list[Photo]]:
    turn: list[Photo] = []
    for photo in photos:
        if sum(each.image.nbytes for each in turn) > TURN_BYTES:
            yield turn
            turn = []
        turn.append(photo)
    yield turn
