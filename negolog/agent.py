"""The immutable `Agent`, and the functions that load one from a spec.

An agent does no reasoning itself. It delegates to one part of `logic/` for each group of sections
in its spec. Each part is imported and built on first use, so a command pays only for what it uses.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, Any

from negolog.engines.caching import cached_property
from negolog.engines.clingo.grounding import start_grounder
from negolog.engines.collector import collector_paused
from negolog.errors import NegologError, SpecError, raise_all, suggestion
from negolog.files import PathLike
from negolog.hooks import hook
from negolog.language import literals, unquoted
from negolog.limits import DEFAULT_LIMITS, Limits
from negolog.lines import nested
from negolog.logic.schemata import check_conditions, instantiated, schemata_of
from negolog.spec import SECTIONS, Spec, Statement, read_specs, split_specs
from negolog.spec.editing import edited
from negolog.spec.forms import LINE, Schema
from negolog.spec.outline import Outline
from negolog.spec.syntax import Rule, uses
from negolog.worded import Listing

if TYPE_CHECKING:
    from negolog.inputs import Inputs
    from negolog.logic.abduction import BeliefSet, Knowledge, Proposal, Supports
    from negolog.logic.argumentation import Framework
    from negolog.logic.argumentation.system import System
    from negolog.logic.evidence import Evidence
    from negolog.logic.explanation import Explanation, Verdict
    from negolog.logic.membership import Membership
    from negolog.logic.resources import Resources
    from negolog.offers import Issue, Profile, Terms
    from negolog.offers.claims import OfferJudge
    from negolog.plans import Planning
    from negolog.policy.facts import Facts
    from negolog.policy.gate import Gate
    from negolog.policy.goals import GoalsGate

Literals = str | Iterable[str]
Offer = Mapping[str, Any]

_CHECKED_FOR_MISTAKES = (*SECTIONS["knowledge"], *SECTIONS["hard_rules"], "issues", "inputs")
_CHECKED_FOR_QUOTES = (*_CHECKED_FOR_MISTAKES, "quote")


if TYPE_CHECKING:
    _part = cached_property
else:

    class _part(cached_property):
        """A part that is built once or, if the agent reads the clock, once a day."""

        def __get__(self, agent, owner=None):
            if agent is None or (dated := agent._as_of_today()) is agent:
                return super().__get__(agent, owner)
            return getattr(dated, self.attrname)


@dataclass(frozen=True, eq=False, repr=False)
class Agent:
    """A negotiating agent, as `load_agent` and `parse_agent` return it.

    `classify` and `explain` judge an offer, and `conversation` negotiates with an outside partner.
    No query or dialogue changes an agent: `with_inputs`, `with_rules` and `updated` return copies.

    An offer is a `Proposal`, or a mapping from issue to value. Where a method takes `heard` and
    `said`, they are the literals that the agent has heard and has itself stated so far.
    """

    spec: Spec
    limits: Limits = DEFAULT_LIMITS
    profile: Profile | None = None
    """Issues and utilities from a scenario file, which stand in for an `issues` section."""
    given: Mapping[str, Any] = field(default_factory=dict)
    """The inputs given so far, checked and converted to their declared types."""
    _general: Agent | None = field(default=None, init=False)
    """The agent that this one was copied from, if the two can share one `knowledge`."""
    _towards: dict[tuple[str, ...], Agent] = field(default_factory=dict, init=False)
    _day: date | None = field(default=None, init=False)
    """The date that stands for `today`, in the copy that holds an agent's parts for that day."""

    @property
    def name(self) -> str:
        """The name under which the agent takes part in dialogues."""
        return self.spec.name

    def __repr__(self) -> str:
        return f"<Agent {self.name} from {self.spec.path}>"

    def _repr_html_(self) -> Any:
        return hook("html")(self)

    def __reduce__(self) -> tuple[Any, ...]:
        """Solvers cannot be pickled, so another process builds its own."""
        return Agent, (self.spec, self.limits, self.profile, self.given)

    # The agent's parts, one for each group of sections.

    @_part
    def inputs(self) -> Inputs:
        """The inputs that the spec declares, with the values given so far."""
        from negolog.inputs import Inputs

        return Inputs(self.spec, self.given, day=self._day)

    def _as_of_today(self) -> Agent:
        if self._day or "inputs" not in self.spec.sections:
            return self
        if self.spec.vocabulary.clock_inputs <= self.given.keys():
            return self
        from negolog.inputs.inputs import today

        dated: Agent | None = vars(self).get("_dated")
        if dated is None or dated._day != today():
            dated = vars(self)["_dated"] = replace(self)
            vars(dated).update(_day=today(), _general=self._general)
        return dated

    @property
    def _known_inputs(self) -> list[str]:
        return self.spec.vocabulary.known_inputs

    def _input_facts(self, rules: list[Statement]) -> list[Statement]:
        """The inputs that some rules read, each as a fact on the line that declares it."""
        declared = self.spec.vocabulary.inputs
        if declared and (
            read := declared.keys() & {a.name for s in rules for a, _ in uses(s.tree)}
        ):
            self.inputs.require()
            return [declared[f.name].meaning(Rule((f,))) for f in self.inputs.facts(read)]
        return []

    @cached_property
    def _schemata(self) -> list[Statement]:
        return schemata_of(self.spec)

    @cached_property
    def shaping_inputs(self) -> set[str]:
        """The inputs that decide the lines, weights, goals, hypotheses, lies and bs."""
        read = Outline(self._schemata).used
        if self.has_issues and (declared := self.declared_profile.declared.values()):
            read |= {LINE, *(own.names["weight"] for own in declared if "weight" in own.names)}
        return self.spec.vocabulary.inputs_behind(read) if read else read

    @_part
    def ground_spec(self) -> Spec:
        """The spec, with each schema replaced by its instances. That may need the inputs."""
        if not self._schemata:
            return self.spec
        facts = self._input_facts([*self.spec.vocabulary.knowledge, *self._schemata])
        return instantiated(self.spec, facts, self.limits)

    @_part
    def knowledge(self) -> Knowledge:
        """The agent's abductive program, with its goals and the lies and bs that it may state."""
        from negolog.logic.abduction import read_knowledge

        if self._general is not None:
            return self._general.knowledge
        facts = []
        if names := self._known_inputs:
            self.inputs.require()
            facts = self.inputs.facts(names)
        if self.goals_need_inputs:
            raise_all(self._misspelt_deals())
        return read_knowledge(self.ground_spec, self.limits, self._negotiates, facts)

    @property
    def facts(self) -> Facts:
        """The source of the facts that hard rules see: beliefs, and what was heard."""
        return self.own_gate.facts

    @_part
    def own_gate(self) -> Gate:
        """The gate for deals on the agent's issues or, if it has none, on goals alone."""
        return self.gate(self.unbounded_profile if self.has_issues else None)

    def gate(self, profile: Profile | None) -> Gate:
        """The gate for deals with the terms of a profile or, for None, on goals alone."""
        from negolog.policy.gate import gate_of

        knowledge = partial(getattr, self, "knowledge")
        return gate_of(self.spec, profile, self.inputs, self.limits, knowledge)

    @_part
    def goal_gate(self) -> GoalsGate | None:
        """The gate for a deal without terms, or None if no hard rule applies to such a deal."""
        if not (self.spec.rules.rules or self.spec.rules.commitments):
            return None
        from negolog.policy.goals import GoalsGate

        gate = self.gate(None)
        return GoalsGate(gate) if gate.rulebook.can_forbid else None

    @_part
    def resources(self) -> Resources:
        """The resources that the agent holds and needs, for `reallocate`."""
        from negolog.logic.resources import read_resources

        return read_resources(self.spec)

    @_part
    def evidence(self) -> Evidence:
        """The agent's multi-valued theory, what it wants to know and what it doubts."""
        from negolog.logic.evidence import read_evidence

        return read_evidence(self.ground_spec, self.limits)

    @_part
    def framework(self) -> Framework:
        """The agent's `arguments`, as a framework in which its inputs are facts."""
        from negolog.logic.argumentation.framework import framework_of

        return framework_of(self.arguments(), self.limits)

    def arguments(
        self, heard: Iterable[str] = (), assumed: Iterable[str] = (), stated: bool = True
    ) -> System:
        """The statements of `framework`, given another party's sentences: see `read_arguments`."""
        from negolog.logic.argumentation.clauses import read_arguments

        words = self.spec.vocabulary
        inputs = self._input_facts(words.arguments) if words.inputs else []
        return read_arguments(self.spec, inputs, self.limits, heard, assumed, stated)

    @_part
    def planning(self) -> Planning:
        """The agent's plans, and the intentions of others that conflict with them."""
        from negolog.plans import read_planning

        return read_planning(self.spec, self.limits)

    @_part
    def terms(self) -> Terms:
        """The issues that the agent bargains over, with its utilities and hard rules."""
        from negolog.offers.terms import terms_of

        self.inputs.require()
        if not (self.declared_profile.issues or self.declared_profile.declared):
            raise self.spec.error(
                f"`{self.name}` has no issues to bargain over. Add `declare issues:`, with lines "
                "such as `price : real 80..120, up, limit 90.`",
                missing="",
            )
        terms = terms_of(self.spec, self.own_gate)
        return self.planning.fitted(terms) if self.spec.section("aims") else terms

    @_part
    def membership(self) -> Membership:
        """When the agent opposes a partner in `convene`, and how it answers a warning."""
        from negolog.logic.membership import read_membership

        return read_membership(self.spec)

    @property
    def has_issues(self) -> bool:
        """Whether the agent has issues to bargain over."""
        return bool(self.profile or self.spec.section("issues"))

    @property
    def _negotiates(self) -> bool:
        return bool(self.profile or self.spec.everywhere("goal", "issues"))

    def validated(self) -> Agent:
        """Return this agent, after building every part so that any `SpecError` is raised early."""
        checks = {"wording": _CHECKED_FOR_MISTAKES, **SECTIONS, "words": _CHECKED_FOR_QUOTES}
        for part, sections in checks.items():
            for agent in self._variants(sections):
                agent._check(part)
        return self

    def _variants(self, sections: Collection[str]) -> Iterable[Agent]:
        """The agent towards each partner who has any of some sections; or itself, if it has any."""
        amended = self.spec.partners.items()
        if partners := [name for name, own in amended if not own.keys().isdisjoint(sections)]:
            return map(self.towards, partners)
        return [self] if self.profile or not self.spec.sections.keys().isdisjoint(sections) else []

    def _check(self, part: str) -> None:
        if part == "wording":
            self._check_mistakes()
        elif part == "words":
            self._check_quote()
        elif "inputs" in self.spec.sections and self.inputs.lacking:
            self._try_without_inputs(part)
        elif part == "hard_rules":
            self._try_hard_rules()
        elif part == "terms":
            _ = self.terms.profile
        elif self.spec.declares(part):
            getattr(self, part)

    def _check_quote(self) -> None:
        """Refuse words for what the spec lacks, and any that would show a partner a secret."""
        if self.spec.section("quote") or any("{" in s.text for s in self.spec.section("reasons")):
            from negolog.quotes.checks import faulty_quote

            raise_all(faulty_quote(self.spec))

    def _check_mistakes(self) -> None:
        """Refuse rules that a mistake, such as a misspelt name, keeps from ever applying."""
        from negolog.spec.mistakes import mistakes

        spec = self.spec
        if spec.declares("knowledge"):
            start_grounder()
        words, has_issues = spec.vocabulary, bool(self.profile or spec.everywhere("issues"))
        if spec.everywhere("inputs"):
            from negolog.inputs.checks import faulty_inputs

            raise_all(faulty_inputs(spec))
        if self._negotiates and (words.knowledge or words.hard or spec.declares("hard_rules")):
            problems = list(mistakes(words, has_issues))
            if not self.goals_need_inputs:
                faulty = {error.line for error in problems}
                problems += self._misspelt_deals(besides=faulty)
            raise_all(problems)

    @property
    def goals_need_inputs(self) -> bool:
        """Whether the goals may vary with the inputs. `knowledge` then checks rules on them."""
        return bool(self._known_inputs) and self._has_goal_schemata

    @property
    def _has_goal_schemata(self) -> bool:
        return any(isinstance(goal.tree, Schema) for goal in self.spec.section("goal"))

    @property
    def spec_with_goals(self) -> Spec:
        """A spec that lists every goal, to check rules against. That may need the inputs."""
        return self.ground_spec if self._has_goal_schemata else self.spec

    def _misspelt_deals(self, besides: Set[int | None] = frozenset()) -> list[SpecError]:
        """The type errors, `besides` those on lines that have a more specific error already."""
        words = self.spec.vocabulary
        if not (words.hard or words.properties or words.known_inputs):
            return []
        from negolog.policy.checking import faulty_rules
        from negolog.policy.spelling import misspelt_deals

        spec = self.spec_with_goals
        found = list(misspelt_deals(spec, self.profile))
        faulty = {*besides, *(error.line for error in found)}
        return found + [e for e in faulty_rules(spec, self.profile) if e.line not in faulty]

    def _try_without_inputs(self, part: str) -> None:
        """Check as much of a part as can be built while some inputs are missing."""
        if part in ("terms", "hard_rules"):
            self.own_gate.rulebook.stages()
        elif part in ("knowledge", "evidence") and self._known_inputs and self._schemata:
            check_conditions(self.spec)
        elif part == "framework":
            from negolog.logic.argumentation.clauses import read_arguments

            read_arguments(self.spec, (), self.limits)
        elif part != "knowledge" or not self._known_inputs:
            getattr(self, part)

    def _try_hard_rules(self) -> None:
        """Evaluate the hard rules with nothing heard, to find their errors."""
        from negolog.offers import verdicts
        from negolog.policy import breaking

        if self.has_issues or (self.spec.section("rules") and not self._negotiates):
            verdicts.require_evaluable(self.terms, frozenset(), lookups=False)
        else:
            breaking.require_evaluable(self.own_gate, frozenset(), lookups=False)

    # Copies.

    def updated(self, section: str, *, add: Literals = (), remove: Literals = ()) -> Agent:
        """A copy with statements added to and removed from a section. Final dots are optional."""
        return replace(self, spec=edited(self.spec, section, add, remove, self.limits)).validated()

    def with_inputs(self, /, **inputs: object) -> Agent:
        """A copy with values for some of the inputs that the spec declares.

        Each value is checked against its declared type. Give a table as the path of a CSV or JSON
        file, a list of dicts or a DataFrame.
        """
        return self.having_inputs(self.inputs.adding(inputs, self.limits).given)

    def having_inputs(self, checked: Mapping[str, Any]) -> Agent:
        """Like `with_inputs`, for values that are already checked, such as an agent's `given`."""
        copy = replace(self, given={**self.given, **checked})
        if not (self._known_inputs or self.spec.partners):
            object.__setattr__(copy, "_general", self._general or self)
        return copy

    def with_rules(self, rules: str) -> Agent:
        """A copy with more hard rules over `deal(Issue, Value)`."""
        return self.updated("rules", add=rules)

    def renamed(self, name: str) -> Agent:
        """A copy under another name, so that a spec can play against itself."""
        return replace(self, spec=replace(self.spec, name=name))

    def towards(self, *partners: str) -> Agent:
        """The agent as it deals with these partners: with its `declare ... for NAME:` sections."""
        spec = self.spec
        if partners not in self._towards and (spec.partners or spec.section("commitments")):
            from negolog.policy.spelling import check_addressed

            check_addressed(spec, partners)
        own = [spec.partners[name] for name in partners if name in spec.partners]
        if not own and (partners == (spec.partner,) or not spec.section("commitments")):
            return self
        if partners not in self._towards:
            facing = replace(self, spec=spec.towards(*partners))
            reasoned = (*SECTIONS["knowledge"], "arguments", "evidence")
            if all(sections.keys().isdisjoint(reasoned) for sections in own):
                object.__setattr__(facing, "_general", self)
            self._towards[partners] = facing
        return self._towards[partners]

    def committed_to(self, partners: Iterable[str]) -> Agent:
        """A copy for a group, in which the commitments for any of these partners always apply."""
        if not self.spec.elsewhere("commitments"):
            return self
        return replace(self, spec=self.spec.committed_to(partners))

    def supports(self, heard: Literals = (), said: Literals = ()) -> Supports:
        """The belief sets that fit the literals heard and said, with the gate for their goals."""
        supports = self.knowledge.supports(heard, said)
        if supports.heard and (self.goal_gate or self.spec.vocabulary.announced):
            from negolog.policy.told import refuse_ignored

            refuse_ignored(supports.heard, self.spec, self.knowledge)
        return supports if self.goal_gate is None else replace(supports, gate=self.goal_gate)

    # Judging a proposal, or an offer that maps issues to values.

    def classify(
        self, offer: Proposal | Offer, *, heard: Literals = (), said: Literals = ()
    ) -> Verdict:
        """Judge an offer as "acceptable", "negotiable" or "rejectable", the verdict's `kind`.

        `heard` and `said` are the literals that the agent has heard and stated before this offer.
        """
        if isinstance(offer, Mapping):
            return self.terms.classify(offer, heard)
        if getattr(offer, "terms", None):
            return self._with_doubts_on_terms(self._judge(heard, said), offer)
        self.inputs.require()
        supports = self.supports(heard, said)
        return self._with_doubts(supports.classify(offer), supports, offer)

    def acceptable(self, offer: Proposal | Offer, **memory: Literals) -> bool:
        """Whether the agent can accept an offer as it stands. Keywords are as for `classify`."""
        return self.classify(offer, **memory).kind == "acceptable"

    def negotiable(self, offer: Proposal | Offer, **memory: Literals) -> bool:
        """Whether an offer is not acceptable, but a change or a claim would make a deal."""
        return self.classify(offer, **memory).kind == "negotiable"

    def rejectable(self, offer: Proposal | Offer, **memory: Literals) -> bool:
        """Whether an offer is neither acceptable nor negotiable."""
        return self.classify(offer, **memory).kind == "rejectable"

    def explain(
        self, offer: Proposal | Offer, *, heard: Literals = (), said: Literals = ()
    ) -> Explanation:
        """An offer's verdict, the spec's statements behind it, and the nearest acceptable offer."""
        if isinstance(offer, Mapping):
            return self.terms.explain(offer, heard)
        if getattr(offer, "terms", None):
            judge = self._judge(heard, said)
            whole = judge.explain(offer)
            return replace(whole, verdict=self._with_doubts_on_terms(judge, offer, whole.verdict))
        from negolog.logic.abduction.explaining import explain

        self.inputs.require()
        why = explain(supports := self.supports(heard, said), offer)
        return replace(why, verdict=self._with_doubts(why.verdict, supports, offer))

    def _judge(self, heard: Literals, said: Literals) -> OfferJudge:
        from negolog.offers.claims import OfferJudge
        from negolog.policy.facts import hearing

        return OfferJudge(self.terms, hearing(heard), said=literals(said))

    def _with_doubts_on_terms(
        self, judge: OfferJudge, offer: Proposal, verdict: Verdict | None = None
    ) -> Verdict:
        """The verdict on an offer with terms, with the doubted conditions that it rests on."""
        verdict = judge.classify(offer) if verdict is None else verdict
        if "doubt" not in self.spec.sections:
            return verdict
        doubted = frozenset(filter(self.evidence.doubt_on, offer.conditions))
        rests = (
            doubted
            and judge.classify(offer.having(conditions=offer.conditions - doubted)) != verdict
        )
        return replace(verdict, doubted=tuple(sorted(doubted)) if rests else ())

    def _with_doubts(self, verdict: Verdict, supports: Supports, offer: Proposal) -> Verdict:
        """The verdict on a proposal without terms, with the doubted claims that it rests on."""
        if "doubt" not in self.spec.sections:
            return verdict
        doubted = frozenset(filter(self.evidence.doubt_on, supports.heard | offer.conditions))
        return replace(verdict, doubted=supports.relied_on(offer, doubted))

    # Beliefs and proposals.

    def belief_sets(self) -> Iterator[BeliefSet]:
        """Iterate lazily over the agent's belief sets, starting with those of few abducibles."""
        return Listing(self.knowledge.belief_sets())

    def most_preferred(self) -> Iterator[BeliefSet]:
        """Iterate lazily over the most preferred belief sets, the canonical one first."""
        return Listing(self.knowledge.most_preferred())

    def more_preferred(self, first: BeliefSet, second: BeliefSet) -> bool:
        """Whether the agent strictly prefers the first belief set to the second."""
        return self.knowledge.preference.better(first.abducibles, second.abducibles)

    def proposals(self, *, heard: Literals = (), said: Literals = ()) -> Iterator[Proposal]:
        """Iterate lazily over every proposal that the agent can make, most preferred first."""
        from negolog.logic.abduction.generating import proposals

        return Listing(proposals(self.supports(heard, said)))

    def honesty(
        self, proposal: Proposal, *, heard: Literals = (), said: Literals = ()
    ) -> str | None:
        """Whether a proposal would be "honest", "unreliable" or "deceptive" if the agent made it.

        An unreliable one needs bs, and a deceptive one a lie. The result is None if the agent
        cannot make the proposal at all.
        """
        return self.supports(heard, said).honesty(proposal)

    def responses(
        self, offer: Proposal, *, heard: Literals = (), said: Literals = ()
    ) -> Iterator[Proposal]:
        """Iterate lazily over the counter-proposals to an offer, most preferred first.

        These are the *conscious* responses of Nguyen et al., which `asp/verdicts.lp` defines,
        less those that assume or state more than they need to.
        """
        from negolog.logic.abduction.generating import responses

        return Listing(responses(self.supports(heard, said), offer))

    def is_response(
        self, reply: Proposal, offer: Proposal, *, heard: Literals = (), said: Literals = ()
    ) -> bool:
        """Whether `reply` is a conscious counter-proposal to `offer`: see `responses`."""
        return self.supports(heard, said).is_response(reply, offer)

    # An outside partner.

    def conversation(
        self, partner: str, *, rounds: int = 10, strategy: Any = None, seed: int = 0
    ) -> Any:
        """Start a `Conversation` with an outside partner, such as a customer or another program.

        Each side may make `rounds` offers. `strategy` is a function of a `Situation`, a `Strategy`
        or the name of a built-in one. By default the agent plays its own.
        """
        return hook("conversation")(self, partner, rounds, strategy, seed)

    def resume(self, text: str, *, strategy: Any = None) -> Any:
        """Restore a `Conversation` from the text that its `dumps` returned.

        A strategy that you wrote is not stored in that text, so pass it again as `strategy`.
        """
        return hook("resume")(self, text, strategy)

    # Bargaining.

    @_part
    def unbounded_profile(self) -> Profile:
        """The issues and utilities, without the named bounds. Lines need their inputs."""
        general = self.declared_profile
        if not (general.declared and self.shaping_inputs.isdisjoint(self.inputs.lacking)):
            return general
        from negolog.policy.particulars import particular

        return particular(self.gate(general))

    @property
    def declared_profile(self) -> Profile:
        """The issues and utilities as the spec has them, whatever the inputs."""
        from negolog.policy.reading import read_issues

        if (key := ("profile", id(self.profile))) not in self.spec.memo:
            statements = self.spec.section("issues")
            self.spec.memo[key] = self.profile, read_issues(statements, self.profile)
        found: Profile = self.spec.memo[key][1]
        return found

    @property
    def unbounded_issues(self) -> Mapping[str, Issue]:
        """The issues of `unbounded_profile`, by name."""
        return self.unbounded_profile.named

    @property
    def named_partners(self) -> list[str]:
        """The partners whom commitments can tell from a stranger, by a name or an input."""
        if not self.spec.rules.commitments:
            return []
        place = "deal", 3, 0
        names = [*self.spec.vocabulary.places.values(place), *self.inputs.joined_with(place)]
        return sorted({unquoted(name) for name in names} - {self.spec.partner})

    def utility(self, offer: Offer, time: float = 0.0) -> float:
        """What an offer is worth to the agent at a `time` from 0 (start) to 1 (deadline)."""
        return self.terms.utility(offer, time)

    def value(self, offer: Any, *, heard: Literals = (), of: str | None = None) -> Any:
        """The exact value of the objective for an offer, or that `of` another predicate.

        It is a `Decimal` or, if no decimal is exact, a `Fraction`. The offer need not be legal.
        """
        if not isinstance(offer, Mapping) and hasattr(offer, "conditions"):
            heard, offer = self._judge(heard, ()).heard(offer), offer.terms
        return self.terms.value(self.terms.checked(offer), heard, of)

    def best_offer(self, *, heard: Literals = ()) -> Offer | None:
        """The offer worth most to the agent among those that it may sign, or None."""
        return nested(self.terms.best_offer(heard))  # type: ignore[no-any-return]


