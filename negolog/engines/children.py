"""Starting and ending the child processes that ground programs and run trials."""

import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

_SECONDS_TO_DIE = 2


def start_python(
    arguments: list[str], environment: Mapping[str, str], **options: Any
) -> subprocess.Popen[bytes]:
    """Another Python, with pipes for its input and output. Ctrl-C reaches only its parent."""
    return subprocess.Popen(
        [sys.executable, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=environment,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        **options,
    )


def reap(process: subprocess.Popen[bytes]) -> None:
    """Wait for a child that has been killed."""
    # Ctrl-C within `Popen.poll` can leave its lock held, and a wait with no limit would never end.
    with suppress(subprocess.TimeoutExpired):
        process.wait(_SECONDS_TO_DIE)
