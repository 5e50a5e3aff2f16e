"""Finds the scenarios in a folder, and makes an agent of each profile.

A scenario is a domain and a profile for each party. A folder may hold several scenarios.
"""

import os
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile
from operator import eq
from pathlib import Path

from negolog.agent import Agent, load_agents
from negolog.engines.collector import collector_paused
from negolog.errors import NegologError, SpecError, excerpt, suggestion
from negolog.files import PathLike, read_bytes, read_text
from negolog.interop.domains import geniusweb, negmas_yaml
from negolog.interop.domains.common import ScenarioFiles
from negolog.limits import DEFAULT_LIMITS, Limits
from negolog.spec import Spec, split_specs

_XML, _JSON, _YAML = (".xml",), (".json",), (".yml", ".yaml")
_BLANK = re.compile(rb"[\s\0\xef\xbb\xbf\xfe\xff]*(<\?xml[^>]*>\s*)?")
"""Nothing but a byte order mark, spaces or an XML declaration."""


def load_domain(folder: PathLike, *, limits: Limits = DEFAULT_LIMITS) -> list[Agent]:
    """One agent for each profile in a folder, sorted by file name and named by its stem.

    If the folder has several domains, give the path of one domain's file. A spec file with a
    profile's stem, such as `buyer.lp` beside `buyer.xml`, adds its sections.
    """
    if not isinstance(folder, str | os.PathLike):
        raise NegologError(f"`load_domain` takes one folder's path, not {excerpt(repr(folder))}.")
    return _scenarios(folder, limits, several=False, specs_too=False).popitem()[1]


def load_parties(paths: Iterable[PathLike], limits: Limits = DEFAULT_LIMITS) -> list[Agent]:
    """All the agents at these paths: spec files, folders of specs, or single scenarios."""
    found = (_scenarios(path, limits, several=False, specs_too=True) for path in paths)
    return [agent for one in found for agent in one.popitem()[1]]


def load_scenarios(path: PathLike, limits: Limits = DEFAULT_LIMITS) -> dict[str, list[Agent]]:
    """The agents of every scenario at a path, by the scenario's name.

    A scenario is named after its file or folder or, if the folder has several domains, after the
    file of its domain.
    """
    return _scenarios(path, limits, several=True, specs_too=True)


@collector_paused()
def _scenarios(
    path: PathLike, limits: Limits, several: bool, specs_too: bool
) -> dict[str, list[Agent]]:
    is_folder = os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises for a name that is too long)
    is_domain = not is_folder and Path(path).suffix.lower() in (*_XML, *_JSON, *_YAML)
    if specs_too and not is_folder and not is_domain:
        return {Path(path).resolve().name: load_agents(path, limits=limits)}
    folder = Path(path).parent if is_domain else Path(path)
    found, specs = _scenario_files(folder, limits), _files(folder, ".lp")
    if specs_too and is_folder and specs and not found.profiles:
        return {folder.resolve().name: load_agents(specs, limits=limits)}
    for file in _files(folder, *_XML, *_JSON, *_YAML):
        if _BLANK.fullmatch(read_bytes(file, limits)):
            problem = "this file is empty, so a party may be missing. Restore it, or remove it."
            raise SpecError(problem, str(file))
    groups = _grouped(found, folder)
    if is_domain:
        groups = _only(groups, Path(path), found)
    elif len(groups) > 1 and not several:
        problem = f"there are several domains here. Give the path of one: {_listed(groups)}."
        raise SpecError(problem, str(folder))
    added = _specs(specs, [file.stem for file in found.profiles], limits) if found.profiles else {}

    def agent(profile: Path, domain: Path) -> Agent:
        spec = added.get(profile.stem, Spec(profile.stem, str(profile)))
        return Agent(spec, limits, found.read(profile, domain)).validated()

    scenarios, is_shared = {}, len(found.domains) > 1
    for domain, profiles in groups.items():
        _require_two(profiles, domain if is_shared else folder)
        name = domain.stem if is_shared else folder.resolve().name
        scenarios[name] = [agent(profile, domain) for profile in profiles]
    return scenarios


