"""Retrain the shipped weights from MTFL. Run it again to go on from its last checkpoint."""

import argparse
import subprocess
from collections.abc import Sequence
from pathlib import Path
from time import process_time

import cv2
import numpy as np
import torch

from eyeweb.vision.training.locator import patches, scenes
from eyeweb.vision.training.locator.faces import read_mtfl, render
from eyeweb.vision.training.locator.network import Chain, Layer
from eyeweb.vision.training.locator.quantised import export

STAGES: dict[str, tuple[Sequence[Layer], type[scenes.Scenes | patches.Patches], int, int]] = {
    "heatmap-net": (scenes.LAYERS, scenes.Scenes, 80_000, 1500),
    "patch-net": (patches.LAYERS, patches.Patches, 28_000, 6000),
}
"""Layers, examples, steps, and the number of faces to render."""
SAVE_EVERY = 500
WARM_UP_STEPS = 100
COOLING = 0.45
"""The last share of the steps, over which the learning rate falls to nothing."""


def train(stage: str, mtfl: Path, out: Path, steps: int | None) -> None:
    layers, lesson, usual_steps, rendered = STAGES[stage]
    steps = steps or usual_steps
    rng = np.random.default_rng(0)
    photos = read_mtfl(mtfl, out / "teacher.npz", held_out=False)
    examples = lesson(photos, [render(rng) for _ in range(min(rendered, steps))])
    chain = Chain(layers)
    optimisers = _optimisers(chain)
    parts: list[Chain | torch.optim.Optimizer] = [chain, *optimisers]
    done, losses = 0, []
    if (checkpoint := out / f"{stage}.pt").exists():
        done, *states = torch.load(checkpoint, weights_only=True)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    for step in range(done + 1, steps + 1):
        pace = min(step / WARM_UP_STEPS, 1, (1 - step / (steps + 1)) / COOLING)
        loss = examples.loss(chain, np.random.default_rng(step))
        _descend(chain, optimisers, loss, pace)
        losses.append(loss.item())
        if step % SAVE_EVERY == 0 or step == steps:
            torch.save([step, *(part.state_dict() for part in parts)], checkpoint)
            (out / f"{stage}.onnx").write_bytes(export(chain))
            print(f"{stage}: step {step}, loss {np.mean(losses):.4f}, {process_time():.0f} s", flush=True)
            losses.clear()


def _optimisers(chain: Chain) -> list[torch.optim.Optimizer]:
    first, *inner, last = chain.weights
    return [
        torch.optim.Muon(inner, 0.0025, weight_decay=0.03, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        torch.optim.Adam([first, last, *chain.biases], 0.0015, (0.9, 0.99), fused=True),
    ]


def _descend(chain: Chain, optimisers: list[torch.optim.Optimizer], loss: torch.Tensor, pace: float) -> None:
    chain.zero_grad()
    loss.backward()
    torch.nn.utils.clip_grad_norm_(chain.parameters(), 5.0)
    for optimiser in optimisers:
        optimiser.param_groups[0]["lr"] = optimiser.defaults["lr"] * pace
        optimiser.step()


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
