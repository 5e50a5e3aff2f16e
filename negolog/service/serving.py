"""Running the desk's HTTP service, in one process or several."""

import multiprocessing
import os
import socket
import threading

import uvicorn

from negolog.errors import NegologError
from negolog.service.api import application
from negolog.service.desk import Desk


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


def serve(desk: Desk, token: str, listener: socket.socket, workers: int = 1) -> None:
    """Serve the desk in `workers` processes until stopped. `token` is the owner's.

    No request is logged, since the URL of a page holds a token.
    """
    for _ in range(workers - 1):
        context = multiprocessing.get_context("spawn")
        context.Process(target=serve, args=(desk, token, listener), daemon=True).start()
    if parent := multiprocessing.parent_process():
        threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    config = uvicorn.Config(
        application(desk, token), access_log=False, log_level="warning", ws="none"
    )
    uvicorn.Server(config).run([listener])


def _end_with(parent: multiprocessing.process.BaseProcess) -> None:
    parent.join()
    os._exit(0)
