"""The Python functions behind the Prolog library, `prolog/negolog.pl`.

Prolog calls each as `python(name(Arguments...), Result)`. The contracts are with the predicates, in
`prolog/asp_modules.pl`, `prolog/agents.pl` and `prolog/negotiation.pl`. A `pattern` is a proposal
that may be partly unbound.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from negolog import agent as agents
from negolog.engines import prolog
from negolog.engines.prolog import OUT, Compound, Module, String
from negolog.errors import NegologError, excerpt, suggestion
from negolog.files import read_text, resource
from negolog.interop.prolog.agents import (
    AgentModule,
    agent_named,
    move_term,
    read_pattern,
    read_proposal,
    read_settings,
)
from negolog.interop.prolog.modules import Model, matching_statements, module_named
from negolog.interop.prolog.programs import load_program
from negolog.interop.prolog.syntax import is_ground, literal_term, rule_term, rule_text
from negolog.limits import DEFAULT_LIMITS, Limits
from negolog.logic.abduction import Proposal, generating
from negolog.logic.abduction.deals import check_pair
from negolog.logic.argumentation import load_framework
from negolog.protocols.bilateral import Memory
from negolog.protocols.proposals import STRATEGIES, GoalsSeat
from negolog.protocols.proposals.conscious import DEFAULT_STRATEGY
from negolog.spec import SECTIONS, Spec, Statement, split_statements

Function = TypeVar("Function", bound=Callable[..., Any])

default_limits = DEFAULT_LIMITS
"""The limits of a module that is loaded without options."""


def import_library(module: Module) -> None:
    """Make the library's predicates and operators visible in a module."""
    prolog.library("negolog")
    module.holds("working_directory", OUT, str(Path.cwd()))  # Prolog does not see os.chdir.
    module.holds("use_module", str(resource("prolog", "negolog.pl")))


def callback(function: Function) -> Function:
    """Make a function callable from Prolog under its own name."""
    prolog.define(function.__name__, function)
    return function


# Loading.


@callback
def use_asp(name: str, path: str, options: Any) -> bool:
    load_program(name, path, _limits(options))
    return True


@callback
def use_alp(name: str, pr: str, pa: str, options: Any) -> bool:
    limits = _limits(options)
    sections = {
        section: tuple(split_statements(read_text(path, limits), path, section, limits))
        for section, path in (("pr", pr), ("pa", pa))
    }
    AgentModule(GoalsSeat(agents.Agent(Spec(name, pr, 1, sections), limits))).install(name)
    return True


@callback
def load_agent(name: str, path: str, options: Any) -> bool:
    AgentModule(GoalsSeat(agents.load_agent(path, name, limits=_limits(options)))).install(name)
    return True


@callback
def module_text(name: str, path: str, section: str) -> String:
    if section == "arguments":
        text = load_framework(path, limits=default_limits).to_prolog(name)
    else:
        agent = agents.load_agent(path, name, limits=default_limits)
        if "evidence" not in agent.spec.sections:
            raise agent.spec.error("this spec has no evidence. Add `declare evidence:`.")
        text = agent.evidence.theory.to_prolog(name)
    return String(text.replace(":- encoding(utf8).", "", 1))  # A string has no encoding to set.


@callback
def unload(name: str) -> bool:
    module = module_named(name)
    if isinstance(module, Model) or (isinstance(module, AgentModule) and module.playing):
        raise NegologError("only a module that was loaded from a file can be unloaded.")
    module.drop()
    return True


def _limits(options: Any) -> Limits:
    names = [name for name in Limits._fields if name != "prolog_seconds"]
    values = {}
    for option in options if isinstance(options, list) else [None]:
        match option:
            case Compound(name, (value,)) if name in names:
                values[name] = value
            case _:
                known = ", ".join(f"{name}(N)" for name in names)
                raise NegologError(f"the options are a list of limits: {known}.")
    return Limits(**default_limits._asdict() | values)


# Any ASP module.


@callback
def entailed(name: str, literal: Any) -> list[Any]:
    return list(map(literal_term, module_named(name).entailed(literal)))


@callback
def models(name: str) -> Iterator[str]:
    return (model.name for model in module_named(name).models())


@callback
def has_model(name: str, model_name: Any) -> bool:
    module, model = module_named(name), module_named(model_name)
    return isinstance(model, Model) and (
        model is module or (model.parent is module and module.has_model(model.key))
    )


@callback
def rules(name: str) -> Iterator[Compound]:
    texts = [statement.text for statement in module_named(name).statements()]
    return (Compound("-", rule_term(text), String(text)) for text in texts)


@callback
def add_rule(name: str, rule: Any) -> bool:
    module_named(name).change_atomically([rule], [])
    return True


@callback
def remove_rule(name: str, text: String) -> bool:
    module = module_named(name)
    if found := matching_statements(text.text, module.statements()):
        module.change_atomically([], found)
    return bool(found)


# Agents.


@callback
def most_preferred(name: str) -> Iterator[str]:
    module = agent_named(name)
    return (module.model_for(support).name for support in module.most_preferred())


@callback
def preferred_or_not(name: str, model: Any) -> Iterator[bool]:
    """For each most preferred belief set, whether it is `model`.

    Yielding each comparison returns control to Prolog, which checks the time limit in between.
    """
    module = agent_named(name)
    sought = module.support(model)
    return (support == sought for support in module.most_preferred())


