"""Crop success and time of the Haar ensemble's presets, interleaved on the upper-face stand-in.

python -m benchmarks.speed.haar london-neutral-front.zip [METHOD]...
"""

import sys
from pathlib import Path
from time import thread_time

import numpy as np

from benchmarks.speed.upper_faces import frames
from eyeweb.vision.pipeline import parse_method
from eyeweb.vision.scoring.summary import score


def main(london: str, *names: str) -> None:
    methods = [parse_method(name) for name in names or ("haar-ensemble", "haar-ensemble(preset=fast)")]
    truth, answers, seconds = [], [], []
    for frame in frames(Path(london)):
        truth.append(frame.eyes)
        for method in methods:
            began = thread_time()
            answers.append(method(frame.image).eyes)
            seconds.append(thread_time() - began)
    by_method = np.reshape(answers, (len(truth), len(methods), 2, 2)).swapaxes(0, 1)
    times = 1000 * np.median(np.reshape(seconds, (len(truth), len(methods))), axis=0)
    print(f"{len(truth)} frames; median CPU time")
    for method, eyes, time in zip(methods, by_method, times, strict=True):
        scores = score(method.name, eyes, np.array(truth))
        print(
            f"{method.name:45} crop success {scores['crop_success']:.2%}  missed {scores['missed']:3}  "
            f"e <= 0.1 {scores['accuracy']['worst']['0.1']:.1%}  {time:6.1f} ms  {times[0] / time:4.1f}x"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
