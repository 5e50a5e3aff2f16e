"""What the other party could still say that would rule a deal out."""

from collections import deque
from collections.abc import Set
from dataclasses import replace

from negolog.logic.abduction.mind import Mind
from negolog.terms import Literal, complements

Answers = frozenset[Literal]

MOST_COMBINATIONS = 100
"""After so many sets of answers, each answer that is still under suspicion counts as a threat."""


def threats(mind: Mind, goals: Set[Literal], stated: Set[Literal]) -> Answers:
    """The unheard hypotheses, and denials of them, that rule out a deal alone or with others.

    A support of the deal can only fall to the answers that reach it. So each of those is tried,
    then with those that reach the support which takes its place, and so on.
    """
    mind = replace(mind, barred=frozenset()) if mind.barred else mind  # A doubt rules nothing out.
    if not (first := _suspects(mind, goals, stated)):
        return frozenset()
    waiting = deque(frozenset([answer]) for answer in sorted(first))
    seen, fatal = set(waiting), list[Answers]()

    def suspects(answers: Answers) -> Answers | None:
        return _suspects(mind.believing(answers), goals, stated)

    for _ in range(len(first) + MOST_COMBINATIONS):
        while waiting and any(known <= waiting[0] for known in fatal):
            waiting.popleft()
        if not waiting:
            break
        if (more := suspects(answers := waiting.popleft())) is None:
            for answer in sorted(answers) if len(answers) > 1 else ():
                answers -= {answer} if suspects(answers - {answer}) is None else set()
            fatal.append(answers)
        else:
            wider = [found for answer in sorted(more) if (found := answers | {answer}) not in seen]
            seen.update(wider)
            waiting += wider
    return frozenset().union(*fatal, *waiting)


def _suspects(mind: Mind, goals: Set[Literal], stated: Set[Literal]) -> Answers | None:
    """The unheard answers that reach a support of the deal, or None if it has no support."""
    answers = mind.knowledge.declared.answers - mind.heard - complements(mind.heard)
    if not mind.is_permitted(goals):
        return None
    found = set(mind.read_by_gate(answers))
    for case in mind.cases:
        knowledge = case.knowledge
        wish = case.truth(goals, stated, knowledge.hypotheses.keys()) + case.not_taking(
            knowledge.hypotheses
        )
        abducibles = set(knowledge.abducibles.values())
        if (taken := case.solver.model(wish, abducibles if answers else ())) is None:
            return None
        unsayable = {
            on for m, on in knowledge.hearable.items() if m not in answers and m not in case.facts
        }
        found |= (
            knowledge.influence.harmful(wish, abducibles - taken | unsayable) if answers else set()
        )
    return answers & found
