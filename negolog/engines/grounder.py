"""The child process of `grounding.py`: one JSON request a line in, one JSON reply a line out.

It runs as a script and imports as little as it can, so that it starts quickly.
"""

import json
import os
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

import clingo

RETIRE_AFTER_BYTES = 20_000_000


def ground(request: dict[str, Any]) -> dict[str, Any]:
    rules = request["rules"]
    arithmetic: Any = None
    if request["calculating"]:
        from negolog.engines.arithmetic import Arithmetic, checked

        arithmetic = Arithmetic()
        for index in request["calculating"]:
            rules[index] = checked(index, rules[index])
    messages: list[str] = []
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "program.aspif")
        control = clingo.Control(["--warn=none"], logger=lambda _, text: messages.append(text))
        control.register_backend(clingo.BackendType.Aspif, str(output), replace=True)
        with control.backend() as backend:
            backend.add_atom()  # Atom 1 is kept for `program.TRUE`.
        try:
            control.add("\n".join([*rules, request["ours"]]))
            control.ground([("base", [])], context=arithmetic)
            control.solve()
        except OverflowError:
            return {"overflow": arithmetic.overflowed}
        except RuntimeError as error:
            return {"messages": messages or [str(error)]}
        return {"aspif": output.read_bytes().decode()}


def limit_memory(megabytes: float) -> None:
    if sys.platform == "linux":
        import resource

        most = resource.getrlimit(resource.RLIMIT_AS)[1]
        wanted = int((megabytes + 150) * 2**20)  # Python, clingo and a thread take the rest.
        resource.setrlimit(resource.RLIMIT_AS, (wanted if most < 0 else min(wanted, most), most))


def reply(answer: dict[str, Any]) -> None:
    print(json.dumps(answer), flush=True)


def watch(deadline: float, done: threading.Event) -> None:
    """End the process once it has used its processor time."""
    while not done.wait(0.05):
        if time.process_time() > deadline:
            reply({"limit": "grounding_seconds"})
            os._exit(0)


def serve() -> None:
    sys.setrecursionlimit(10_000)
    written = 0
    for line in sys.stdin.buffer:
        request = json.loads(line)
        done = threading.Event()
        deadline = time.process_time() + request["seconds"]
        watcher = threading.Thread(target=watch, args=(deadline, done))
        watcher.start()
        try:
            limit_memory(request["megabytes"])
            answer = ground(request)
        except MemoryError:
            answer = {"limit": "grounding_megabytes"}
        finally:
            done.set()
            watcher.join()
        written += len(answer.get("aspif", ""))
        reply({**answer, "grown": written > RETIRE_AFTER_BYTES})


if __name__ == "__main__":
    serve()
