"""What a strategy is told when it must move, and what it may reply."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from negolog.dialogue import Outcome
from negolog.logic.utility import Offer, Terms
from negolog.protocols.bargaining.preparation import Preparation

Reply = Offer | str
"""An offer to propose, or "accept", "reject", "critique", "acknowledge" or "quit"."""


class Situation(NamedTuple):
    """One turn, as one party sees it. It holds nothing that is private to another."""

    name: str
    preparation: Preparation
    terms: Terms
    heard: frozenset[str]
    offer: Offer | None
    """The offer to answer. There is none if it opens, or if its own was turned down."""
    acts: tuple[str, ...]
    """What the protocol allows. If "propose" is not among them, an offer counts as "reject"."""
    time: float
    turns_left: int
    pressed: float
    """The share of the gap to its limits that a chair's warning calls for; usually 0."""
    made: Sequence[Offer]
    received: Sequence[tuple[str, Offer]]
    """The others' offers, each with its sender."""
    critique: Mapping[str, int]
    """The rank that the latest critique by another gave each issue. 1 matters most."""
    random: Random
    memory: dict[Any, Any]
    """The strategy's own, for the length of the dialogue or until it is restructured."""
    allows: Callable[[Offer], bool]
    """Whether it may make or accept an offer."""
    nearest: Callable[[Offer], Offer | None]
    """The closest offer that it may make, if one is found."""
    objection: Callable[[Reply], str | None]
    """Why a reply would be refused, if it would."""
    parties: tuple[str, ...]
    """Everyone in the order of their turns. It is empty where a protocol fixes no order."""
    at_end: Callable[[Callable[[Outcome], None]], None]
    """Has a function called with the outcome, when `bargain` ends."""


Strategy = Callable[[Situation], Reply]
"""A strategy keeps its state in `memory`, so that one can serve many dialogues."""