@callback
def more_preferred(name: str, better: str, worse: str) -> bool:
    module = agent_named(name)
    return module.seat.agent.more_preferred(module.support(better), module.support(worse))


@callback
def proposals(agent: Any, pattern: Any) -> Iterator[Any]:
    seat = _seat(agent)
    if is_ground(pattern):
        return _moves(seat, filter(seat.honesty, [read_proposal(pattern)]))
    return _moves(seat, generating.proposals(seat.supports, read_pattern(pattern)))


@callback
def supports(name: str, pattern: Any) -> Iterator[str] | None:
    """The belief sets that hold the ground parts of `pattern`, or None if no proposal matches."""
    if next(proposals(name, pattern), None) is None:
        return None
    bound = (member for part in read_pattern(pattern) for member in part or ())
    return (model.name for model in agent_named(name).models(bound))


@callback
def proposals_of(name: str, model: Any, pattern: Any) -> Iterator[Any]:
    module = agent_named(name)
    beliefs, seat = module.support(model).literals, module.seat
    found = generating.proposals_of(seat.supports, beliefs, None, read_pattern(pattern))
    return _moves(seat, found)


@callback
def responses(agent: Any, received: Any, pattern: Any) -> Iterator[Any]:
    seat, offer = _seat(agent), read_proposal(received)
    if is_ground(pattern):
        reply = read_proposal(pattern)
        return _moves(seat, iter([reply] * seat.supports.is_response(reply, offer)))
    return _moves(seat, generating.all_responses(seat.supports, offer, read_pattern(pattern)))


@callback
def honesty(agent: Any, proposal: Any) -> str | None:
    return _seat(agent).honesty(read_proposal(proposal))


@callback
def verdict(agent: Any, proposal: Any) -> Any:
    seat, offer = _seat(agent), read_proposal(proposal)
    if not seat.allows(offer.goals):
        return "rejectable"
    found = seat.agent.classify(offer) if offer.terms else seat.classify(offer)
    how = "with_disinformation" if found.needs_disinformation else "honestly"
    return Compound("acceptable", how) if found.kind == "acceptable" else str(found.kind)


@callback
def counter_offer(agent: Any, proposal: Any) -> Any:
    seat, offer = _seat(agent), read_proposal(proposal)
    counter = seat.agent.explain(offer).counter if offer.terms else seat.nearest(offer)
    return counter and move_term(counter)


@callback
def give_inputs(name: str, inputs: Any) -> bool:
    module = agent_named(name)
    if module.playing:
        raise NegologError("an agent's inputs cannot change while it negotiates.")
    module.replace_agent(module.seat.agent.with_inputs(**read_settings(inputs)))
    return True


@callback
def section(name: str, part: Any) -> Iterator[Any]:
    return (rule_term(statement.text) for statement in _section(name, part))


@callback
def update_kb(name: str, part: Any, add: str, values: list[Any]) -> bool:
    present, module = _section(name, part), agent_named(name)
    if add == "true":
        module.update(part, values, [])
    else:  # An absent statement is passed on unchanged, so that the error can suggest a near one.
        unwanted = (
            [s.text for s in matching_statements(t, present)] or [t] for t in map(rule_text, values)
        )
        module.update(part, [], [text for texts in unwanted for text in texts])
    return True


def _section(name: str, part: Any) -> tuple[Statement, ...]:
    if part not in (known := SECTIONS["knowledge"]):
        raise NegologError(f"`{excerpt(str(part))}` is none of the sections {', '.join(known)}.")
    return agent_named(name).seat.agent.spec.section(part)


def _moves(seat: GoalsSeat, found: Iterator[Proposal]) -> Iterator[Any]:
    return map(move_term, filter(seat.is_free_to, found))


# Dialogues.


@callback
def memories(agent: Any) -> list[Compound]:
    seat = _seat(agent)
    return [
        *(Compound("heard", literal_term(member)) for member in sorted(seat.heard)),
        *(Compound("said", literal_term(member)) for member in sorted(seat.said)),
        *(Compound("received", move_term(proposal)) for proposal in seat.received),
        *(Compound("sent", move_term(proposal)) for proposal in seat.sent),
    ]


@callback
def builtin_move(agent: Any, name: str) -> Any:
    known = {"default": STRATEGIES[DEFAULT_STRATEGY], **STRATEGIES}
    if name not in known:
        way_out = suggestion(name, known) or f" The strategies are {', '.join(known)}."
        raise NegologError(f"unknown strategy `{name}`.{way_out}")
    seat, strategy = _seat(agent), known[name]
    move = strategy.respond(seat, seat.received[-1]) if seat.received else strategy.open(seat)
    return move_term(move)


def _seat(agent: Any) -> GoalsSeat:
    """The seat of a named agent, or of `after(Agent, Partner, History)`.

    For the latter, the moves of History, which has the latest first, are replayed into a new seat.
    """
    match agent:
        case Compound("after", (name, partner, list(latest_first))):
            own, other = agent_named(name).seat.agent, agent_named(partner).seat.agent
            agents.by_name([own, other])
            own = own.towards(other.name)
            check_pair(own.knowledge, other.towards(own.name).knowledge)
            if "doubt" in own.spec.sections:
                raise NegologError(
                    f"`{name}` asks witnesses, so use `negolog negotiate --witness`."
                )
            seat = GoalsSeat(own, Memory())
            for age, move in reversed(list(enumerate(latest_first))):
                (seat.make if age % 2 else partial(seat.receive, partner))(read_proposal(move))
            return seat
    return agent_named(agent).seat
