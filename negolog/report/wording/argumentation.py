"""Words for the answers of the argumentation reasoner."""

from collections import defaultdict
from collections.abc import Iterator

from negolog.logic.argumentation.disputes import Argument, Dispute
from negolog.report.wording import count, describe, listing
from negolog.report.wording.explanation import quoted


def headline(dispute: Dispute) -> str:
    """Whether the disputed sentence is accepted, and under which semantics, in one sentence."""
    sentence, semantics = dispute.sentence, dispute.semantics
    answer = "Yes" if dispute.accepted else "No"
    derive = "contain" if dispute.abstract else "derive"
    if not dispute.has_extension:
        vacuous = f", so none fails to {derive} {sentence}" * dispute.accepted
        return f"{answer}: there is no {semantics} extension{vacuous}."
    if not dispute.arguments and dispute.abstract:
        return f"No: there is no argument {sentence}."
    if not dispute.arguments:
        return f"No: no argument derives {sentence}, even from all the assumptions."
    if semantics in ("grounded", "ideal"):
        verb = f"{derive}s" if dispute.accepted else f"does not {derive}"
        return f"{answer}: the {semantics} extension {verb} {sentence}."
    if dispute.skeptical and not dispute.accepted:
        which = "the empty set is admissible, and" if semantics == "admissible" else ""
        return f"No: {which or f'some {semantics} extension'} does not {derive} {sentence}."
    some = "every" if dispute.skeptical else "some" if dispute.accepted else "no"
    return f"{answer}: {some} {semantics} extension {derive}s {sentence}."


def claim(argument: Argument) -> str:
    """An argument's claim, with the assumptions that it rests on."""
    if argument.assumptions and not argument.rules:
        return f"the assumption {argument.claim}"
    if not argument.assumptions:
        return f"{argument.claim}, which needs no assumption"
    return f"{argument.claim}, assuming {listing(argument.assumptions)}"


@describe.register
def _dispute(dispute: Dispute) -> str:
    cases = ["Each of them holds one of these arguments:"] if dispute.by_cases else []
    return "\n".join([headline(dispute), *cases, *_arguments(dispute)])


def _arguments(dispute: Dispute) -> Iterator[str]:
    labels = [
        argument.claim if dispute.abstract else f"A{number}"
        for number, argument in enumerate(dispute.arguments, 1)
    ]
    attackers: dict[int, dict[tuple[str, str | None], list[int]]] = defaultdict(dict)
    for attack in dispute.attacks:
        kind = attack.assumption, attack.worse
        attackers[attack.target].setdefault(kind, []).append(attack.attacker)
    for index, argument in enumerate(dispute.arguments):
        opening = f"{labels[index]} ({'in some' if dispute.by_cases else argument.standing})"
        yield opening if dispute.abstract else f"{opening}: {claim(argument)}"
        yield from quoted(argument.rules)
        for (assumption, worse), found in attackers[index].items():
            is_defeat = any(dispute.arguments[other].standing == "accepted" for other in found)
            how = ("defeated by " if is_defeat else "attacked by ") + listing(
                labels[n] for n in found
            )
            if worse is None:
                yield f"  {assumption} is {how}"
            else:
                why = f"it goes against {assumption}, which is preferred to {worse}"
                yield f"  {why}, so it is {how}"
    if not dispute.whole:
        yield f"The dispute goes on beyond these {count(len(dispute.arguments), 'argument')}."
