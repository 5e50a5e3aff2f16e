"""A sixth protocol: a mediator puts a single text to the vote, until all the parties are for it."""

from pathlib import Path

import negolog
from negolog import Move, NegologError, Outcome, Turn


class SingleText(negolog.Rules):
    """The mediator proposes, and each party votes to it alone. A state is (names, ballots)."""

    protocol = "single-text"

    def start(self, names):
        if len(names) < 3:
            raise NegologError("a mediator needs at least two parties.")
        return tuple(names), []

    def speakers(self, state):
        names, moves = state
        return [names[len(moves) % len(names)]]

    def objection(self, state, move):
        (mediator, *parties), (speaker,) = state[0], self.speakers(state)
        due = (("propose",), tuple(parties)) if speaker == mediator else (VOTES, (mediator,))
        fits = move.act in due[0] and (move.recipients, move.thread) == (due[1], "main")
        return None if fits and move.sender == speaker else f"{speaker} must {'/'.join(due[0])}."

    def after(self, state, move):
        return state[0], [*state[1], move.act]

    def outcome(self, state):
        names, acts = state
        if acts[-len(names) :] == ["propose"] + ["accept"] * (len(names) - 1):
            return Outcome("agreed", f"all voted for text {len(acts) // len(names)}")
        return None

    def at_rest(self, state):
        names, acts = state
        return None if len(acts) % len(names) else Outcome("no deal", "no text is left")

    def decode(self, act, content):
        if not (isinstance(content, dict) if act == "propose" else content is None):
            raise NegologError("a text maps issues to values, and a vote has no content.")
        return content


VOTES = ("accept", "reject")


class Mediator:
    """It tries some texts in turn."""

    def __init__(self, texts, parties):
        self.texts, self.parties = list(texts), tuple(parties)

    def hear(self, move):
        del self.texts[: move.act == "propose"]

    def speak(self, view):
        return Turn(
            Move("mediator", self.parties, "propose", self.texts[0]) if self.texts else None
        )


class Voter:
    """It votes for whatever its agent's rules allow."""

    def __init__(self, agent):
        self.agent, self.text = agent, None

    def hear(self, move):
        self.text = move.content

    def speak(self, view):
        vote = "accept" if self.agent.acceptable(self.text) else "reject"
        return Turn(Move(self.agent.name, ("mediator",), vote))


def say(move):
    terms = ", ".join(f"{issue} = {value}" for issue, value in (move.content or {}).items())
    return f"Who is for {terms}?" if move.act == "propose" else f"I {move.act} it."


def mediate(agents, **options):
    voters = {name: Voter(agent) for name, agent in negolog.by_name(agents).items()}
    texts = ({"rent": rent} for rent in range(700, 1001, 100))
    return negolog.run(SingleText(), {"mediator": Mediator(texts, voters), **voters}, **options)


negolog.register_protocol(SingleText, say)

if __name__ == "__main__":
    print(mediate(negolog.load_agents(Path(__file__).with_name("parties.lp"))))
