"""Retrain the shipped weights from MTFL."""

import argparse
import subprocess
from pathlib import Path
from time import process_time

import cv2
import numpy as np
import torch

from eyeweb.vision.training.locator import patches, scenes
from eyeweb.vision.training.locator.faces import read_mtfl, render
from eyeweb.vision.training.locator.network import Chain
from eyeweb.vision.training.locator.quantised import export

STAGES = {
    "heatmap-net": (scenes.LAYERS, scenes.Scenes, 56_000, 1500),
    "patch-net": (patches.LAYERS, patches.Patches, 36_000, 8000),
}
"""Layers, examples, steps, and the number of faces to render."""
SAVE_EVERY = 500


def train(stage: str, mtfl: Path, out: Path, steps: int | None) -> None:
    layers, lesson, usual_steps, rendered = STAGES[stage]
    steps = steps or usual_steps
    rng = np.random.default_rng(0)
    photos = read_mtfl(mtfl, out / "teacher.npz", held_out=False)
    examples = lesson(photos, [render(rng) for _ in range(min(rendered, steps))])
    chain = Chain(layers)
    first, *inner, last = chain.weights
    optimisers = (
        torch.optim.Muon(inner, 0.004, weight_decay=0.03, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW([first, last, *chain.biases], 0.003, (0.9, 0.99), weight_decay=0.0, fused=True),
    )
    losses = []
    for step in range(1, steps + 1):
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = optimiser.defaults["lr"] * min(step / 100, 1 - step / (steps + 1))
        chain.zero_grad()
        loss = examples.loss(chain, rng)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(chain.parameters(), 5.0)
        for optimiser in optimisers:
            optimiser.step()
        losses.append(loss.item())
        if step % SAVE_EVERY == 0 or step == steps:
            (out / f"{stage}.onnx").write_bytes(export(chain))
            print(f"{stage}: step {step}, loss {np.mean(losses[-SAVE_EVERY:]):.4f}, {process_time():.0f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser("python -m eyeweb.vision.training.locator", description=__doc__)
    parser.add_argument("mtfl", type=Path, help="the folder that holds training.txt")
    parser.add_argument("out", type=Path, help="the folder for the teacher's labels and the weights")
    parser.add_argument("--teacher", required=True, metavar="PYTHON", help="a Python that has MediaPipe 0.10.21")
    parser.add_argument("--stage", choices=STAGES, help="train only this one")
    parser.add_argument("--steps", type=int, help="for a shorter or longer training")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    arguments.out.mkdir(parents=True, exist_ok=True)
    if not (labels := arguments.out / "teacher.npz").exists():
        script = Path(__file__).with_name("teacher.py")
        subprocess.run([arguments.teacher, "-I", script, arguments.mtfl, labels], check=True)
    for stage in [arguments.stage] if arguments.stage else STAGES:
        train(stage, arguments.mtfl, arguments.out, arguments.steps)


if __name__ == "__main__":
    main()
