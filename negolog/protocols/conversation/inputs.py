"""Which value each input has in a conversation: the newest, whether it was given or learnt."""

from collections.abc import Collection, Mapping
from typing import Any

from negolog.agent import Agent
from negolog.errors import NegologError
from negolog.protocols.conversation import policy
from negolog.protocols.conversation.state import ConversationState


def take_given(
    state: ConversationState, agent: Agent, given: Mapping[str, Any], newer: Collection[str] = ()
) -> None:
    """Take today's inputs: the agent's tables, and the single ones in `given`.

    What has changed since it was stored overrides what was learnt. So do the inputs in `newer`.
    """
    types = policy.input_types(agent)
    for name, value in given.items():
        if name in state.learnt and (
            name in newer or state.inputs.get(name, _default(agent, name)) != value
        ):
            del state.learnt[name]
        state.inputs[name] = value
        state.types["inputs"].setdefault(name, types.get(name))
    for name in [name for name in state.learnt if types.get(name) == policy.TABLE]:
        today = policy.input_digest(agent, name)
        has_changed = state.replaced.setdefault(name, today) != today
        if today is not None and (has_changed or name in newer):
            _forget(state, name)


def learn(state: ConversationState, agent: Agent, inputs: Mapping[str, object]) -> None:
    """Check some values and let them override the agent's. None drops an input the spec lacks."""
    types = policy.input_types(agent)
    for name in inputs:
        if types.get(name) == policy.APPROVAL:
            raise NegologError(f"`{name}` is given for one offer at a time, with `approve`.")
    lost = state.types["inputs"].keys() - types.keys()
    for name in (dropped := {name for name in lost & inputs.keys() if inputs[name] is None}):
        _forget(state, name)
    values = {name: value for name, value in inputs.items() if name not in dropped}
    tables = {n: rows for n, rows in state.learnt.items() if types.get(n) == policy.TABLE}
    checked = policy.with_tables_only(agent).with_inputs(**tables | values)
    for name, value in policy.given_inputs(checked, values).items():
        state.learnt[name], state.types["inputs"][name] = value, types[name]
        if types[name] == policy.TABLE:
            state.replaced[name] = policy.input_digest(agent, name)


def informed(state: ConversationState, agent: Agent) -> Agent:
    """The agent with the conversation's inputs. One that no longer fits is an error."""
    own = policy.given_inputs(agent)
    inputs = state.inputs | state.learnt
    return policy.with_inputs(agent, {n: v for n, v in inputs.items() if own.get(n) != v})


def _default(agent: Agent, name: str) -> Any:
    """What an input is if the agent has not been given it, as a desk's agent never has."""
    return None if name in agent.given else policy.input_values(agent).get(name)


def _forget(state: ConversationState, name: str) -> None:
    for stored in (state.inputs, state.learnt, state.replaced, state.types["inputs"]):
        stored.pop(name, None)
