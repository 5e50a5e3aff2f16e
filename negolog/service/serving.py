"""Running the desk's HTTP service, in one process or several."""

import gc
import multiprocessing
import os
import signal
import socket
import threading
from functools import partial

import uvicorn
from fastapi import FastAPI
from uvicorn.supervisors import Multiprocess

from negolog.errors import NegologError
from negolog.service.api import application
from negolog.service.desk import Desk

_OBJECTS_BETWEEN_COLLECTIONS = 20_000
_SECONDS_TO_ANSWER = 120
"""How long a worker may be silent before it is replaced. It is silent while it starts."""


def listen(host: str, port: int) -> socket.socket:
    """Open a listening socket, which queues connections even before `serve` is called."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise NegologError(
            f"cannot listen on {host}:{port}: {error}. Try another --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(
    desk: Desk, token: str, listener: socket.socket, workers: int = 1, public_url: str | None = None
) -> None:
    """Serve the desk until SIGINT or SIGTERM, and then finish the requests that have begun.

    `token` is the owner's. Of several workers, one that dies is replaced. No request is logged,
    since the URL of a page holds a token.
    """
    config = uvicorn.Config(
        partial(_worker_application, desk, token, public_url),
        factory=True,
        workers=workers,
        timeout_worker_healthcheck=_SECONDS_TO_ANSWER,
        access_log=False,
        log_level="warning",
        ws="none",
    )
    if workers == 1:
        uvicorn.Server(config).run([listener])
    else:
        desk.close()
        Multiprocess(config, [listener]).run()


def _worker_application(desk: Desk, token: str, public_url: str | None) -> FastAPI:
    if parent := multiprocessing.parent_process():
        threading.Thread(target=_stop_after, args=(parent,), daemon=True).start()
    app = application(desk, token, public_url)
    gc.freeze()  # The libraries stay loaded, so the cycle collector need not scan them again.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    return app


def _stop_after(parent: multiprocessing.process.BaseProcess) -> None:
    """Stop this worker if its supervisor is killed, so that the port is freed."""
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)