def _only(
    groups: dict[Path, list[Path]], domain: Path, found: ScenarioFiles
) -> dict[Path, list[Path]]:
    """The profiles of the one domain whose file was named."""
    if domain not in groups:
        known = f" The domains here are {_listed(groups)}." if found.domains else ""
        problem = f"name the scenario's folder, or the file of its domain.{known}"
        raise SpecError(problem, str(domain))
    return {domain: groups[domain]}


def _files(folder: Path, *suffixes: str) -> list[Path]:
    try:
        files = [f for f in folder.iterdir() if f.suffix.lower() in suffixes and not f.is_dir()]
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        problem = f"cannot read this folder: {cause}. Name the one with the domain and profiles."
        raise SpecError(problem, str(folder)) from None
    return sorted((f for f in files if not f.name.startswith(".")), key=lambda f: f.name)


def _scenario_files(folder: Path, limits: Limits) -> ScenarioFiles:
    """The scenario files of the one format that has profiles in this folder."""
    formats = [geniusweb.find(_files(folder, *_JSON), limits)]
    if files := _files(folder, *_XML):
        from negolog.interop.domains import genius  # It needs an extra.

        formats.append(genius.find(files, limits))
    present = [found for found in formats if found.profiles]
    if len(present) > 1:
        problem = "there are both Genius and GeniusWeb profiles here. Move one kind out."
        raise SpecError(problem, str(folder))
    return present[0] if present else negmas_yaml.find(_files(folder, *_YAML), limits)


def _grouped(found: ScenarioFiles, folder: Path) -> dict[Path, list[Path]]:
    """Each domain's profiles. A profile does not name its domain, so the files' names decide."""
    if found.profiles and not found.domains:
        raise SpecError(f"the domain is missing. Add {found.domain_file}.", str(folder))
    groups: dict[Path, list[Path]] = {domain: [] for domain in found.domains or [folder]}
    for profile in found.profiles:
        similarity = {domain: _name_similarity(profile, domain) for domain in groups}
        most = max(similarity.values())
        domain, *others = (domain for domain in groups if similarity[domain] == most)
        if others:
            raise SpecError(
                f"this profile may be for any of {_listed([domain, *others])}. Start its name as "
                "its domain's starts, or give each domain its own folder.",
                str(profile),
            )
        groups[domain].append(profile)
    return groups


def _name_similarity(first: Path, second: Path) -> tuple[int, int]:
    """How many leading words two file names share, and how many words and numbers in all.

    >>> _name_similarity(Path("Car-A-prof1.xml"), Path("car_a_domain1.xml"))
    (2, 3)
    """
    stems = first.stem.casefold(), second.stem.casefold()
    words = [re.findall(r"[^\W_]+", stem) for stem in stems]
    ours, theirs = (set(re.findall(r"[^\W\d_]+|\d+", stem)) for stem in stems)
    leading = list(takewhile(bool, map(eq, *words)))
    return len(leading), len(ours & theirs)


def _listed(files: Iterable[Path]) -> str:
    return excerpt(", ".join(file.name for file in files), 300)


def _require_two(profiles: list[Path], place: Path) -> None:
    if len(profiles) < 2:
        found = f"only `{profiles[0].name}`" if profiles else "none"
        raise SpecError(
            f"a profile is missing: a scenario needs one for each party, and this has {found}. A "
            "profile is an .xml file that starts with <utility_space>, a .json file that starts "
            "with LinearAdditiveUtilitySpace, or a .yml file of a NegMAS utility function.",
            str(place),
        )


def _specs(files: list[Path], stems: list[str], limits: Limits) -> dict[str, Spec]:
    """The spec that adds to each profile, by the profile's stem.

    A spec that matches no profile is an error, since its hard rules would be silently ignored. The
    exception is a spec that declares its own issues, and so stands alone.
    """
    specs = {}
    for file in files:
        text = unicodedata.normalize("NFC", read_text(file, limits))  # Profiles use NFC too.
        spec, *others = split_specs(text, str(file), file.stem, limits)
        if file.stem in stems and not others:
            specs[file.stem] = replace(spec, name=file.stem)
        elif file.stem in stems or not spec.section("issues"):
            hint = "" if others else suggestion(file.stem, stems)
            raise spec.error(
                "a spec in a scenario adds to one profile, so it holds one agent and has that "
                f"profile's name: {', '.join(stems)}.{hint}"
            )
    return specs
