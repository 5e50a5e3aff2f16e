"""The interface to Z3, for searches over numbers.

Z3 is given SMT-LIB text with generated names only, so no text of a user's reaches it. A ground
program is translated by Clark's completion, which lets a cycle of rules support itself. So clingo
checks each model of a program that may have such a cycle.
"""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from math import prod
from typing import Any

import z3

from negolog.engines.clingo.named import NamedSolver
from negolog.engines.clingo.program import TRUE, GroundRule, Program
from negolog.engines.clock import processor_time
from negolog.errors import LimitError
from negolog.limits import Limits
from negolog.terms.exact import Number, number_of

Expression = Any
"""A bool, a number, a variable's name, or a tuple of an SMT-LIB operator and its operands."""

_SEED_MILLISECONDS = 200
_MOST_PLANES = 60
_QUADRANTS = (">=", ">=", ">="), ("<=", "<=", ">="), (">=", "<=", "<="), ("<=", ">=", "<=")
_ENDLESS = 10**40
_threads = threading.local()


def all_of(members: Iterable[Expression]) -> Expression:
    """A conjunction."""
    return "and", True, *members


def any_of(members: Iterable[Expression]) -> Expression:
    """A disjunction."""
    return "or", False, *members


def sum_of(members: Iterable[Expression]) -> Expression:
    """A sum."""
    return "+", 0, *members


def substituted(expression: Expression, values: Mapping[str, Expression]) -> Expression:
    """An expression with values in place of some variables."""
    if isinstance(expression, tuple):
        return expression[0], *(substituted(operand, values) for operand in expression[1:])
    return values.get(expression, expression) if isinstance(expression, str) else expression


def relevant_atoms(solver: NamedSolver, model: Sequence[str], given: Sequence[str]) -> list[str]:
    """The `given` atoms on whose values a model depends.

    The model remains a model however the other `given` atoms are set.
    """
    program = solver.program
    atoms = range(TRUE, program.last_atom + 1)
    true = solver.numbered.model(program.literals(model), atoms) or set()
    names = {program[name]: name for name in given if name in program.atoms}
    needed = set[int]()
    for rule in sorted(program.rules, key=lambda rule: len(rule.body)):
        false = [abs(on) for on in rule.body if (abs(on) in true or abs(on) == TRUE) != (on > 0)]
        if rule.weights is not None or not false:
            needed.update(map(abs, rule.body), () if rule.choice and not rule.body else rule.head)
        elif all(atom in names and atom not in needed for atom in false):
            needed.add(false[0])
    return [name for atom, name in names.items() if atom in needed]


