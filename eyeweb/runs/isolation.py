"""Predicting in a child process, for a chunk whose first try took its worker down."""

import multiprocessing
from multiprocessing.connection import Connection

import cv2

from eyeweb.runs.predictor import Answer, Predictor, Spec, Task, no_answer
from eyeweb.vision.errors import BadMethod

START_SECONDS = 120


class IsolatedPredictor:
    def __init__(self, spec: Spec, seconds: float) -> None:
        self.spec, self.seconds = spec, seconds
        self.child: multiprocessing.process.BaseProcess | None = None
        self.loaded = False

    def __call__(self, task: Task) -> Answer:
        # One death may have come from outside; two on the same image are the method's own.
        for _ in range(2):
            try:
                return self._ask(task)
            except (EOFError, ConnectionError):
                self.close()
        if not self.loaded:
            raise BadMethod(f"{self.spec.text} crashed while it was loading.")
        return no_answer("The method crashed on this image.")

    def close(self) -> None:
        if self.child:
            self.child.kill()
            self.child.join()
            self.pipe.close()
            self.child = None

    def _ask(self, task: Task) -> Answer:
        if self.child is None:
            self._start()
        self.pipe.send(task)
        if not self.pipe.poll(self.seconds):
            self.close()
            return no_answer(f"The method took more than {self.seconds:g} s on this image.")
        answer = self.pipe.recv()
        if isinstance(answer, BadMethod):
            raise answer
        return answer

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.child = context.Process(target=_answer, args=[self.spec, theirs], daemon=True)
        self.child.start()
        theirs.close()
        if not self.pipe.poll(START_SECONDS):
            raise BadMethod(f"{self.spec.text} did not load within {START_SECONDS} s.")
        self.loaded = self.pipe.recv()


def _answer(spec: Spec, pipe: Connection) -> None:
    cv2.setNumThreads(1)
    predict = Predictor(spec)
    pipe.send(True)
    while True:
        try:
            pipe.send(predict(pipe.recv()))
        except BadMethod as error:
            pipe.send(error)
