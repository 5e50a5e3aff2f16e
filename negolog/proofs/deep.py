"""`check --deep`: holes in the data, constraints with no effect, and inputs that allow no deal."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, ClassVar

from negolog.agent import Agent
from negolog.engines.z3.smt import Smt
from negolog.language.formulas import any_of, negated, substituted
from negolog.logic.explanation import Reason
from negolog.policy.breaking import faults_of
from negolog.proofs.deals import OpenDeal
from negolog.proofs.questions import open_deals, plainest, settings
from negolog.proofs.unknowns import with_unknowns
from negolog.proofs.witness import Witness, witness_of
from negolog.spec import Statement
from negolog.worded import Worded


@dataclass(frozen=True)
class Flaw(Worded):
    """A weakness in an agent's rules.

    `kind` is "hole" for a rule that cannot be evaluated for some deal, "never applies" for a
    constraint that no deal breaks, "needless" for one that other constraints imply, and "no deal"
    for `inputs` with which the agent can sign nothing.
    """

    topic: ClassVar[str] = "proofs"

    kind: str
    rule: Reason | None = None
    others: tuple[Reason, ...] = ()
    """For a needless rule, the other rules that between them forbid all that it forbids."""
    witness: Witness | None = None
    """A deal that falls into a hole, or that a needless rule forbids."""
    inputs: dict[str, Any] | None = None


def flaws(agent: Agent) -> list[Flaw]:
    """The flaws in an agent's rules. Of two equivalent rules, only one is reported as needless."""
    views = settings(agent)
    deals = [with_unknowns(partial(OpenDeal, *view), {}, agent.spec.path) for view in views]
    found, dropped = list[Flaw](), set[Statement]()
    constraints = dict.fromkeys(r for deal in deals for r in deal.rules if not r.tree.head)
    for rule in reversed(constraints):
        verdicts = [_redundancy(deal, rule, dropped) for deal in deals if rule in deal.rules]
        if None not in verdicts:
            found.insert(0, max(filter(None, verdicts), key=lambda flaw: flaw.kind == "needless"))
            dropped.add(rule)
    dead = (flaw for deal in open_deals(views[:1]) for flaw in _inputs_without_deal(deal))
    return [*holes(agent), *found, *islice(dead, 1)]


def holes(agent: Agent) -> list[Flaw]:
    """Each hard rule that cannot be evaluated for some deal, with one such deal."""
    found: dict[Statement | None, Flaw] = {}
    for deal in open_deals(settings(agent)):
        guards: dict[Statement | None, list[Any]] = {}
        for fault in faults_of(deal.run):
            guards.setdefault(fault.clause.source.statement, []).append(fault.guard)
        if not guards.keys() - found.keys():
            continue
        with deal.solver(deal.possible(with_holes=True)) as smt:
            for rule in (rule for rule in guards if rule and rule not in found):
                with smt.trial(any_of(guards[rule])):
                    if smt.check():
                        witness = witness_of(deal, plainest(smt, deal)).breaking(deal.agent, [rule])
                        found[rule] = Flaw("hole", witness.reasons[0], witness=witness)
    return sorted(found.values(), key=lambda flaw: flaw.rule.line if flaw.rule else 0)


def _redundancy(deal: OpenDeal, rule: Statement, dropped: set[Statement]) -> Flaw | None:
    """Why a constraint has no effect, or None if some deal is forbidden by it alone."""
    cited = Reason.citing(rule, "rule")
    with deal.solver(deal.possible(), deal.broken(rule)) as smt:
        if not smt.check():
            return Flaw("never applies", cited)
        others = [other for other in deal.rules if other != rule and other not in dropped]
        kept = [negated(deal.broken(other)) for other in others]
        if smt.check(*kept):
            return None
        reasons = tuple(Reason.citing(others[place], "rule") for place in smt.core(kept))
        return Flaw("needless", cited, reasons, witness_of(deal, plainest(smt, deal)))


def _inputs_without_deal(deal: OpenDeal) -> Iterator[Flaw]:
    """Yield a flaw if there are inputs that allow no deal.

    Each round picks inputs, finds a deal for them, and excludes all the inputs for which that same
    deal is legal.
    """
    unknowns = deal.unknowns
    keys = [("input", name) for name, own in deal.inputs.open.items() if own.kind != "approval"]
    others = unknowns.formulas(key for key in (*unknowns.flags, *unknowns.cases) if key not in keys)
    with Smt(deal.agent.limits) as customers, deal.solver(deal.possible(), deal.obeyed()) as deals:
        customers.require(deal.inputs.domain, *unknowns.one_each)
        while customers.check():
            exactly = unknowns.exactly(found := unknowns.values(customers, keys))
            if not deals.check(exactly):
                approvals = {("approval", name): False for name in deal.inputs.open}
                values = deal.inputs.values(approvals | found)
                yield Flaw("no deal", inputs={name: values[name] for _, name in keys})
                return
            region = deal.region(deals)
            served = exactly if region is None else substituted([region], deals.values(others))[0]
            customers.require(negated(served))
