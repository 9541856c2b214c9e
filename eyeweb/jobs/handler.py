"""What an app writes to have a kind of job: a subclass of `Handler` in its `handlers` module."""

from typing import Any, ClassVar

from django.utils.module_loading import autodiscover_modules

from eyeweb.jobs.models import Chunk, Job


class Handler:
    kind: ClassVar[str]

    def work(self, chunk: Chunk) -> Any:
        """Compute, outside any transaction. This may happen more than once; raising `BadInput` fails the job."""
        raise NotImplementedError

    def commit(self, chunk: Chunk, result: Any) -> None:
        """Store the result, exactly once, in a short transaction. It may add chunks or call `wait_for_input`."""

    def finish(self, job: Job) -> None:
        """Called in the transaction of the last chunk. The job is then done, unless this adds chunks."""


def handler_of(job: Job) -> Handler:
    autodiscover_modules("handlers")
    return next(handler() for handler in Handler.__subclasses__() if handler.kind == job.kind)
