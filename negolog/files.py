"""Reading users' files within the size limit, and writing files atomically."""

import os
from collections.abc import Iterable
from pathlib import Path

from negolog.errors import NegologError, SpecError
from negolog.limits import DEFAULT_LIMITS, Limits

PathLike = str | os.PathLike[str]

_INPUT_SUFFIXES = (".lp", ".pl", ".aba", ".asp", ".af", ".apx", ".tgf", ".xml")


def read_bytes(path: PathLike, limits: Limits = DEFAULT_LIMITS) -> bytes:
    """The content of a file that is no larger than the limit."""
    _check_path(path)
    most = int(limits.file_megabytes * 2**20)
    data = bytearray()
    try:
        with Path(path).open("rb") as file:
            while len(data) <= most and (block := file.read(2**16)):
                data += block
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise SpecError(f"cannot read this file: {cause}.", str(path)) from None
    if len(data) > most:
        raise SpecError(
            f"the file is larger than {limits.file_megabytes:g} MB. "
            + limits.way_out("file_megabytes"),
            str(path),
        )
    return bytes(data)


def read_text(path: PathLike, limits: Limits = DEFAULT_LIMITS) -> str:
    """The text of a UTF-8 file, without a byte order mark and with plain line ends."""
    try:
        return plain_lines(read_bytes(path, limits).decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise SpecError(
            "this is not UTF-8 text. Save the file as UTF-8.", str(path), line
        ) from None


def plain_lines(text: str) -> str:
    """The text with every line ended by a line feed alone."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_text(path: PathLike, text: str | Iterable[str]) -> None:
    """Write a file whole or not at all: a failure leaves what was there before."""
    check_output(path)
    pieces = [text] if isinstance(text, str) else text
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.part")
    try:
        if Path(path).exists() and not target.is_file():  # A device or pipe cannot be replaced.
            with Path(path).open("w", encoding="utf-8") as file:
                file.writelines(pieces)
            return
        try:
            with draft.open("x", encoding="utf-8", newline="\n") as file:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                file.writelines(pieces)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise NegologError(f"cannot write this file: {error.strerror}.", str(path)) from None


def check_output(path: PathLike) -> None:
    """Refuse to write over a spec, as `--save a.lp b.lp` would when the file name is forgotten."""
    _check_path(path)
    if Path(path).suffix.lower() in _INPUT_SUFFIXES and Path(path).exists():
        raise NegologError("this would write over an input file. Give another name.", str(path))


def _check_path(path: object) -> None:
    if not isinstance(path, str | os.PathLike):
        raise NegologError(f"expected the path of a file, not a {type(path).__name__}.")


def resource(folder: str, name: str) -> Path:
    """Where a file of `asp/` or `prolog/` is: in the package if installed, or else beside it."""
    package = Path(__file__).parent
    return Path(package if (package / folder).is_dir() else package.parent, folder, name)