@collector_paused()
def load_agents(
    *paths: PathLike | Iterable[PathLike], limits: Limits = DEFAULT_LIMITS
) -> list[Agent]:
    """Read and check all the agents of one or more spec files, in declared order."""
    files = [p for path in paths for p in (_listed(path))]
    specs = [spec for path in files for spec in read_specs(path, limits)]
    return [Agent(spec, limits).validated() for spec in specs]


@collector_paused()
def load_agent(
    path: PathLike, name: str | None = None, *, limits: Limits = DEFAULT_LIMITS
) -> Agent:
    """Read and check the agent of a spec file. A fault in the file raises `SpecError`.

    If the file holds several agents, `name` picks one. If it holds just one, `name` renames it.
    """
    return _one(read_specs(path, limits), name, limits)


@collector_paused()
def parse_agent(text: str, name: str | None = None, *, limits: Limits = DEFAULT_LIMITS) -> Agent:
    """The agent that some spec text describes. `name` is as for `load_agent`."""
    if not isinstance(text, str):
        raise NegologError("parse_agent takes the text of a spec. For a file, use load_agent.")
    default = name or "agent"
    return _one(split_specs(text, f"<{default}>", default, limits), name, limits)


@collector_paused()
def parse_agents(text: str, *, limits: Limits = DEFAULT_LIMITS) -> list[Agent]:
    """The agents that some spec text describes, in declared order."""
    specs = split_specs(text, "<agents>", "agent", limits)
    return [Agent(spec, limits).validated() for spec in specs]