class Smt:
    """An SMT problem: declarations of variables, and assertions about them."""

    def __init__(self, limits: Limits) -> None:
        self.limits, self.is_linear = limits, True
        self.lines: list[str] = []
        self._basic: list[str] = []
        self._shared: dict[str, str] = {}
        self._wholes: set[str] = set()
        self.products: dict[tuple[Expression, Expression], str] = {}
        self.solvers: list[NamedSolver] = []

    def boolean(self) -> str:
        """A new Boolean variable."""
        return self._declared("Bool")

    def integer(self) -> str:
        """A new integer variable."""
        self._wholes.add(name := self._declared("Int"))
        return name

    def product(self, *operands: Expression) -> Expression:
        """A product. That of two integer variables is a new variable, which `Session` checks."""
        factors = list(_factors(("*", *operands)))
        unknown = [factor for factor in factors if isinstance(factor, str | tuple)]
        if len(unknown) != 2 or not self._wholes.issuperset(unknown):
            return "*", *operands
        if (pair := (min(unknown), max(unknown))) not in self.products:
            self.products[pair], self.is_linear = self.integer(), False
        return "*", prod(f for f in factors if f not in unknown), self.products[pair]

    def real(self) -> str:
        """A new real variable."""
        return self._declared("Real")

    def one_of(self, count: int) -> list[Expression]:
        """`count` Boolean variables, exactly one of which holds."""
        if count == 1:
            return [True]
        members = [self.boolean() for _ in range(count)]
        self.require(all_of([any_of(members), ("(_ at-most 1)", False, *members)]))
        self._basic.append(self.lines[-1])
        return list(members)

    def named(self, number: Expression) -> str:
        """A short name for a number, so that its text is not repeated."""
        return self._defined("Real", f"(+ 0.0 {self.text(number)})")

    def shared(self, condition: Expression) -> str:
        """A short name for a condition. Conditions that are written alike have the same one."""
        return self._defined("Bool", self.text(condition))

    def require(self, condition: Expression) -> None:
        """Keep only the models that meet a condition."""
        self.lines.append(f"(assert {self.text(condition)})")

    def include(self, solver: NamedSolver) -> int:
        """Add a copy of a ground program, whose externals are free, and give its number."""
        copy, program = len(self.solvers), solver.program
        self.solvers.append(solver)
        atoms = range(TRUE + 1, program.last_atom + 1)
        self.lines += [f"(declare-const a{copy}_{atom} Bool)" for atom in atoms]
        supports: dict[int, list[Expression]] = defaultdict(list)
        for rule in program.rules:
            body = _body(rule, [_literal(copy, on) for on in rule.body])
            if not rule.choice:
                self.require(("=>", body, any_of(_literal(copy, atom) for atom in rule.head)))
            for atom in rule.head:
                others = () if rule.choice else (_literal(copy, -a) for a in rule.head if a != atom)
                supports[atom].append(all_of([body, *others]))
        for atom in (atom for atom in atoms if atom not in program.externals):
            self.require(("=>", _literal(copy, atom), any_of(supports[atom])))
        return copy

    def atom(self, copy: int, name: str) -> Expression:
        """Whether an atom holds in a copy."""
        return _literal(copy, self.solvers[copy].program[name])

    @contextmanager
    def session(
        self, conditions: Iterable[Expression], vet: Callable[["Session"], bool] | None = None
    ) -> Iterator["Session"]:
        """Open a `Session` under further conditions, with one `solving_seconds` for all its checks.

        A model counts only if `vet` returns True for it. Before returning False, `vet` must
        `require` something that rules the model out.
        """
        idle = vars(_threads).setdefault("contexts", [])
        session = Session(self, idle.pop() if idle else z3.Context(), vet)
        session.send("(push)")
        session.keep(all_of(conditions))
        yield session
        session.send("(pop)")
        idle.append(session.context)  # After an exception, its state is unknown.

    def declarations(self) -> "Smt":
        """A copy with the same variables, and with only those conditions that `one_of` made."""
        copy = Smt(self.limits)
        copy.lines = list(self._basic)
        return copy

    def text(self, expression: Expression) -> str:
        """An expression in SMT-LIB."""
        if isinstance(expression, tuple):
            if expression[0] == "*" and sum(map(_is_variable, expression[1:])) > 1:
                self.is_linear = False
            return f"({' '.join(map(self.text, expression))})"
        if isinstance(expression, str | bool):
            return expression if isinstance(expression, str) else str(expression).lower()
        top, bottom = expression.as_integer_ratio()
        digits = str(abs(top)) if bottom == 1 else f"(/ {abs(top)}.0 {bottom}.0)"
        return f"(- {digits})" if top < 0 else digits

    def _defined(self, sort: str, text: str) -> str:
        if text not in self._shared:
            self._shared[text] = f"n{len(self.lines)}"
            self.lines.append(f"(define-fun {self._shared[text]} () {sort} {text})")
        return self._shared[text]

    def _declared(self, sort: str) -> str:
        name = f"v{len(self.lines)}"
        self.lines.append(f"(declare-const {name} {sort})")
        self._basic.append(self.lines[-1])
        return name


class Circuit:
    """A program with one answer set, as a Boolean circuit over its input atoms.

    What two programs have in common becomes one expression, so Z3 need not prove it equal.
    """

    def __init__(self, smt: Smt, program: Program, given: Callable[[str], Expression]) -> None:
        """`given` maps an input atom to its expression, and a derived atom to None."""
        self.smt, self.program, self.given = smt, program, given
        self._names = {number: name for name, number in program.atoms.items()}
        self._made: dict[int, Expression] = {TRUE: True}
        self._rules: dict[int | None, list[GroundRule]] = defaultdict(list)
        for rule in (rule for rule in program.rules if not rule.choice):
            self._rules[rule.head[0] if rule.head else None].append(rule)

    def atom(self, name: str) -> Expression:
        """Whether an atom holds."""
        return self._literal(self.program[name])

    def consistent(self) -> Expression:
        """Whether no constraint applies."""
        return "not", self._derived(None)

    def _literal(self, on: int) -> Expression:
        waiting = [abs(on)]  # A stack of its own, since a chain of rules can be long.
        while waiting:
            if (atom := waiting.pop()) in self._made:
                continue
            own = self.given(self._names[atom]) if atom in self._names else None
            bodies = (rule.body for rule in self._rules[atom]) if own is None else ()
            if needed := [abs(n) for body in bodies for n in body if abs(n) not in self._made]:
                waiting += [atom, *reversed(needed)]
            else:
                self._made[atom] = self.smt.shared(self._derived(atom) if own is None else own)
        made = self._made[abs(on)]
        return made if on > 0 else ("not", made)

    def _derived(self, atom: int | None) -> Expression:
        bodies = (_body(rule, [*map(self._literal, rule.body)]) for rule in self._rules[atom])
        return any_of(sorted(map(self.smt.text, bodies)))


