"""Players that follow a script, for testing the ring and its chair apart from any bargaining."""

from negolog.dialogue import Move, Turn, run
from negolog.protocols.majority import MajorityRules
from negolog.protocols.majority.members import ChairPlayer
from negolog.protocols.majority.ring import CHAIR, thread


class Scripted:
    """`script(name, partner, round, random)` gives the act of each turn after the opening."""

    def __init__(self, name, players, script):
        self.name, self.players, self.script = name, players, script
        self.heard, self.views = [], []

    def hear(self, move):
        self.heard.append(move)

    def speak(self, view):
        self.views.append(view.public)
        partner, round, _ = view.public
        act = self.script(self.name, partner, round, view.random) if round else "cfp"
        if act == "reject":
            return Turn(Move(self.name, tuple(p for p in self.players if p != self.name), act))
        content = {"oppose": None, "accept": {"from": partner}}.get(act, {"from": self.name})
        return Turn(Move(self.name, (partner,), act, content, thread(self.name, partner)))


def seated(names, script):
    return {name: Scripted(name, names, script) for name in names}


def play(names, script, seed=0, players=None, rounds=20, **settings):
    rules = MajorityRules(rounds=rounds, **settings)
    chair = {CHAIR: ChairPlayer()} if rules.chair else {}
    return run(rules, {**(players or seated(names, script)), **chair}, seed=seed)


def by_chance(oppose, accept=0.0, reject=0.0):
    acts, weights = ("oppose", "accept", "reject", "propose"), [oppose, accept, reject]
    return lambda name, partner, round, random: random.choices(acts, [*weights, 1 - sum(weights)])[
        0
    ]
