"""Keeps a set of processes alive, and takes them all along when it goes."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from eyeweb.startup import start_django

Service = Callable[[], None]

GRACE_SECONDS = 3


def supervise(services: list[Service]) -> None:
    """Run each service in a process of its own until SIGINT, SIGTERM or SIGHUP."""
    from django.db import connections

    connections.close_all()
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())
    processes = [_start(service) for service in services]
    while not stopping.is_set():
        if wait([process.sentinel for process in processes], timeout=0.1):
            time.sleep(0.5)  # a service that cannot start must not spin
        for index, process in enumerate(processes):
            if not process.is_alive() and not stopping.is_set():
                _signal_group(process, signal.SIGKILL)
                processes[index] = _start(services[index])
    _stop(processes)


def _start(service: Service) -> BaseProcess:
    # Forking shares the imports, and is safe: this process runs no threads and none of the methods.
    context = multiprocessing.get_context("fork") if sys.platform == "linux" else multiprocessing.get_context("spawn")
    process = context.Process(target=_run, args=[service, os.getpid()])
    process.start()
    return process


def _run(service: Service, supervisor: int) -> None:
    os.setpgid(0, 0)  # one signal then reaches the service and all that it starts
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)
    threading.Thread(target=_end_with, args=[supervisor], daemon=True).start()
    start_django()
    service()


def _end_with(supervisor: int) -> None:
    while os.getppid() == supervisor:
        time.sleep(0.2)
    os.killpg(0, signal.SIGKILL)


def _stop(processes: list[BaseProcess]) -> None:
    deadline = time.monotonic() + GRACE_SECONDS
    for process in processes:
        process.terminate()
    for process in processes:
        process.join(max(0, deadline - time.monotonic()))
        _signal_group(process, signal.SIGKILL)
        process.join()


def _signal_group(process: BaseProcess, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid or 0, number)
