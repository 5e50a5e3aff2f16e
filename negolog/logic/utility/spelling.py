"""Which issues some rules mention. A `deal` atom that can match nothing is an error.

A mistyped rule would never apply, and so would pass for one that always holds.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from negolog.errors import excerpt, suggestion
from negolog.logic.utility.conditions import unsupplied
from negolog.logic.utility.slots import Slot, symbol
from negolog.logic.utility.syntax import GROUND, VARIABLE, Atom, atoms, comparisons, split, uses
from negolog.spec import Spec, Statement
from negolog.terms import NAME, STRING

_NEAR_DEAL = ("deals", "dael", "dela", "del", "dal", "dea", "deall", "deel", "edal", "ddeal")
_MOST_COMPARED = 10_000
_FORMS = {2: "deal(Issue, Value)", 3: "deal(Partner, Issue, Value)"}


class Mention(NamedTuple):
    """A slot that a `deal` atom can match."""

    slot: Slot
    arguments: list[str]
    cuts: set[int] | None
    """The numbers that the rule compares its value with, or None if it does more."""


class Spelling:
    """The check of an agent's rules against the issues that they can see."""

    def __init__(
        self, slots: Sequence[Slot], partner: str | None, rules: Sequence[Statement], spec: Spec
    ) -> None:
        self.slots, self.partner = slots, partner
        self._written = {w for slot in slots for w in (symbol(slot.issue.name), *slot.symbols)}
        self.constants: dict[str, str] = {}
        self.defined: set[str] = set()
        self.facts: dict[tuple[str, int], dict[str, Statement]] = defaultdict(dict)
        """What facts list, by predicate and place."""
        for rule in rules:
            if match := re.fullmatch(rf"#const\s+({NAME})\s*=\s*(.*?)\s*", rule.content, re.S):
                self.constants[match[1]] = match[2]
        for rule in rules:
            found = list(atoms(rule.text))
            self.defined.update(atom.name for atom in found if atom.derived)
            if all(atom.derived for atom in found):
                for name, place, argument in _places(found):
                    self.facts[name, place].update(dict.fromkeys(self._terms(argument), rule))
        unknown = {predicate for _, predicate, _ in unsupplied(spec)}
        self._misread = {s.issue.name for s in slots if f"{s.issue.name}/1" in unknown}
        """Issues that a rule asks for as predicates, as in `price(P)`."""

    def mentioned(self, rule: Statement, arity: int) -> Iterator[Mention]:
        """The slots that a rule's `deal` atoms, which have so many arguments, can match."""
        found = list(atoms(rule.text))
        for atom in found:
            if atom.name in _NEAR_DEAL and atom.arguments[0] and atom.name not in self.defined:
                raise rule.error(f"nothing defines `{atom.name}`. Did you mean `deal`?", atom.at)
            if atom.name in self._misread and len(atom.arguments[0]) == 1:
                written = f"deal({'Partner, ' * (arity == 3)}{atom.name}, {atom.arguments[0][0]})"
                raise rule.error(
                    f"nothing defines `{atom.name}`. For the issue, write `{written}`.", atom.at
                )
            if atom.name != "deal":
                continue
            if atom.derived or re.search(r"(?<!:)-\s*$", rule.text[: atom.at]):
                raise rule.error(
                    "rules judge a deal, and cannot assert or deny one. To forbid a value, write "
                    "`:- deal(...).`, and to demand it, `:- not deal(...).`",
                    atom.at,
                )
            for arguments in atom.arguments:
                if len(arguments) != arity:
                    raise rule.error(f"in this section, write `{_FORMS[arity]}`.", atom.at)
                place = _Place(rule, atom.at, found)
                cuts = self._cuts(place, arguments[-1])
                for slot in self._matching(place, arguments):
                    yield Mention(slot, arguments, cuts)

    def _cuts(self, place: "_Place", value: str) -> set[int] | None:
        terms = self._terms(value)
        if re.fullmatch(VARIABLE, value):
            chain = rf"([<>]=?\s*){value}(\s*[<>])"
            unchained = re.sub(chain, rf"\1{value}, {value}\2", place.rule.text)
            tests = list(comparisons(unchained, value))
            if uses(unchained, value) != 1 + len(tests):
                return None
            terms = [term for _, written in tests for term in self._terms(written)]
        ends = [end.strip() for term in terms if term != "_" for end in term.split("..")]
        if any(_is_open(end) or end in self.constants for end in ends):
            return None
        return {int(end) for end in ends if _is_number(end)}

    def _matching(self, place: "_Place", arguments: list[str]) -> list[Slot]:
        *partner, issue, value = arguments
        slots = [slot for slot in self.slots if partner or slot.partner is None]
        if partner:
            slots = self._named(place, partner[0], slots, "a partner", self._partner_of)
        slots = self._named(place, issue, slots, "an issue", lambda slot: slot.issue.name)
        names = list(dict.fromkeys(slot.issue.name for slot in slots))
        what = f"a value of `{names[0]}`" if len(names) == 1 else "a value of any issue"
        if re.fullmatch(VARIABLE, value):
            self._check_variable(place, value, [w for slot in slots for w in slot.symbols])
        for sign, term in [
            *(("", term) for term in self._terms(value)),
            *self._tests(place, value),
        ]:
            if sign not in ("", "=", "==", "!="):
                self._check_order(place, value, term, slots, names)
            elif not any(_may_match(slot, term) for slot in slots):
                spans = (s.symbols or [f"{s.numbers[0]}..{s.numbers[-1]}"] for s in slots)
                raise place.error(_unknown(term, what, [w for span in spans for w in span]))
        terms = self._terms(value)
        return [slot for slot in slots if any(_may_match(slot, term) for term in terms)]

    def _named(
        self, place: "_Place", text: str, slots: list[Slot], what: str, name: Callable[[Slot], str]
    ) -> list[Slot]:
        """The slots whose partner or issue an argument can match."""
        known = list(dict.fromkeys(symbol(name(slot)) for slot in slots))
        terms = self._terms(text)
        if re.fullmatch(VARIABLE, text):
            self._check_variable(place, text, known)
        for term in [*terms, *(term for sign, term in self._tests(place, text) if "=" in sign)]:
            if not _is_open(term) and term not in known:
                raise place.error(_unknown(term, what, known))
        if any(map(_is_open, terms)):
            return slots
        return [slot for slot in slots if symbol(name(slot)) in terms]

    def _partner_of(self, slot: Slot) -> str:
        return slot.partner or self.partner or ""

    def _terms(self, argument: str) -> list[str]:
        """The members of an argument that may be a pool, with constants replaced."""
        if argument.startswith("(") and argument.endswith(")"):
            members = split(argument[1:-1], ";")
            if len(members) > 1 or re.fullmatch(GROUND, argument[1:-1].strip()):
                return [term for member in members for term in self._terms(member)]
        for _ in self.constants:  # One may be defined by another.
            if argument not in self.constants:
                break
            argument = self.constants[argument]
        return [re.sub(r"^-\s+", "-", argument)]

    def _tests(self, place: "_Place", variable: str) -> Iterator[tuple[str, str]]:
        """The plain terms with which the rule compares a variable, each with its sign."""
        if re.fullmatch(VARIABLE, variable):
            for sign, written in comparisons(place.rule.text, variable):
                yield from ((sign, term) for term in self._terms(written))

    def _check_order(
        self, place: "_Place", variable: str, term: str, slots: list[Slot], names: list[str]
    ) -> None:
        """Refuse to rank a word against a number, since clingo puts every word above."""
        if not re.fullmatch(GROUND, term):
            return
        written = [w for slot in slots for w in slot.symbols or ["0"]]
        if not any(_is_number(value) == _is_number(term) for value in written):
            kind = "words" if _is_number(term) else "numbers"
            raise place.error(
                f"`{variable}` cannot be ranked against `{excerpt(term)}`, because the values of "
                f"`{names[0]}` are {kind}. Name the values, or give them sizes with facts such as "
                "`size(large, 3).`"
            )

    def _check_variable(self, place: "_Place", variable: str, known: list[str]) -> None:
        """Refuse a name that reads as a variable, and a near miss in the facts that it joins."""
        if uses(place.rule.text, variable) == 1:
            # One letter is the usual name of a variable, whatever else is called so.
            spellings = {w.strip('"').lower(): w for w in known if len(variable) > 1}
            quoted = f'"{variable}"'
            if meant := quoted if quoted in known else spellings.get(variable.lower()):
                raise place.error(
                    f"`{variable}` is a variable, which matches anything. Write `{meant}`, or `_` "
                    "if anything is meant."
                )
        for name, index, argument in _places(place.atoms):
            listed = self.facts.get((name, index), {}) if argument == variable else {}
            unlisted = [written for written in known if written not in listed]
            strays = [t for t in listed if t not in self._written and t not in known]
            if len(strays) * len(unlisted) > _MOST_COMPARED:
                continue  # A catalogue of far more than the deal is about.
            for term in strays:
                if not _is_number(term) and (hint := _nearest(term, unlisted)):
                    raise listed[term].error(
                        f"`{excerpt(term)}` is in no deal, so the rule on line "
                        f"{place.rule.line} can never use this fact.{hint}"
                    )


