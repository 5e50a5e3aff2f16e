"""`negolog compile`, which prints one part of a spec, or a framework, as a file that runs alone."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import click

from negolog.agent import Agent, load_agent
from negolog.cli.inputs import with_inputs
from negolog.cli.judging import Many, judged, judging_options
from negolog.cli.options import show, warn
from negolog.errors import SpecError
from negolog.files import read_text
from negolog.limits import Limits
from negolog.logic.abduction import Proposal
from negolog.logic.argumentation import SEMANTICS, Framework, load_framework
from negolog.logic.argumentation.formats import is_spec
from negolog.spec import SECTIONS, Spec


class Request(NamedTuple):
    """What a compiler may need besides its source."""

    module: str
    """The name for a Prolog module."""
    semantics: str


def _abductive_program(agent: Agent, request: Request) -> str:
    from negolog.standalone import ungrounded_parts

    knowledge = agent.knowledge
    return knowledge.compiled.standalone(knowledge.literals) + ungrounded_parts(agent.spec)


def _policy_module(agent: Agent, request: Request) -> str:
    from negolog.policy_module import policy_module

    return policy_module(agent, f"{request.module}_policy")


_OF_A_FRAMEWORK: dict[str, Callable[[Framework, Request], str]] = {
    "asp": lambda framework, request: framework.to_asp(request.semantics),
    "prolog": lambda framework, request: framework.to_prolog(f"{request.module}_framework"),
}

COMPILERS: dict[str, dict[str, Callable[[Agent, Request], str]]] = {
    "pr": {"asp": _abductive_program},
    "rules": {"asp": _abductive_program, "prolog": _policy_module},
    "arguments": {
        "asp": lambda agent, request: _OF_A_FRAMEWORK["asp"](agent.framework, request),
        "prolog": lambda agent, request: _OF_A_FRAMEWORK["prolog"](agent.framework, request),
    },
    "evidence": {
        "asp": lambda agent, request: agent.evidence.theory.to_asp(),
        "prolog": lambda agent, request: agent.evidence.theory.to_prolog(
            f"{request.module}_evidence"
        ),
    },
}
"""For each part of a spec, under the name of its main section, the compiler to each language."""

_ABDUCTIVE = ("pa", "lying", "bs", "hypotheses", "goal")
_POLICY = (*SECTIONS["knowledge"], *SECTIONS["hard_rules"], "issues", "inputs")
_COVERED = {
    "pr": (*_POLICY, "arguments", "evidence"),
    "rules": (*_POLICY, "arguments", "evidence"),
    "arguments": ("arguments", "inputs"),
    "evidence": ("evidence", "inputs"),
}
"""The sections that go into each part's module."""


@click.command("compile")
@click.option(
    "--to", "target", type=click.Choice(["asp", "prolog"]), default="asp", show_default=True
)
@click.option(
    "--section", type=click.Choice(list(COMPILERS)), help="The part, if there are several."
)
@click.option(
    "--semantics", type=click.Choice(SEMANTICS), help="For a framework. [default: preferred]"
)
@judging_options
def compile_command(
    spec: str,
    target: str,
    section: str | None,
    semantics: str | None,
    name: str | None,
    partner: str | None,
    limits: Limits,
    offer: Many,
    as_json: bool,
    **given: Many,
) -> None:
    """Print a spec, or a framework in any format, as a file for plain clingo or plain swipl.

    Given --goal, the program gives the verdict on that proposal. Given --offer, it has an answer
    set just if the agent would sign those terms.
    """
    request = Request(_module_name(name or Path(spec).stem), semantics or "preferred")
    if offer or any(given.values()):
        if target != "asp" or semantics or section not in (None, "pr", "rules"):
            raise click.UsageError("a proposal or an offer compiles only to ASP, from the rules.")
        program = _verdict_program(*judged(spec, name, partner, limits, offer, given))
    elif is_spec(read_text(spec, limits)):
        agent = with_inputs([load_agent(spec, name, limits=limits)])[0]
        agent = agent.towards(partner) if partner else agent
        section = _chosen(agent, section)
        _check(agent.spec.path, section, target, semantics)
        program = COMPILERS[section][target](agent, request)
        program = _with_omissions(program, agent.spec, section)
    else:
        framework = load_framework(spec, limits=limits)
        if section not in (None, "arguments"):
            raise SpecError(f"this is a framework, and has no `{section}`. Drop --section.", spec)
        _check(spec, "arguments", target, semantics)
        for remark in framework.remarks:
            warn(remark)
        program = _OF_A_FRAMEWORK[target](framework, request)
    show({"program": program}, as_json, program)


def _chosen(agent: Agent, wanted: str | None) -> str:
    """The part to compile. A policy takes in `pr`, as does evidence that needs only its facts."""
    spec = agent.spec
    declared = {name for name in _POLICY if spec.everywhere(name) or name in spec.sections}
    has_policy = bool(declared & {"rules", "commitments", "issues"})
    has_program = bool(declared & {"pr", *_ABDUCTIVE})
    present = {"pr": has_program, "rules": has_policy}
    present |= {name: name in spec.sections for name in ("arguments", "evidence")}
    parts = [name for name in COMPILERS if present[name]]
    if wanted in parts:
        return wanted
    if not parts:
        raise spec.error(
            f"nothing here compiles to a module. Those that do are {', '.join(COMPILERS)}."
        )
    if wanted:
        raise spec.error(f"this spec has no `{wanted}`. Choose from {', '.join(parts)}.")
    only_gives_values = agent.ground_spec is not spec and declared.isdisjoint(_ABDUCTIVE)
    if has_program and (has_policy or (only_gives_values and present["evidence"])):
        parts.remove("pr")
    if parts[1:]:
        raise spec.error(f"this spec has several parts. Give --section {' or '.join(parts)}.")
    return parts[0]


def _check(path: str, section: str, target: str, semantics: str | None) -> None:
    if target not in COMPILERS[section]:
        way_out = "Use --to asp, or `load_agent(Name, File)` in `negolog shell`."
        raise SpecError(f"`{section}` does not compile to {target}. {way_out}", path)
    if semantics and (section, target) != ("arguments", "asp"):
        raise click.UsageError("--semantics is for a framework, with --to asp.")


def _with_omissions(program: str, spec: Spec, section: str) -> str:
    """A module, after a comment on the sections that it leaves out. That is a warning too."""
    omitted = [name for name in spec.sections if name not in _COVERED[section]]
    for partner, sections in spec.partners.items():
        omitted += (f"{name} for {partner}" for name in sections)
    if not omitted:
        return program
    note = f"These sections are not in this module: {', '.join(omitted)}."
    warn(f"{spec.path}: {note}")
    return f"% {note}\n{program}"


def _module_name(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_]", "_", name).lower()


def _verdict_program(agent: Agent, offer: Any, memory: dict[str, Many]) -> str:
    from negolog.policy.facts import hearing
    from negolog.standalone import legality_program, verdict_program

    if not isinstance(offer, Proposal):
        return legality_program(agent.terms, offer, hearing(memory["heard"]))
    if offer.terms:
        raise click.UsageError("compile takes a proposal on goals, or --offer with --heard.")
    return verdict_program(agent.supports(**memory), offer)
