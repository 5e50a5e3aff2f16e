"""Two encodings of a `Remainder` for clingo, and the methods that take turns on them.

Both give the extensions under the admissible, complete and stable semantics. Under the preferred
and semi-stable ones they give candidates: admissible sets, among which is every complete extension.

`defined` grounds the definitions in `asp/aba.lp`. `compiled` writes equivalent ground rules
itself, which is quicker. For each rule `h <- b1, ..., bn`, and each assumption a with contraries
c1, ..., cm:

    all         supported(h) :- supported(b1), ..., supported(bn).
    stable      supported(a) :- not supported(c1), ..., not supported(cm).
    the others  unanswered(h) :- unanswered(b1), ..., unanswered(bn).
                unanswered(a) :- not supported(c1), ..., not supported(cm).
                :- supported(s), not unanswered(s).
    complete    supported(a) :- not unanswered(c1), ..., not unanswered(cm).
    admissible  { supported(a) } :- not unanswered(c1), ..., not unanswered(cm).

The candidates of `compiled` are as for "complete", but `unanswered` may be any superset that is
closed under the rules, so the solver has no foundedness to check there. One set may then have many
models.
"""

from collections.abc import Iterable, Iterator
from functools import cache, partial

from negolog.engines.clingo.builder import Builder
from negolog.engines.clingo.portfolio import Method
from negolog.engines.clingo.program import Program
from negolog.limits import Limits
from negolog.logic.argumentation.remainder import Remainder
from negolog.logic.argumentation.system import BUILT

_EXACT = ["--configuration=trendy", "--sign-def=pos"]
"""Trying an atom as true settles more than trying it as false."""
_PREFER_LARGE = ["--heuristic=Domain,98", "--sign-def=pos"]
"""Follow the program's `#heuristic` lines. A long memory of conflicts suits random frameworks."""
_PREFER_SMALL = ["--heuristic=Vsids,92", "--sign-def=neg"]
"""A small set may defend a query where no large one is found."""


def methods(
    remainder: Remainder, semantics: str, asked: Iterable[str], limits: Limits
) -> list[Method]:
    """The methods. Each names `supported(s)` for `asked`, and `range(a)` if semi-stable.

    The first is the quickest as a rule, and the others are there for when it goes astray. The last
    is the definitions under clingo's own settings. It joins late, since grounding them costs more
    than most searches.
    """
    options = _PREFER_LARGE if semantics in ("preferred", "semi-stable") else _EXACT
    program = cache(partial(compiled, remainder, semantics, asked))
    grounding_time = 0.2 + 1e-4 * len(remainder.heads)
    other_options = () if semantics == "stable" else _PREFER_SMALL
    return [
        Method(program, options),
        Method(program, other_options, wait=0.1 + 2e-5 * len(remainder.heads), share=1 / 3),
        Method(partial(defined, remainder, semantics, limits), (), 5 * grounding_time, share=1 / 3),
    ]


def compiled(remainder: Remainder, semantics: str, asked: Iterable[str]) -> Program:
    """The ground rules at the top of this file."""
    sentences, heads, bodies = remainder.numbers, remainder.heads, remainder.bodies
    assumptions, contraries = list(remainder.contraries), list(remainder.contraries.values())
    builder = Builder()
    supported = builder.predicate(sentences, remainder.certain)
    names = {remainder.atom("supported", name): (supported, name) for name in asked}
    builder.rules(supported, heads, supported, bodies)
    if semantics == "stable":
        builder.rules(supported, assumptions, ~supported, contraries)
        return builder.program(names)

    unanswered = builder.predicate(sentences, remainder.certain)
    builder.rules(unanswered, assumptions, ~supported, contraries)
    hold_defended = builder.choices if semantics == "admissible" else builder.rules
    hold_defended(supported, assumptions, ~unanswered, contraries)
    builder.clauses(unanswered, sentences, supported, list(zip(sentences)))
    if semantics in ("admissible", "complete"):
        builder.rules(unanswered, heads, unanswered, bodies)
        return builder.program(names)

    derived = dict.fromkeys(heads)
    builder.choices(unanswered, derived, unanswered, [()] * len(derived))
    builder.clauses(unanswered, heads, unanswered, bodies)
    builder.heuristics(supported, sentences, 1)  # So the first model is often a maximal one.
    builder.heuristics(unanswered, sentences, -1)
    if semantics == "semi-stable":
        in_range, themselves = builder.predicate(assumptions), list(zip(assumptions))
        builder.rules(in_range, assumptions, supported, themselves)
        builder.rules(in_range, assumptions, ~unanswered, themselves)
        builder.heuristics(in_range, assumptions, 1)
        names |= {remainder.atom("range", name): (in_range, name) for name in assumptions}
    return builder.program(names)


def defined(remainder: Remainder, semantics: str, limits: Limits) -> Program:
    """`asp/aba.lp`, grounded on the remainder."""
    from negolog.engines.clingo.copies import without_copies
    from negolog.engines.clingo.grounding import encoding, ground

    constant = f"#const semantics = {semantics.replace('-', '_')}. [override]"
    text = [encoding("aba.lp"), constant, "#show supported/1. #show range/1.", *_facts(remainder)]
    return without_copies(ground([], "\n".join(text), path=BUILT, limits=limits))


def _facts(remainder: Remainder) -> Iterator[str]:
    """The remainder as input for `asp/aba.lp`. `true` stands for every certain sentence."""
    numbers = remainder.numbers
    yield "head(true,true)."
    for assumption, contraries in remainder.contraries.items():
        yield f"assumption({numbers[assumption]})."
        for contrary in contraries:
            yield f"contrary({numbers[assumption]},{numbers.get(contrary, 'true')})."
    for rule, (head, body) in enumerate(zip(remainder.heads, remainder.bodies, strict=True)):
        yield f"head({rule},{numbers[head]})."
        yield from (f"body({rule},{numbers[premise]})." for premise in body if premise in numbers)
