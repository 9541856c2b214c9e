"""A whole training, in slices: read the images, fit each network, then predict the images that each one held out.

The store alone says what is left to do. Any process can take the next slice, and a kill loses one slice at most.
"""

import json
from collections.abc import Callable, Generator, Iterator
from time import monotonic

import numpy as np

from eyeweb.vision.errors import BadInput
from eyeweb.vision.geometry import Grey
from eyeweb.vision.packing import Arrays, joined, pack, stacked, unpack
from eyeweb.vision.pipeline import Method
from eyeweb.vision.training.export import remembering
from eyeweb.vision.training.fitting import Fitting
from eyeweb.vision.training.held_out import methods_with, predict
from eyeweb.vision.training.outcome import CURVES, MODEL, PLAN, RESULTS, Plan, Progress, read_curves
from eyeweb.vision.training.recipes import RECIPES
from eyeweb.vision.training.splits import Fit, assign_parts, describe, plan_fits
from eyeweb.vision.training.store import Store

SCRATCH = "scratch-"
EXAMPLES, SPLIT = f"{SCRATCH}examples.npz", f"{SCRATCH}split.npz"
READING, FITTING = 0.02, 0.95
"""The shares of the progress bar; predicting takes the rest."""


class Session:
    def __init__(self, plan: Plan, store: Store, read: Callable[[int], Grey], slice_seconds: float) -> None:
        """`read` gives the plan's image at an index."""
        if PLAN not in store:
            store[PLAN] = plan.model_dump_json().encode()
        elif Plan.model_validate_json(store[PLAN]) != plan:
            raise BadInput("A training with other settings, images or labels is kept there.")
        self.plan, self.store, self.read, self.slice_seconds = plan, store, read, slice_seconds
        self.settings = plan.settings
        self.recipe = RECIPES[plan.settings.stage]
        self._deadline = 0.0

    def slices(self) -> Iterator[Progress]:
        """Work on to the end, yielding after each slice. All is saved at a yield, so the caller may stop there."""
        self._deadline = monotonic() + self.slice_seconds
        for progress in self._work():
            if self._time_is_up():
                yield progress
                self._deadline = monotonic() + self.slice_seconds

    def _time_is_up(self) -> bool:
        return monotonic() >= self._deadline

    def _work(self) -> Iterator[Progress]:
        if RESULTS not in self.store:
            if SPLIT not in self.store:
                yield from self._prepare()
            split = unpack(self.store[SPLIT])
            fits = plan_fits(split["parts"], self.settings)
            yield from self._fit_all(fits, split)
            yield from self._predict(fits, split)
        self._discard(SCRATCH)

    def _prepare(self) -> Iterator[Progress]:
        def prepare(index: int) -> Arrays:
            image, eyes = self.read(index), np.array(self.plan.eyes[index])
            kept = {f"kept-{key}": array for key, array in self.recipe.learner.prepare(image, eyes).items()}
            return describe(image, eyes) | kept

        rows = yield from self._each_image("read", prepare, Progress(0, "Reading images"), READING)
        parts = assign_parts(rows, self.plan.subjects, self.settings)
        self.store[EXAMPLES] = pack({key[5:]: rows[key] for key in rows if key.startswith("kept-")})
        self.store[SPLIT] = pack({"parts": parts, "fingerprint": rows["fingerprint"]})
        self._discard(f"{SCRATCH}read")

    def _fit_all(self, fits: list[Fit], split: Arrays) -> Iterator[Progress]:
        work = np.array([fit.epochs * len(fit.train) for fit in fits])
        shares = FITTING * work / work.sum()
        for number, fit in enumerate(fits):
            if _model_name(fit) not in self.store:
                for fitting in self._fit(fit, split):
                    done = READING + shares[:number].sum() + shares[number] * fitting.progress
                    name = "Final model" if fit.name == "final" else f"Fold {number + 1} of {self.settings.folds}"
                    yield Progress(float(done), f"{name}, epoch {len(fitting.curve['training'])} of {fit.epochs}")

    def _fit(self, fit: Fit, split: Arrays) -> Iterator[Fitting]:
        fitting = Fitting(fit, unpack(self.store[EXAMPLES]), self.settings)
        if (checkpoint := f"{SCRATCH}{fit.name}.pt") in self.store:
            fitting.resume(self.store[checkpoint])
        while fitting.progress < 1:
            fitting.step()
            while fitting.progress < 1 and not self._time_is_up():
                fitting.step()
            self.store[CURVES] = json.dumps(read_curves(self.store) | {fit.name: fitting.curve}).encode()
            if fitting.progress < 1:
                self.store[checkpoint] = fitting.checkpoint()
            else:
                seen = split["fingerprint"][fit.train].astype(str).tolist()
                self.store[_model_name(fit)] = remembering(fitting.learner.export(), seen)
                self._discard(checkpoint)
            yield fitting

    def _predict(self, fits: list[Fit], split: Arrays) -> Iterator[Progress]:
        turns = [(fit, int(index)) for fit in fits for index in fit.unseen]
        loaded: dict[str, list[Method]] = {}

        def answer(turn: int) -> Arrays:
            fit, index = turns[turn]
            image = self.read(index)
            if fit.name not in loaded:
                loaded.clear()
                loaded[fit.name] = methods_with(self.settings.stage, self.store[_model_name(fit)])
            return predict(loaded[fit.name], image)

        start = Progress(READING + FITTING, "Predicting the images held out")
        rows = yield from self._each_image("predicted", answer, start, 1 - start.share)
        order = np.argsort([index for _, index in turns])
        results = {key: values[order] for key, values in rows.items()}
        self.store[RESULTS] = pack(results | {"parts": split["parts"], "methods": np.array(self.recipe.methods)})

    def _each_image(
        self, name: str, work: Callable[[int], Arrays], start: Progress, share: float
    ) -> Generator[Progress, None, Arrays]:
        """Stack `work` over as many turns as there are images. Each slice saves a piece, named by its first turn."""
        pieces: list[Arrays] = []
        done, count = 0, len(self.plan.images)
        while done < count:
            if (piece := f"{SCRATCH}{name}-{done}.npz") not in self.store:
                rows = [work(done)]
                while done + len(rows) < count and not self._time_is_up():
                    rows.append(work(done + len(rows)))
                self.store[piece] = pack(stacked(rows))
                yield Progress(start.share + share * (done + len(rows)) / count, start.note)
            pieces.append(unpack(self.store[piece]))
            done += len(next(iter(pieces[-1].values())))
        return joined(pieces)

    def _discard(self, prefix: str) -> None:
        for name in [name for name in self.store if name.startswith(prefix)]:
            del self.store[name]


def _model_name(fit: Fit) -> str:
    return MODEL if fit.name == "final" else f"{SCRATCH}{fit.name}.onnx"
