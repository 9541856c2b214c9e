"""The commands that need Django: `serve`, `worker`, `token` and `manage`."""

import os
import socket
from functools import partial
from typing import Annotated

import typer

from eyeweb import startup
from eyeweb.vision.errors import BadInput

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
EVERY_ADDRESS = ("0.0.0.0", "::")


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8000,
    workers: Annotated[int, typer.Option(min=0, help="One a core by default, up to 8.")] = min(CORES, 8),
    demo: Annotated[bool, typer.Option(help="Make two synthetic datasets on the first start.")] = True,
) -> None:
    """Run the web server and its workers."""
    _check_free(host, port)
    shown = "127.0.0.1" if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host
    if not os.environ.get("EYEWEB_URL"):
        os.environ.setdefault("EYEWEB_ALLOWED_HOSTS", "*" if host in EVERY_ADDRESS else shown)
    startup.start_django()
    startup.migrate()

    from django.conf import settings

    from eyeweb.accounts.people import first_account, one_time_link
    from eyeweb.cli.supervisor import supervise
    from eyeweb.demo.datasets import start_demo
    from eyeweb.jobs.sweeper import keep_sweeping
    from eyeweb.jobs.worker import work

    first = first_account()
    if demo:
        start_demo(first)
    address = settings.PUBLIC_URL or f"http://{shown}:{port}"
    print(f"EyeWeb is at {address} and keeps its data in {settings.DATA_DIR}. Ctrl-C stops it.", flush=True)
    if not first.has_usable_password():
        print(f"Create the first account with this one-time link:\n\n  {address}{one_time_link(first)}\n", flush=True)
    supervise([partial(_serve_web, host, port), *[work] * workers, keep_sweeping])


def worker(processes: Annotated[int, typer.Option(min=1, help="Use one a core.")] = 1) -> None:
    """Run one more worker, for a deployment with Redis."""
    startup.start_django()

    from eyeweb.cli.supervisor import supervise
    from eyeweb.jobs.worker import work

    supervise([work] * processes)


def token(user: str) -> None:
    """Print a user's API token, creating the user if needed."""
    startup.start_django()
    startup.migrate()

    from rest_framework.authtoken.models import Token

    from eyeweb.accounts.people import account_named

    print(Token.objects.get_or_create(user=account_named(user))[0].key)


def manage(context: typer.Context) -> None:
    """Run one of Django's commands, such as import_dataset, backup or restore."""
    startup.manage(context.args)


def _check_free(host: str, port: int) -> None:
    """Granian shares its port with any other Granian, which would mix two installations."""
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise BadInput(f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --host or --port.") from error


def _serve_web(host: str, port: int) -> None:
    from django.conf import settings
    from granian import Granian
    from granian.constants import Interfaces
    from granian.log import LogLevels

    Granian(
        "eyeweb.wsgi:application",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        workers=settings.WEB_PROCESSES,
        blocking_threads=8,
        websockets=False,
        log_level=LogLevels.error,
        workers_kill_timeout=1,
    ).serve()
