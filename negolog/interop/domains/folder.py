"""A scenario is a folder with a domain and a profile for each party."""

import os
import warnings
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from negolog.agent import Agent, load_agents
from negolog.errors import NegologError, SpecError, excerpt, suggestion
from negolog.files import PathLike
from negolog.interop.domains import geniusweb
from negolog.limits import DEFAULT_LIMITS, Limits
from negolog.logic.utility import Profile
from negolog.spec import Spec, read_specs


def load_domain(folder: PathLike, *, limits: Limits = DEFAULT_LIMITS) -> list[Agent]:
    """One agent for each profile in a folder, sorted by file name and named by its stem.

    A spec file with the same stem, such as `buyer.lp` beside `buyer.xml`, adds its sections.
    """
    if not isinstance(folder, str | os.PathLike):
        raise NegologError(f"`load_domain` takes one folder's path, not {excerpt(repr(folder))}.")
    return _agents(folder, _profiles(folder, limits), limits)


def load_parties(paths: Iterable[PathLike], limits: Limits = DEFAULT_LIMITS) -> list[Agent]:
    """The agents of some spec files and folders. A folder holds a scenario, or else specs."""
    agents = []
    for path in paths:
        if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises for a name that is too long)
            if Path(path).suffix.lower() in (".xml", ".json"):
                raise SpecError("name the scenario's folder, not a file in it.", str(path))
            agents += load_agents(path, limits=limits)
        elif not (profiles := _profiles(path, limits)) and (specs := _files(path, ".lp")):
            agents += load_agents(specs, limits=limits)
        else:
            agents += _agents(path, profiles, limits)
    return agents


def _files(folder: PathLike, suffix: str) -> list[Path]:
    try:
        files = [f for f in Path(folder).iterdir() if f.suffix.lower() == suffix and not f.is_dir()]
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        problem = f"cannot read this folder: {cause}. Name the one with the domain and profiles."
        raise SpecError(problem, str(folder)) from None
    return sorted((f for f in files if not f.name.startswith(".")), key=lambda f: f.name)


def _profiles(folder: PathLike, limits: Limits) -> dict[Path, Profile]:
    documents, files = _files(folder, ".json"), _files(folder, ".xml")
    for file in documents + files:
        if file.is_file() and not file.stat().st_size:
            warnings.warn(f"{file}: this file is empty, so it gives no profile.", stacklevel=2)
    profiles = geniusweb.read_profiles(documents, limits)
    if files:
        from negolog.interop.domains import genius

        if (from_xml := genius.read_profiles(files, limits)) and profiles:
            problem = "there are both Genius and GeniusWeb profiles here. Move one kind out."
            raise SpecError(problem, str(folder))
        return profiles or from_xml
    return profiles


def _agents(folder: PathLike, profiles: dict[Path, Profile], limits: Limits) -> list[Agent]:
    if len(profiles) < 2:
        found = f"only `{next(iter(profiles)).name}`" if profiles else "none"
        raise SpecError(
            f"a profile is missing: a scenario needs one for each party, and this has {found}. A "
            "profile is an .xml file that starts with <utility_space>, or a .json file that "
            "starts with LinearAdditiveUtilitySpace.",
            str(folder),
        )
    specs = _specs(_files(folder, ".lp"), profiles, limits)
    return [
        Agent(specs.get(file.stem, Spec(file.stem, str(file))), limits, profile).validated()
        for file, profile in profiles.items()
    ]


def _specs(files: list[Path], profiles: dict[Path, Profile], limits: Limits) -> dict[str, Spec]:
    """The specs that go with profiles. Hard rules that go with none must not pass unseen."""
    stems = [file.stem for file in profiles]
    specs = {}
    for file in files:
        spec, *others = read_specs(file, limits)
        if file.stem in stems and not others:
            specs[file.stem] = replace(spec, name=file.stem)
        elif file.stem in stems or not spec.section("issues"):
            raise spec.error(
                "a spec in a scenario adds to one profile, so it holds one agent and has that "
                f"profile's name: {', '.join(stems)}.{suggestion(file.stem, stems) * (not others)}"
            )
    return specs