class _Place(NamedTuple):
    """Where a `deal` atom stands, and the other atoms of its rule."""

    rule: Statement
    at: int
    atoms: list[Atom]

    def error(self, problem: str) -> Exception:
        return self.rule.error(problem, self.at)


def _places(found: list[Atom]) -> Iterator[tuple[str, int, str]]:
    for atom in found:
        for arguments in atom.arguments:
            for place, argument in enumerate(arguments):
                yield atom.name, place, argument


def _is_number(term: str) -> bool:
    return bool(re.fullmatch(r"-?\d{1,10}", term))


def _is_open(term: str) -> bool:
    """Whether only grounding can tell what a term is: a variable, a range or a calculation."""
    return not re.fullmatch(rf"{STRING}|-?\d+|{NAME}\s*(\(.*\))?", term, re.S)


def _may_match(slot: Slot, term: str) -> bool:
    if span := re.fullmatch(r"(-?\d{1,10})\s*\.\.\s*(-?\d{1,10})", term):
        numbers = [int(w) for w in slot.symbols if _is_number(w)] if slot.symbols else None
        low, high = int(span[1]), int(span[2])
        if numbers is None:
            return max(low, slot.numbers[0]) <= min(high, slot.numbers[-1])
        return any(low <= number <= high for number in numbers)
    return _is_open(term) or slot.matches(term)


def _nearest(term: str, known: list[str]) -> str:
    """A suggestion that looks past quotes, which would make short names seem unlike."""
    bare = {written.strip('"'): written for written in known}
    found = suggestion(term.strip('"'), bare).partition("`")[2][:-2]
    return f" Did you mean `{bare[found]}`?" if found in bare else ""


def _unknown(term: str, what: str, known: list[str]) -> str:
    choices = excerpt(", ".join(dict.fromkeys(known)), 200)
    hint = _nearest(term, known) or f" Write one of: {choices}."
    return f"`{excerpt(term)}` is not {what}, so this rule would never work.{hint}"