class Session:
    """A series of incremental checks. `value` reads the last model, or finds one if need be."""

    def __init__(self, smt: Smt, context: Any, vet: Callable[["Session"], bool] | None) -> None:
        self.smt, self.context, self._vet = smt, context, vet
        self._sent = 0
        self._deadline = processor_time() + smt.limits.solving_seconds
        self._tried, self._planes, self._has_model = 0, 0, False
        on_main = threading.current_thread() is threading.main_thread()
        self.send(f"(set-option :ctrl_c {smt.text(on_main)})")

    def send(self, commands: str) -> str:
        """Send SMT-LIB commands to Z3, and return its output."""
        return str(z3.Z3_eval_smtlib2_string(self.context.ref(), commands))

    def keep(self, condition: Expression) -> None:
        """Require a condition for the rest of the session."""
        self._catch_up()
        self.send(f"(assert {self.smt.text(condition)})")
        self._has_model = False

    @contextmanager
    def trial(self) -> Iterator[None]:
        """A scope: the conditions that `keep` adds within the block are dropped after it."""
        sent = self._catch_up()
        self.send("(push)")
        self._has_model = False
        yield
        self.send("(pop)")
        self._sent, self._has_model = sent, False

    def _catch_up(self) -> int:
        if self._sent < len(self.smt.lines):
            self.send("".join(self.smt.lines[self._sent :]))
            self._sent, self._has_model = len(self.smt.lines), False
        return self._sent

    def check(self, *conditions: Expression) -> bool:
        """Whether some model meets these conditions too."""
        while self._check(conditions):
            if self._multiplies(conditions) and (self._vet is None or self._vet(self)):
                return True
        return False

    def _multiplies(self, conditions: Sequence[Expression]) -> bool:
        """Whether there is a model near this one in which each product variable is correct.

        If not, tangent planes rule this one out. Z3's own method for products is complete but can
        stall on easy cases, so it comes last.
        """
        points = [
            (p, x, y, self.value(x), self.value(y)) for (x, y), p in self.smt.products.items()
        ]
        if all(self.value(p) == a * b for p, _, _, a, b in points):
            return True
        for p, x, y, a, b in points:
            plane = "-", ("+", ("*", a, y), ("*", b, x)), a * b
            for first, second, side in _QUADRANTS:
                self.smt.require(("=>", ("and", (first, x, a), (second, y, b)), (side, p, plane)))
        self._planes += 1
        if self._planes % _MOST_PLANES == 0:
            self.keep(all_of(("=", p, ("*", x, y)) for p, x, y, _, _ in points))
        return any(
            self._check([*conditions, *pinned])
            for pinned in (
                [("=", y, b) for _, _, y, _, b in points],
                [("=", x, a) for _, x, _, a, _ in points],
            )
        )

    def _check(self, conditions: Sequence[Expression]) -> bool:
        self._catch_up()
        self._tried += 1
        name, limits = f"t{self._tried}", self.smt.limits
        self.send(
            f"(declare-const {name} Bool)(assert (=> {name} {self.smt.text(all_of(conditions))}))"
        )
        while (left := self._deadline - processor_time()) > 0:
            allowed = int(min(left * 1000 + 1, 2**31))
            answer = self.send(
                f"(set-option :timeout {allowed})(check-sat-assuming ({name}))"
            ).strip()
            if answer != "unknown":
                self._has_model = answer == "sat"
                return self._has_model
            reason = self.send("(get-info :reason-unknown)")
            if "keyboard" in reason:
                raise KeyboardInterrupt
            if "timeout" not in reason and "canceled" not in reason:
                raise LimitError(
                    "the arithmetic of these rules is more than the solver can decide."
                )
        raise LimitError(
            f"the search took over {limits.solving_seconds:g} seconds, so its answer is unknown. "
            + limits.way_out("solving_seconds")
        )

    def value(self, expression: Expression) -> Any:
        """The value of an expression in the current model. An irrational number is rounded."""
        if isinstance(expression, bool):
            return expression
        if not self._has_model:
            self.check()
        text = self.send(f"(eval {self.smt.text(expression)} :completion true)").strip()
        if text in ("true", "false"):
            return text == "true"
        if "root-obj" in text:
            self.send("(set-option :pp.decimal true)(set-option :pp.decimal_precision 20)")
            text = self.send(f"(eval {self.smt.text(expression)})(set-option :pp.decimal false)")
        top, *bottom = (Fraction(word) for word in text.translate(_BLANKS).split())
        return number_of((-top if "-" in text else top) / (bottom[0] if bottom else 1))

    def maximum(self, objective: Expression, ceiling: Number | None, precision: Number) -> Number:
        """The greatest value of an objective, to within `precision`. There has to be a model.

        Z3's own optimiser can stop short on products without saying so, and only gives a start.
        """
        best, stride = self.value(objective), Fraction(1, 16)
        if self.smt.is_linear and not self._vet and (ceiling is None or ceiling - best > precision):
            self.send(
                f"(push)(set-option :timeout {_SEED_MILLISECONDS})"
                f"(maximize {self.smt.text(objective)})"
            )
            self._has_model = self.send("(check-sat)").strip() == "sat"
            if self._has_model:
                best = max(best, self.value(objective))
            self.send("(pop)")
            self._has_model = False
        turn = 0
        try:
            while ceiling is None or ceiling - best > precision:
                if turn % 3 == 0:  # Often there is nothing better at all.
                    wanted = best + precision
                elif ceiling is None:
                    wanted = best + (stride := max(stride * 4, abs(Fraction(best)) / 2))
                    if stride > _ENDLESS:
                        raise LimitError("this value has no bound. Give the inputs ranges.")
                else:
                    wanted = _short((best + ceiling) / Fraction(2), (ceiling - best) / Fraction(4))
                turn += 1
                if self.check((">=", objective, wanted)):
                    best = self.value(objective)
                else:
                    ceiling = wanted
        except LimitError as error:
            error.bounds = best, ceiling
            raise
        return number_of(best)

    def core(self, suspects: Sequence[Expression]) -> list[Expression]:
        """A minimal unsatisfiable subset of some conditions; empty if they are satisfiable."""
        needed = [] if self.check(*suspects) else list(suspects)
        for suspect in list(needed):
            if not self.check(*(rest := [other for other in needed if other != suspect])):
                needed = rest
        return needed

    def refutes(self, copy: int) -> bool:
        """Whether the model is not an answer set of an included program. If so, it is ruled out."""
        solver = self.smt.solvers[copy]
        atoms = range(TRUE + 1, solver.program.last_atom + 1)
        held = [atom if self.value(_literal(copy, atom)) else -atom for atom in atoms]
        with solver.lock:
            core = solver.numbered.minimal_core([], held)
        if core is not None:
            self.smt.require(any_of(_literal(copy, -on) for on in core))
        return core is not None


_BLANKS = str.maketrans(dict.fromkeys("()/-?", " "))


def _literal(copy: int, on: int) -> Expression:
    if abs(on) == TRUE:
        return on > 0
    return f"a{copy}_{on}" if on > 0 else ("not", f"a{copy}_{-on}")


def _body(rule: GroundRule, members: Sequence[Expression]) -> Expression:
    if rule.weights is None:
        return all_of(members)
    weighted = zip(members, rule.weights, strict=True)
    return ">=", sum_of(("ite", on, weight, 0) for on, weight in weighted), rule.bound


def _factors(expression: Expression) -> Iterator[Expression]:
    if isinstance(expression, tuple) and expression[0] == "*":
        yield from (factor for operand in expression[1:] for factor in _factors(operand))
    else:
        yield expression


def _is_variable(expression: Expression) -> bool:
    if isinstance(expression, tuple):
        return any(map(_is_variable, expression[1:]))
    return isinstance(expression, str)


def _short(number: Fraction, within: Fraction) -> Fraction:
    """A binary fraction near a number, so that repeated halving keeps its digits few."""
    scale = 2 ** int(1 / within).bit_length()
    return Fraction(round(number * scale), scale)
