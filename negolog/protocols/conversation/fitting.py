"""Whether what was stored still fits the spec, and the owner's word on what was renamed.

A stored input or issue that the spec has lost, or has with another type, is a *misfit*. It is never
dropped or given a default: whatever depends on it waits.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from negolog.agent import Agent
from negolog.errors import NegologError, excerpt, suggestion
from negolog.lines import flattened
from negolog.logic.proposal import Proposal
from negolog.protocols.conversation import policy
from negolog.protocols.conversation.policy import OtherDeals, Share, Types
from negolog.protocols.conversation.state import ConversationState

Renamed = Mapping[str, str | None]
"""For each old name: the new one, the same one if only its type changed, or None if it is gone."""


class Misfit(NamedTuple):
    """A stored name under "inputs" or "issues", with its type then and, if it has one, now."""

    section: str
    name: str
    then: str | None
    now: str | None

    def __str__(self) -> str:
        name, what = self.name, f"the stored {self.section.removesuffix('s')} `{self.name}`"
        if self.now is None:
            return (
                f"the spec no longer has {what}. Say what became of it: `--renamed {name}=NEW` or "
                f'`--dropped {name}`, which in Python is {{"{name}": "NEW"}} or {{"{name}": None}}.'
            )
        return (
            f"{what} had the type {self.then}, and now has {self.now}. If its values mean the "
            f'same, say so: `--renamed {name}={name}`, which in Python is {{"{name}": "{name}"}}.'
        )


def misfits(stored: Types, today: Types) -> list[Misfit]:
    """The stored inputs and issues that the spec has lost, or has with another type."""
    return [
        Misfit(section, name, then, today[section].get(name))
        for section, types in stored.items()
        for name, then in types.items()
        if name not in today[section] or then not in (None, today[section][name])
    ]


def miscounts(agent: Agent, others: OtherDeals) -> Iterator[tuple[str, str]]:
    """Each partner whose deal or hold the commitments would count wrongly, with the cause."""
    general = _Counting(agent, "")
    for partner, share in {**others.held, **others.agreed}.items():
        counting = _Counting(agent, partner) if partner in agent.spec.partners else general
        if cause := counting.misfit(share.types) or counting.miscount(share):
            yield partner, cause


class _Counting:
    """What today's commitments read of a deal with one partner."""

    def __init__(self, agent: Agent, partner: str) -> None:
        self.counted, self.today = policy.counted_names(agent), policy.types_with(agent, partner)
        self.issues = policy.issues_with(agent, partner)
        names = {name for types in self.today.values() for name in types}
        self.read = names if self.counted is None else names & self.counted
        self.singles = {n for n, of in self.today["inputs"].items() if of not in policy.NOT_SINGLE}
        self._fitting: Types | None = None
        """The types that were last found to fit. Most deals have the same."""

    def misfit(self, stored: Types) -> str | None:
        """Why a deal's stored names would be misread, or None."""
        if stored == self._fitting:
            return None
        for misfit in misfits(stored, self.today):
            # A lost name matters if it may be what the commitments now call something else.
            unknown = self.read & (self.today[misfit.section].keys() - stored[misfit.section])
            may_be_read = misfit.now is None and (unknown or self.counted is None)
            if misfit.name in self.read or may_be_read:
                return str(misfit)
        self._fitting = stored
        return None

    def miscount(self, share: Share) -> str | None:
        """Why a deal's values cannot be counted, or None."""
        for name in sorted(self.read):
            if name in self.issues and name in share.terms:
                values = flattened({name: share.terms[name]}).values()
                if not all(policy.can_express(self.issues[name], value) for value in values):
                    return (
                        f"`{name}` is `{excerpt(str(share.terms[name]))}` there, which its type no "
                        "longer has. Give the issue its old type again."
                    )
            elif self.counted is not None and name in self.singles - share.inputs.keys():
                return f"it has no value for the input `{name}`. Give it one with `learn`."
        return None


def check_renamed(agent: Agent, renamed: Renamed) -> None:
    """Refuse an owner's word that the spec contradicts."""
    if not isinstance(renamed, Mapping):
        raise NegologError('say what was renamed with a dict, such as {"old": "new"}.')
    views = (policy.types_with(agent, partner) for partner in ("", *agent.spec.partners))
    known = {name for view in views for types in view.values() for name in types}
    for old, new in renamed.items():
        if new is not None and new not in known:
            hint = suggestion(str(new), known)
            raise NegologError(f"`{excerpt(str(new))}` is no input or issue of the spec.{hint}")
        if old != new and old in known:
            raise NegologError(f"the spec still has `{old}`, so it was not renamed or dropped.")
        if new is not None and list(renamed.values()).count(new) > 1:
            raise NegologError(f"two names cannot both have become `{new}`. Keep one.")


def renamed_keys(values: Mapping[str, Any], renamed: Renamed) -> dict[str, Any]:
    """Values under their new names, without those that are gone. An old name's value wins.

    >>> renamed_keys({"a": 1, "b": 2, "c": 3}, {"a": "b", "c": None})
    {'b': 1}
    """
    taken = {renamed[name] for name in values if name in renamed}
    kept = (name for name in values if name in renamed or name not in taken)
    return {new: values[name] for name in kept if (new := renamed.get(name, name)) is not None}


def renamed_types(stored: Types, renamed: Renamed, today: Types) -> Types:
    """Types under their new names. Those that the owner has vouched for take today's type."""
    found = {}
    for section, types in stored.items():
        found[section] = own = renamed_keys(types, renamed)
        vouched = {renamed[name] for name in types if name in renamed}
        own |= {name: now for name, now in today[section].items() if name in vouched}
    return found


def rename_share(share: Share, renamed: Renamed, today: Types) -> Share:
    """What commitments see of a deal, under today's names."""
    terms, inputs = renamed_keys(share.terms, renamed), renamed_keys(share.inputs, renamed)
    return Share(terms, inputs, renamed_types(share.types, renamed, today))


def rename_state(state: ConversationState, renamed: Renamed, today: Types) -> None:
    """Give a conversation today's names.

    An issue that is gone stays in the offers that had it, so that none of them can be signed.
    """
    state.types = renamed_types(state.types, renamed, today)
    state.inputs = renamed_keys(state.inputs, renamed)
    already = {name: state.learnt[name] for name in state.learnt if name not in renamed}
    state.learnt = renamed_keys(state.learnt, renamed) | already
    state.replaced = renamed_keys(state.replaced, renamed)
    issues = {old: new for old, new in renamed.items() if new is not None}

    def rename(offer: Any) -> Any:
        if isinstance(offer, Proposal):
            return offer.having(terms=rename(offer.terms))
        return offer and renamed_keys(offer, issues)

    state.moves = [replace(move, content=rename(move.content)) for move in state.moves]