def by_name(agents: Iterable[Agent], at_least: int = 2) -> dict[str, Agent]:
    """The agents by name. It is an error if two share a name, or if there are too few."""
    parties: dict[str, Agent] = {}
    for agent in agents if isinstance(agents, Iterable) else [agents]:
        if not isinstance(agent, Agent):
            raise NegologError(f"expected agents, not a {type(agent).__name__}. Use load_agents.")
        if agent.name in parties:
            raise agent.spec.error(
                f"two parties are named `{agent.name}`. Rename one, with `declare agent NAME:` "
                "or `agent.renamed(name)`."
            )
        parties[agent.name] = agent
    if len(parties) < at_least:
        raise NegologError(f"this takes at least {at_least} agents, not {len(parties)}.")
    return parties


def _listed(paths: PathLike | Iterable[PathLike]) -> Iterable[PathLike]:
    return [paths] if isinstance(paths, str) or not isinstance(paths, Iterable) else paths


def _one(specs: list[Spec], name: str | None, limits: Limits) -> Agent:
    if len(specs) == 1:
        return Agent(replace(specs[0], name=name or specs[0].name), limits).validated()
    named = {spec.name: spec for spec in specs}
    if name not in named:
        problem = f"this holds several agents: {', '.join(named)}. Name one, or use load_agents."
        raise SpecError(problem + suggestion(name or "", named), specs[1].path, specs[1].line)
    return Agent(named[name], limits).validated()
