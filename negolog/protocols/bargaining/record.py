"""The offers of a bargain so far, indexed once for all strategies."""

from collections.abc import Sequence

from negolog.offers import Offer, Value
from negolog.protocols.bilateral import Situation

Key = frozenset[tuple[str, Value]]
"""An offer's items, by which equal offers are told."""

_TRIES = 4


class Record:
    """What one party has offered and received. `record_of` keeps it up to date."""

    def __init__(self) -> None:
        self.made: set[Key] = set()
        """The different offers that the party has made."""
        self.received: list[Offer] = []
        """The different offers that it has received, in order."""
        self.by_sender: dict[str, list[Offer]] = {}
        """Every offer of each partner, in order."""
        self.news: list[tuple[str, Offer]] = []
        """Each received offer that nobody had sent before or was its sender's first."""
        self._keys_received: set[Key] = set()
        self._count_made = self._count_received = 0

    def has_made(self, offer: Offer) -> bool:
        """Whether the party has made this offer before."""
        return frozenset(offer.items()) in self.made

    def catch_up(self, made: Sequence[Offer], received: Sequence[tuple[str, Offer]]) -> None:
        """Take in the offers that have been added to the two lists since the last call."""
        for offer in made[self._count_made :]:
            self.made.add(frozenset(offer.items()))
        for sender, offer in received[self._count_received :]:
            is_new = (key := frozenset(offer.items())) not in self._keys_received
            if is_new:
                self._keys_received.add(key)
                self.received.append(offer)
            if is_new or sender not in self.by_sender:
                self.news.append((sender, offer))
            self.by_sender.setdefault(sender, []).append(offer)
        self._count_made, self._count_received = len(made), len(received)


def record_of(situation: Situation) -> Record:
    """The record of a party's bargain, up to this turn."""
    seat = situation.seat
    record: Record | None = seat.scratch.get(Record)
    if record is None:
        record = seat.scratch[Record] = Record()
    record.catch_up(seat.sent, seat.exchanged)
    return record


def variation(
    situation: Situation,
    record: Record,
    aim: Offer,
    demand: float,
    changes: Sequence[tuple[str, Value]],
) -> Offer:
    """The `aim` or, if that was made before, a random new legal offer that meets the demand.

    Trying new offers helps where the opponent model is wrong. Each try makes one of the `changes`,
    to the aim at first and then to an earlier offer. If none will do, the aim is repeated.
    """
    if not record.has_made(aim):
        return aim
    draw, made, score = situation.random.random, situation.made, situation.terms.score
    for attempt in range(_TRIES):
        name, value = changes[int(draw() * len(changes))]
        start = made[int(draw() * len(made))] if attempt else aim
        if start.get(name) == value:
            continue
        trial = {**start, name: value}
        if not record.has_made(trial) and score(trial) >= demand and situation.allows(trial):
            return trial
    return aim
