"""Words for proofs, extremes and differences, and for their witnesses."""

from fractions import Fraction
from textwrap import indent

from negolog.policy.issues import value_text
from negolog.proofs import Difference, Flaw, Property, Witness
from negolog.proofs.witness import input_text
from negolog.report.wording import describe, listing, words
from negolog.report.wording.explanation import quoted


def value_words(witness: Witness) -> str:
    """An extreme's value. A fraction with no finite decimal form also gets an approximation."""
    value = witness.value
    return (
        f"{value} (about {float(value):.6g})" if isinstance(value, Fraction) else value_text(value)
    )


def _inputs(inputs: dict[str, object]) -> str:
    return ", ".join(f"{name} = {input_text(value)}" for name, value in inputs.items())


@describe.register
def _witness(witness: Witness) -> str:
    lines = [f"The {witness.subject} is {value_words(witness)}."] if witness.subject else []
    lines.append(f"Deal: {words(witness.offer.having(conditions=()))}")
    if witness.partner:
        lines.append(f"With: {witness.partner}")
    if witness.inputs:
        lines.append(f"Inputs: {_inputs(dict(witness.inputs))}")
    if witness.conditions:
        lines.append(f"The partner claims: {listing(sorted(witness.conditions))}")
    if witness.heard:
        lines.append(f"The owner says: {listing(sorted(witness.heard))}")
    if witness.reasons:
        lines += ["It breaks:", *quoted(witness.reasons)]
    return "\n".join([*lines, f"To see it: {witness.command}"])


@describe.register
def _property(found: Property) -> str:
    if found.witness is not None:
        return (
            f"{found.name} FAILS. The agent would sign this:\n{indent(words(found.witness), '  ')}"
        )
    return (
        f"{found.name} holds" + ", but only because its body can never apply" * found.vacuous + "."
    )


@describe.register
def _difference(found: Difference) -> str:
    if not (found.gained or found.lost):
        return "The two sign exactly the same deals."
    return "\n".join(
        f"{word}. Only the {which} policy would sign this:\n{indent(words(witness), '  ')}"
        if witness
        else f"Nothing is {word.lower()}."
        for word, which, witness in (("Gained", "new", found.gained), ("Lost", "old", found.lost))
    )


@describe.register
def _flaw(flaw: Flaw) -> str:
    if flaw.rule is None:
        return "note: no deal at all is legal" + (
            f" with {_inputs(flaw.inputs)}." if flaw.inputs else "."
        )
    opening = f"{flaw.rule.path}:{flaw.rule.line}: note: this rule"
    if flaw.kind == "hole" and flaw.witness:
        example = indent(words(flaw.witness), "  ")
        return f"{opening} cannot be evaluated for some deals, which are refused:\n{example}"
    if flaw.witness is None:
        return f"{opening} can never apply: {flaw.rule.text}"
    lines = [f"{opening} is needless: {flaw.rule.text}", "All that it forbids is forbidden by:"]
    return "\n".join(
        [*lines, *quoted(flaw.others), "For example:", indent(words(flaw.witness), "  ")]
    )
