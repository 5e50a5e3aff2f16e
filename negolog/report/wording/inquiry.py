"""Words for inquiries: values, moves, beliefs and where they came from."""

from collections.abc import Iterable

from negolog.dialogue import Dialogue, Move, Outcome
from negolog.jsonable import Json
from negolog.logic.evidence import FALSE, INCONSISTENT, TRUE, UNKNOWN, Sentence, Theory, Value
from negolog.protocols.inquiry import CognitiveState, Derivation, Inference, InquiryOutcome, Review
from negolog.report.wording import count, describe, listing, words

_EXTREMES = {TRUE: "true", FALSE: "false", UNKNOWN: "unknown", INCONSISTENT: "both true and false"}


def value_words(value: Value) -> str:
    """A truth value of the bilattice in words.

    >>> value_words(Value(0.5, 0)), value_words(Value(0.5, 1))
    ('maybe true (0.5~0)', 'both, leaning to false (0.5~1)')
    """
    if value in _EXTREMES:
        return _EXTREMES[value]
    if value.support == value.against:
        return f"both, evenly ({value})"
    side = "true" if value.support > value.against else "false"
    return f"both, leaning to {side} ({value})" if all(value) else f"maybe {side} ({value})"


def say(move: Move, dialogue: Dialogue) -> str:
    """What a move says, without its sender."""
    return _said(move)


def doubt_words(note: Json) -> str:
    """The inquiry into a doubted claim and its result, from the note that `Doubter.weigh` gave."""
    claim, admitted, inquiry = note["doubt"], note["admitted"], note["inquiry"]
    found = _claim(Sentence(note["evidence"]["atom"], Value(*note["evidence"]["value"])))
    questions = (m for m in inquiry["moves"] if m["sender"] == inquiry["viewer"])
    asked = dict.fromkeys(m["recipients"][0] for m in questions if m["act"] == "question")
    if admitted is None:
        result = "I admit neither the claim nor its denial"
    else:
        result = "I admit the claim" if admitted == claim else f"I admit its denial, {admitted}"
    return f"I doubted {claim} and asked {listing(asked or ['nobody'])}: {found}. {result}."


def _claim(sentence: Sentence) -> str:
    return f"{sentence.atom} is {value_words(sentence.value)}"


def _said(move: Move) -> str:
    if move.act == "question":
        return f"Is {move.content.atom} {value_words(move.content.value)}?"
    return "I cannot say that " * (move.act == "ignorance") + f"{_claim(move.content)}."


@describe.register
def _outcome(outcome: InquiryOutcome) -> str:
    lines = [words(Outcome(outcome.status, outcome.detail))]
    believes = "believes" if outcome.status == "finished" else "so far believes"
    for name, beliefs in outcome.beliefs.items():
        lines.append(f"{name} {believes}" + (":" if beliefs else " nothing."))
        lines += (f"  {_claim(Sentence(*belief))}" for belief in beliefs.items())
    return "\n\n".join(["\n".join(lines), *map(_derivation, outcome.derivations)])


@describe.register
def _derivation(derivation: Derivation) -> str:
    if not derivation.steps:
        return f"{derivation.agent} has no evidence on {derivation.belief.atom}."
    heading = f"{derivation.agent} believes that {_claim(derivation.belief)}, because:"
    nodes = derivation.justification.nodes() if derivation.justification else ()
    glosses = {node.about: f" ({node.phrase})" for node in nodes if node.phrase}
    steps = (f"  {_step(step, glosses.get(step, ''))}" for step in derivation.steps)
    return "\n".join([heading, *steps])


def _step(step: Inference, gloss: str) -> str:
    if step.reason is None:
        assert step.move is not None
        return f"{step.informant} told {step.agent} {step.sentence}{gloss} in move {step.move + 1}"
    verb = "concluded" if step.reason.role == "rule" else "knew"
    return f"{step.agent} {verb} {step.sentence}{gloss} from {words(step.reason)}"


@describe.register
def _review(review: Review) -> str:
    width = len(str(len(review.moves)))
    lines = [
        f"{number:>{width}}. {move.sender} to {move.recipients[0]}: {_said(move)} [{role}]"
        for number, (move, role) in enumerate(zip(review.moves, review.roles, strict=False), 1)
    ]
    if review.objection is None:
        return "\n".join([*lines, f"No illegal move in {count(len(review.moves), 'move')}."])
    index, reason = review.objection
    return "\n".join([*lines, f"Move {index + 1} is illegal: {reason}"])


@describe.register
def _state(state: CognitiveState) -> str:
    x = state.agent
    constructs = {f"beliefs, B({x})": state.beliefs, f"desires, D({x})": state.desires}
    for y, known in state.manifested.items():
        manifested = {
            f"shared with {y}, M({x})B({y})": known.beliefs,
            f"asked by {y}, M({x})D({y})": known.desires,
            f"unknown to {y}, M({x})I({y})": known.ignorance,
            f"asked of {y}, M({x})M({y})D({x})": known.own_desires,
            f"declared unknown to {y}, M({x})M({y})I({x})": known.own_ignorance,
        }
        constructs |= {label: theory for label, theory in manifested.items() if theory.statements}
    return "\n".join([f"The cognitive state of {x}:", *_constructs(constructs.items())])


def _constructs(constructs: Iterable[tuple[str, Theory]]) -> Iterable[str]:
    for label, theory in constructs:
        yield f"  {label}: {', '.join(map(str, theory.statements)) or 'none'}"
