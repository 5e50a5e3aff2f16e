"""The trials of an experiment, and how one trial becomes a row.

Trials are numbered. A trial's number determines its cell (one value from each axis of the grid),
its repeat and its seed, so no list of trials is ever held in memory.
"""

import inspect
import json
import math
import traceback
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, partial
from hashlib import blake2s
from typing import Any

from negolog.errors import NegologError, excerpt
from negolog.jsonable import Json, jsonable

Row = dict[str, Json]
Trial = Callable[..., Mapping[str, Any]]
Grid = Mapping[str, Iterable[Any]]

OWN_COLUMNS = ("experiment", "repeat", "seed", "error")
MOST_TRIALS = 10**8
_SCALAR = str | int | float | None


@dataclass(frozen=True)
class TrialWithFailureColumns:
    """A trial function, paired with a function that fills in the row of a failed trial.

    `failure_columns` takes the row's heading (see `Design.heading`) and returns further columns. It
    may run in the process that supervises the worker, so the standard pickle must accept it.
    """

    trial: Trial
    failure_columns: Callable[[Row], Row]

    def __call__(self, **arguments: Any) -> Mapping[str, Any]:
        return self.trial(**arguments)


@dataclass(frozen=True)
class Design:
    """The numbering, labels and seeds of an experiment's trials, without the trial function."""

    name: str
    labels: Mapping[str, tuple[Json, ...]]
    """For each axis of the grid, the labels that stand for its values in the rows."""
    repeats: int
    seed: int
    failure_columns: Callable[[Row], Row] | None = None

    def __len__(self) -> int:
        return self.repeats * math.prod(map(len, self.labels.values()))

    def places(self, number: int) -> dict[str, int]:
        """The index of a trial's value on each axis. The last axis varies fastest."""
        cell, places = number // self.repeats, dict.fromkeys(self.labels, 0)
        for axis in reversed(places):
            cell, places[axis] = divmod(cell, len(self.labels[axis]))
        return places

    def heading(self, number: int) -> Row:
        """The columns that identify a trial: the experiment, its labels, its repeat and its seed.

        The seed is a hash of the experiment's seed, the labels and the repeat, so it stays the same
        when an axis gains values or `repeats` grows.
        """
        cell = {axis: self.labels[axis][place] for axis, place in self.places(number).items()}
        repeat = number % self.repeats
        digest = blake2s(repr((self.seed, sorted(cell.items()), repeat)).encode(), digest_size=4)
        seed = int.from_bytes(digest.digest()) >> 1  # Any library takes a 31-bit seed.
        return {"experiment": self.name, **cell, "repeat": repeat, "seed": seed}

    def number(self, row: Row) -> int | None:
        """The number of the trial that gave this row, or None if it is not in this design."""
        cell = 0
        for axis, places in self._places.items():
            if (place := places.get(repr(row.get(axis)))) is None:
                return None
            cell = cell * len(places) + place
        repeat = row.get("repeat")
        if type(repeat) is not int or not 0 <= repeat < self.repeats:
            return None
        number = cell * self.repeats + repeat
        same = all(row.get(column) == value for column, value in self.heading(number).items())
        return number if same else None

    def failure(self, number: int, error: str) -> bytes:
        """The row of a trial that failed with this error, as a line of JSON."""
        heading = self.heading(number)
        return _line(
            {
                **heading,
                **(self.failure_columns(heading) if self.failure_columns else {}),
                "error": error,
            }
        )

    @cached_property
    def _places(self) -> dict[str, dict[str, int]]:
        return {
            axis: {repr(label): place for place, label in enumerate(labels)}
            for axis, labels in self.labels.items()
        }


@dataclass(frozen=True)
class Experiment:
    """A design together with what it takes to run it: the trial function and the grid's values."""

    design: Design
    trial: Trial
    values: Mapping[str, tuple[Any, ...]]

    def run(self, number: int) -> bytes:
        """Run one trial, and return its row as a line of JSON. An exception gives a failed row."""
        heading = self.design.heading(number)
        cell = {axis: self.values[axis][at] for axis, at in self.design.places(number).items()}
        try:
            result = self.trial(seed=heading["seed"], **cell)
            if not isinstance(result, Mapping):
                raise TypeError(f"a trial must return a dict, not {excerpt(repr(result))}")
            row = {**heading, **result, "error": None}
            for column, value in (*heading.items(), ("error", None)):
                if result.get(column, value) != value:
                    raise ValueError(f"the column `{column}` is taken, so return another name")
            return _line(row)
        except (Exception, SystemExit) as error:
            return self.design.failure(number, _error_text(error))


