"""`check --deep`: constraints that have no effect, and inputs for which no deal is possible."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, ClassVar

from negolog.agent import Agent
from negolog.logic.explanation import Reason
from negolog.proofs.questions import settings
from negolog.proofs.symbolic import SymbolicGate
from negolog.proofs.unknowns import Unknowns, parts
from negolog.proofs.witness import Witness, witness_of
from negolog.spec import Statement
from negolog.worded import Worded


@dataclass(frozen=True)
class Flaw(Worded):
    """A weakness in an agent's rules.

    `kind` is "never applies" for a constraint that no deal breaks, "needless" for one that other
    constraints imply, and "no deal" for `inputs` with which the agent can sign nothing.
    """

    topic: ClassVar[str] = "proofs"

    kind: str
    rule: Reason | None = None
    others: tuple[Reason, ...] = ()
    """For a needless rule, the other rules that between them forbid all that it forbids."""
    witness: Witness | None = None
    """For a needless rule, an offer that it forbids."""
    inputs: dict[str, Any] | None = None


def flaws(agent: Agent) -> list[Flaw]:
    """The flaws in an agent's rules. Of two equivalent rules, only one is reported as needless."""
    views = settings(agent)
    policies = [
        SymbolicGate(facing, Unknowns(agent.limits), on_terms) for facing, on_terms in views
    ]
    possible = [policy.possible() for policy in policies]
    found, dropped = list[Flaw](), set[Statement]()
    constraints = dict.fromkeys(r for policy in policies for r in policy.rules if not r.tree.head)
    for rule in reversed(constraints):
        verdicts = [
            _redundancy(p, within, rule, dropped)
            for p, within in zip(policies, possible, strict=True)
            if rule in p.rules
        ]
        if None not in verdicts:
            found.insert(0, max(filter(None, verdicts), key=lambda flaw: flaw.kind == "needless"))
            dropped.add(rule)
    dead = (flaw for own in parts(agent) for flaw in _inputs_without_deal(*views[0], own))
    return [*found, *islice(dead, 1)]


def _redundancy(
    policy: SymbolicGate, possible: Any, rule: Statement, dropped: set[Statement]
) -> Flaw | None:
    """Why a constraint has no effect, or None if some deal is forbidden by it alone."""
    cited = Reason.citing(rule, "rule")
    with policy.smt.session([possible, policy.broken(rule)], policy.vet) as session:
        if not session.check():
            return Flaw("never applies", cited)
        kept = {
            ("not", policy.broken(r)): r for r in policy.rules if r != rule and r not in dropped
        }
        if session.check(*kept):
            return None
        others = tuple(
            Reason.citing(kept[condition], "rule") for condition in session.core(list(kept))
        )
        return Flaw(
            "needless", cited, others, witness_of(policy, policy.unknowns.plainest(session))
        )


def _inputs_without_deal(agent: Agent, on_terms: bool, unknowns: Unknowns) -> Iterator[Flaw]:
    """Yield a flaw if there are inputs that allow no deal.

    Each round picks inputs, finds a deal for them, and excludes all the inputs for which that same
    deal is legal.
    """
    policy = SymbolicGate(agent, unknowns, on_terms)
    conditions = [policy.possible(), policy.obeyed()]
    keys = [("input", name) for name, own in policy.inputs.open.items() if own.kind != "approval"]
    with (
        unknowns.smt.declarations().session(policy.inputs.domain) as customers,
        policy.smt.session(conditions, policy.vet) as deals,
    ):
        while customers.check():
            if not deals.check(
                exactly := unknowns.exactly(found := unknowns.values(customers, keys))
            ):
                yield Flaw("no deal", inputs=policy.inputs.values(found))
                return
            region = policy.region(deals)
            customers.keep(
                ("not", exactly if region is None else unknowns.fixed(region, deals, keys))
            )
