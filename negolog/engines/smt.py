"""Z3, for searches over numbers. It is given SMT-LIB text that has no word of any user's in it.

A ground program enters by its completion, which lets a cycle of rules support itself. So clingo
checks each model of a program that may have one.
"""

import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

import z3

from negolog.engines.clock import processor_time
from negolog.engines.named import NamedSolver
from negolog.engines.program import TRUE
from negolog.errors import LimitError
from negolog.limits import Limits
from negolog.terms.exact import Number, number_of

Expression = Any
"""A truth value, a number, the name of a variable, or a tuple of an SMT-LIB operator and
operands.
"""

_SEED_MILLISECONDS = 200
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


class Smt:
    """Variables, and what is required of them."""

    def __init__(self, limits: Limits) -> None:
        self.limits, self.is_linear = limits, True
        self.lines: list[str] = []
        self.solvers: list[NamedSolver] = []

    def boolean(self) -> str:
        """A new truth value."""
        return self._declared("Bool")

    def integer(self) -> str:
        """A new whole number."""
        return self._declared("Int")

    def real(self) -> str:
        """A new real number."""
        return self._declared("Real")

    def one_of(self, count: int) -> list[Expression]:
        """So many truth values, exactly one of which holds."""
        if count == 1:
            return [True]
        members = [self.boolean() for _ in range(count)]
        self.require(all_of([any_of(members), ("(_ at-most 1)", False, *members)]))
        return list(members)

    def named(self, number: Expression) -> str:
        """A short name for a number, so that its text is not repeated."""
        name = f"n{len(self.lines)}"
        self.lines.append(f"(define-fun {name} () Real (+ 0.0 {self.text(number)}))")
        return name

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
            members = [_literal(copy, on) for on in rule.body]
            body = all_of(members)
            if rule.weights is not None:
                weighted = zip(members, rule.weights, strict=True)
                body = ">=", sum_of(("ite", on, weight, 0) for on, weight in weighted), rule.bound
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
    def session(self, conditions: Iterable[Expression]) -> Iterator["Session"]:
        """Questions under further conditions, all within one `solving_seconds`."""
        idle = vars(_threads).setdefault("contexts", [])
        session = Session(self, idle.pop() if idle else z3.Context())
        session.send("(push)" + "".join(self.lines))
        session.keep(all_of(conditions))
        yield session
        session.send("(pop)")
        idle.append(session.context)  # After an exception, its state is unknown.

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

    def _declared(self, sort: str) -> str:
        name = f"v{len(self.lines)}"
        self.lines.append(f"(declare-const {name} {sort})")
        return name


class Session:
    """A run of questions. A value is of the model that the last `check` found, or else of any."""

    def __init__(self, smt: Smt, context: Any) -> None:
        self.smt, self.context = smt, context
        self._deadline = processor_time() + smt.limits.solving_seconds
        self._tried, self._has_model = 0, False
        on_main = threading.current_thread() is threading.main_thread()
        self.send(f"(set-option :ctrl_c {smt.text(on_main)})")

    def send(self, commands: str) -> str:
        """What Z3 says to some commands."""
        return str(z3.Z3_eval_smtlib2_string(self.context.ref(), commands))

    def keep(self, condition: Expression) -> None:
        """Require a condition for the rest of the session."""
        self.send(f"(assert {self.smt.text(condition)})")
        self._has_model = False

    def check(self, *conditions: Expression) -> bool:
        """Whether some model meets these conditions too."""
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
        """A truth value or a number. An irrational one is rounded."""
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
        best, stride = self.value(objective), Fraction(1)
        if self.smt.is_linear and (ceiling is None or ceiling - best > precision):
            self.send(
                f"(push)(set-option :timeout {_SEED_MILLISECONDS})(maximize "
                f"{self.smt.text(objective)})"
            )
            self._has_model = self.send("(check-sat)").strip() == "sat"
            if self._has_model:
                best = max(best, self.value(objective))
            self.send("(pop)")
            self._has_model = False
        turn = 0
        try:
            while ceiling is None or ceiling - best > precision:
                if turn % 8 == 0:  # Often there is nothing better at all.
                    wanted = best + precision
                elif ceiling is None:
                    wanted = best + (stride := stride * 16)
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
        """Suspects that no model meets together, none of which can be left out; or none."""
        needed = [] if self.check(*suspects) else list(suspects)
        for suspect in list(needed):
            if not self.check(*(rest := [other for other in needed if other != suspect])):
                needed = rest
        return needed

    def refutes(self, copy: int) -> bool:
        """Whether the model is no answer set of a copy. It is then ruled out for good."""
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


def _is_variable(expression: Expression) -> bool:
    if isinstance(expression, tuple):
        return any(map(_is_variable, expression[1:]))
    return isinstance(expression, str)


def _short(number: Fraction, within: Fraction) -> Fraction:
    """A binary fraction near a number, so that repeated halving keeps its digits few."""
    scale = 2 ** int(1 / within).bit_length()
    return Fraction(round(number * scale), scale)