def plan(trial: Trial, grid: Grid, repeats: int, seed: int, name: str | None) -> Experiment:
    """Build an experiment from the arguments of `run_trials`, or raise if they are invalid."""
    if not callable(trial) or not isinstance(grid, Mapping):
        raise NegologError("run_trials takes a function, then a dict from names to their values.")
    if not isinstance(repeats, int) or not isinstance(seed, int):
        raise NegologError("`repeats` and `seed` must be whole numbers.")
    axes = {axis: _axis(axis, given) for axis, given in grid.items()}
    labels = {axis: labels for axis, (labels, _) in axes.items()}
    total = repeats * math.prod(map(len, labels.values()))
    if total < 1:
        raise NegologError("there are no trials: `repeats` and every axis need at least one.")
    if total > MOST_TRIALS:
        raise NegologError(f"{total:,} trials are more than {MOST_TRIALS:,}. Split the grid.")
    _check_arguments(trial, axes)
    failure_columns = trial.failure_columns if isinstance(trial, TrialWithFailureColumns) else None
    design = Design(name or _name(trial), labels, repeats, seed, failure_columns)
    return Experiment(design, trial, {axis: values for axis, (_, values) in axes.items()})


def _check_arguments(trial: Trial, axes: Iterable[str]) -> None:
    """Check the trial's signature, so that a mismatch is one error and not many failed rows."""
    arguments = dict.fromkeys(["seed", *axes])
    try:
        inspect.signature(trial, follow_wrapped=False).bind(**arguments)
    except ValueError:  # A compiled function may have no signature to inspect.
        return
    except TypeError as error:
        raise NegologError(
            f"a trial is called as `{_name(trial)}({', '.join(f'{a}=...' for a in arguments)})`, "
            f"which does not fit this function: {error}. It takes `seed` and each axis of the grid."
        ) from None


def _axis(axis: str, given: Iterable[Any]) -> tuple[tuple[Json, ...], tuple[Any, ...]]:
    """The labels and the values of one axis."""
    if not isinstance(axis, str) or axis in OWN_COLUMNS:
        raise NegologError(f"an axis cannot be named {axis!r}. Choose another name.")
    if isinstance(given, str | Set) or not isinstance(given, Iterable):
        raise NegologError(f"the axis `{axis}` must be a list, or a dict from labels to values.")
    keys = tuple(given)
    labels = tuple(_label(axis, key) for key in keys)
    if len(set(labels)) < len(labels):
        raise NegologError(f"the axis `{axis}` has a value twice. Use `repeats` for that.")
    return labels, tuple(given.values()) if isinstance(given, Mapping) else keys


def _label(axis: str, value: Any) -> Json:
    label = getattr(value, "name", None) or getattr(value, "__name__", value)
    try:
        label = json.loads(_line(label))
    except TypeError:
        label = value
    if not isinstance(label, _SCALAR) or label != label:
        raise NegologError(
            f"{excerpt(repr(value))} cannot stand in the column `{axis}`. "
            "Give that axis as a dict from labels to values."
        )
    return label


def _name(trial: Any) -> str:
    """A function's name, with those of its fixed arguments that are numbers or text."""
    if not isinstance(trial, partial):
        return getattr(trial, "__name__", type(trial).__name__)
    fixed = [repr(value) for value in trial.args if isinstance(value, _SCALAR)]
    fixed += [f"{k}={v!r}" for k, v in sorted(trial.keywords.items()) if isinstance(v, _SCALAR)]
    return f"{_name(trial.func)}({', '.join(fixed)})"


def _error_text(error: BaseException) -> str:
    text, frames = f"{type(error).__name__}: {error}", traceback.extract_tb(error.__traceback__)
    if len(frames) == 1 or isinstance(error, NegologError):
        return text
    return f"{text} (in {frames[-1].name}, line {frames[-1].lineno})"


def _json_default(value: Any) -> Json:
    if isinstance(value, Fraction | Decimal):  # Stored as text, they could not be averaged.
        return float(value)
    return value.tolist() if hasattr(value, "tolist") else jsonable(value)  # NumPy has `tolist`.


_ENCODER = json.JSONEncoder(default=_json_default)


def _line(row: Json) -> bytes:
    return _ENCODER.encode(row).encode() + b"\n"
