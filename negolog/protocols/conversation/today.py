"""Whether today's policy can serve a conversation, and the agent that then takes part in it."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from negolog.agent import Agent
from negolog.errors import NegologError, excerpt
from negolog.language import RESERVED
from negolog.logic.tactics import strategy_name
from negolog.offers import Terms
from negolog.offers.verdicts import require_evaluable
from negolog.policy.facts import hearing
from negolog.protocols.bargaining import Preparation, strategy_named
from negolog.protocols.bargaining.secrecy import is_number
from negolog.protocols.bilateral import Choice
from negolog.protocols.conversation import fitting, inputs, policy
from negolog.protocols.conversation.policy import OtherDeals
from negolog.protocols.conversation.replies import Waiting
from negolog.protocols.conversation.state import RECIPROCAL, ConversationState
from negolog.spec.vocabulary import concluded

_MOST_LISTED = 20


class Circumstances(NamedTuple):
    """What a desk knows of a conversation today, beyond its agent and its stored state."""

    inputs: Mapping[str, Any] = {}
    """Single inputs as JSON, which add to the agent's and need not fit its spec."""
    clocked: Collection[str] = ()
    """The inputs that follow the clock unless given, whatever date was given on an earlier day."""
    newer: Collection[str] = ()
    """The desk's inputs that are newer than anything that the conversation has learnt."""
    others: OtherDeals | None = None
    lapsed: bool = False
    """Whether the agent's standing offer has expired. If accepted, it is withdrawn instead."""
    obstacle: str | None = None
    """Why no conversation can be served, such as a price list that cannot be read."""
    own_strategy: Choice = None
    """The desk's strategy of its owner's making, for the conversations that began with one."""
    own: Collection[str] | None = None
    """On a desk, the names of the `inputs` that are this conversation's alone."""


def party_to(state: ConversationState, base: Agent, today: Circumstances) -> Preparation | Agent:
    """The agent with the conversation's inputs. On terms it is prepared, and counts other deals."""
    _require_fit(state, base, today)
    informed = inputs.informed(state, base)
    _require_ready(agent := informed.towards(state.partner))
    if not agent.has_issues:
        if not agent.spec.section("goal"):
            raise agent.spec.error(
                f"{agent.name} has nothing to negotiate. Add `declare issues:` or `declare goal:`."
            )
        return agent
    preparation = policy.counting(informed, state.partner, today.others)
    if require_evaluable not in (memo := preparation.terms.memo):
        require_evaluable(preparation.terms, hearing(()))  # Such a fault spoils every offer.
        memo[require_evaluable] = True
    return preparation


def _require_fit(state: ConversationState, base: Agent, today: Circumstances) -> None:
    """Refuse a conversation, or other deals, whose stored names the spec would misread."""
    if today.obstacle:
        raise Waiting(today.obstacle)
    types = policy.types_with(base, state.partner)
    if state.on_terms != bool(types["issues"]):
        subject = "terms" if state.on_terms else "goals"
        raise Waiting(f"this conversation is on {subject}, and the spec is not. Close it.")
    for misfit in fitting.misfits(state.types, types):
        raise Waiting(str(misfit))
    if today.own is not None:
        policy.refuse_misread(base, [*today.own, *state.learnt])
    for partner, cause in fitting.miscounts(base, today.others) if today.others else ():
        raise Waiting(f"commitments cannot count `{excerpt(partner)}`: {cause}")


def _require_ready(agent: Agent) -> None:
    """Refuse an agent that lacks an input, or has facts that a stranger could ask about."""
    agent.inputs.require()
    if "public" not in agent.spec.sections:
        words = agent.spec.vocabulary
        listed = concluded([*agent.spec.section("goal"), *words.listed])
        names = (own.name for own in words.known - listed if not own.arity)
        if exposed := sorted(name for name in names if not name.startswith(RESERVED)):
            raise agent.spec.error(
                f"a stranger could ask {agent.name} about {', '.join(exposed[:_MOST_LISTED])}"
                f"{' and more' * bool(exposed[_MOST_LISTED:])}. List what it may speak of under "
                "`declare public:`, which may be empty."
            )


def first_strategy(terms: Terms, name: str | None) -> str | None:
    """The built-in strategy for a new conversation; None for one that the `tactics` compose."""
    tactics = terms.tactics
    if name is None and (tactics.opening or tactics.paces):
        return None
    name = strategy_name((name or tactics.implied or RECIPROCAL).replace("-", "_"))
    if RECIPROCAL in (name, tactics.implied):
        tactics.require_used_by(name)
    if name == RECIPROCAL:
        tactics.haggling.pace(terms.inputs.values)
        named = (i for i in terms.issues.values() if i.declared_name in tactics.haggling.issues)
        for issue in (i for i in named if i.requested or not is_number(i)):
            raise tactics.haggling.sources["haggle"].error(
                f"`{issue.name}` cannot be haggled over. Name a number that is not `requested`."
            )
    return name


def check_choice(strategy: Choice, agent: Agent) -> None:
    """Refuse what is no strategy, before any conversation needs it."""
    if isinstance(strategy, str) and agent.has_issues:
        strategy_named(strategy)
    elif not (isinstance(strategy, str | None) or callable(strategy)):
        raise NegologError("`strategy` is the name of a built-in strategy, or a function.")
