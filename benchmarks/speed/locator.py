"""The default locator beside MediaPipe: as a whole process, then face by face, interleaved.

python -m benchmarks.speed.locator london-neutral-front.zip [BIOID_FOLDER]
"""

import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from benchmarks.speed import conditions, peer, upper_faces
from benchmarks.speed.conditions import Photo
from benchmarks.speed.processes import EYEWEB, cost_of
from benchmarks.speed.trials import Trial, attempt
from eyeweb.vision.images import decode_grey
from eyeweb.vision.pipeline import parse_method
from eyeweb.vision.registry import DEFAULT_METHOD
from eyeweb.vision.scoring.summary import score

MINIMAL_SCRIPT = """
import sys, cv2, mediapipe
mesh = mediapipe.solutions.face_mesh.FaceMesh(static_image_mode=True, refine_landmarks=True)
points = mesh.process(cv2.imread(sys.argv[1], cv2.IMREAD_COLOR_RGB)).multi_face_landmarks[0].landmark
print(points[473], points[468])
"""
LAUNCHES = 7


def whole_process(portrait: bytes) -> None:
    commands = [*EYEWEB, "locate"], [peer.python(), "-c", MINIMAL_SCRIPT]
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "portrait.jpg")).write_bytes(portrait)
        runs = [[cost_of([*command, file]) for command in commands] for _ in range(LAUNCHES)]
    for unit, ours, theirs in zip(("s", "MB"), *np.median(runs, axis=0), strict=True):
        print(f"Whole process: {ours:.2f} {unit}; MediaPipe {theirs:.2f}; {theirs / ours:.1f}x")


def read_bioid(folder: Path) -> Iterable[Photo]:
    for file in sorted(folder.rglob("*.pgm")):
        yield Photo(decode_grey(file.read_bytes()), np.loadtxt(file.with_suffix(".eye")).reshape(2, 2))


def show(title: str, trial: Trial) -> None:
    times = np.median(trial.ms, axis=0)
    print(f"{title}: {len(trial.truth)} images, {times[1] / times[0]:.1f}x as fast")
    for name, eyes, ms in zip((DEFAULT_METHOD, "MediaPipe"), (trial.ours, trial.theirs), times, strict=True):
        scores = score(name, eyes, trial.truth)
        shares = "  ".join(f"{limit}: {share:.2%}" for limit, share in scores["accuracy"]["worst"].items())
        print(f"  {name:22} {ms:.3f} ms  {shares}  missed {scores['missed']}  crops {scores['crop_success']:.2%}")


def main(london: Path, bioid: Path | None = None) -> None:
    whole_process(next(upper_faces.portraits(london))[1])
    cv2.setNumThreads(1)
    method = parse_method(DEFAULT_METHOD)
    method.warm_up()
    with peer.running() as mediapipe:
        show("London", attempt(conditions.read_london(london), method, mediapipe))
        frames = (Photo(frame.image, frame.eyes) for frame in upper_faces.frames(london))
        show("Upper-face stand-in", attempt(frames, method, mediapipe))
        if bioid:
            show("BioID", attempt(read_bioid(bioid), method, mediapipe))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
