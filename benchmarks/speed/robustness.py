"""The default locator beside MediaPipe on awkward images, on images with no face, and in a mirror.

python -m benchmarks.speed.robustness london-neutral-front.zip MTFL_FOLDER TEACHER_NPZ [METHOD]

Retraining the weights leaves teacher.npz in its folder. Here it only picks the faces with closed eyes, and the photos
of one face.
"""

import sys
from pathlib import Path

import cv2
import numpy as np
from scipy.stats import mannwhitneyu

from benchmarks.speed import conditions, peer
from benchmarks.speed.trials import Trial, attempt
from eyeweb.vision.geometry import mirrored
from eyeweb.vision.pipeline import parse_method
from eyeweb.vision.registry import DEFAULT_METHOD
from eyeweb.vision.scoring.errors import accuracy, eye_errors

THRESHOLDS = (0.05, 0.1, 0.25)


def worst(eyes: np.ndarray, truth: np.ndarray) -> np.ndarray:
    return eye_errors(eyes, truth).max(axis=1)


def show_accuracy(name: str, trial: Trial) -> None:
    cells = (
        " / ".join(f"{100 * share:.1f}" for share in accuracy(worst(eyes, trial.truth), THRESHOLDS))
        for eyes in trial[1:3]
    )
    ours, theirs = np.median(trial.ms, axis=0)
    print(f"| {name} | {len(trial.truth)} | {' | '.join(cells)} | {theirs / ours:.1f}x |", flush=True)


def show_false_answers(name: str, trial: Trial) -> None:
    ours, theirs = (np.isfinite(eyes[:, 0, 0]).mean() for eyes in trial[1:3])
    print(f"False answers on {len(trial.truth)} {name}: {ours:.1%}; MediaPipe {theirs:.1%}")


def show_mirror(plain: Trial, flipped: Trial, widths: list[int]) -> None:
    medians = []
    for eyes, reflected in zip(plain[1:3], flipped[1:3], strict=True):
        restored = np.array([mirrored(pair, width) for pair, width in zip(reflected, widths, strict=True)])
        medians.append(np.median(worst(restored, eyes)))
    print("Mirroring moves the worse eye by a median of {:.4f}; MediaPipe {:.4f}".format(*medians))


def show_confidence(trial: Trial) -> None:
    answered = np.isfinite(trial.ours[:, 0, 0])
    confidence, failed = trial.confidence[answered], worst(trial.ours, trial.truth)[answered] > 0.1
    area = mannwhitneyu(confidence[~failed], confidence[failed]).statistic / failed.sum() / (~failed).sum()
    caught = np.mean(confidence[failed] <= np.quantile(confidence, 0.1))
    print(f"Confidence: AUROC {area:.3f} for {failed.sum()} failures (e > 0.1), {caught:.0%} in its lowest tenth")


def main(archive: str, folder: str, teacher: str, name: str = DEFAULT_METHOD) -> None:
    cv2.setNumThreads(1)
    method = parse_method(name)
    method.warm_up()
    london = conditions.read_london(Path(archive))
    mtfl, attributes = conditions.read_held_out(Path(folder), Path(teacher))
    print(f"Worst-eye accuracy in % at {THRESHOLDS}")
    print(f"| Images | Count | {name} | MediaPipe | Speed |\n|---|---|---|---|---|")
    with peer.running() as mediapipe:
        trials = []
        for title, photos in conditions.with_faces(london, mtfl, attributes).items():
            trials.append(attempt(photos(), method, mediapipe))
            show_accuracy(title, trials[-1])
        show_confidence(Trial(*map(np.concatenate, zip(*trials, strict=True))))
        show_false_answers("MTFL backgrounds", attempt(conditions.backgrounds(mtfl, attributes), method, mediapipe))
        show_false_answers("scikit-image samples", attempt(conditions.samples(), method, mediapipe))
        some = london + mtfl[::4]
        flipped = [photo._replace(image=cv2.flip(photo.image, 1)) for photo in some]
        widths = [photo.image.shape[1] for photo in some]
        show_mirror(attempt(some, method, mediapipe), attempt(flipped, method, mediapipe), widths)


if __name__ == "__main__":
    main(*sys.argv[1:])
