"""What an agent holds, what it needs, and what it knows of others at the start."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from negolog.errors import NegologError, excerpt, suggestion
from negolog.language import Function, Term, literal
from negolog.language.literals import why_not_ground
from negolog.spec import SECTIONS, Spec, Statement

Resource = str
Plan = tuple[Resource, ...]


def sentence(predicate: str, names: Iterable[str], assumed: bool = False) -> Function:
    """A sentence about agents and resources, believed or only assumed. Names are not quoted.

    >>> print(sentence("has", ["ann", "drill"], assumed=True))
    asm(has(ann,drill))
    """
    believed = Function(predicate, tuple(map(Function, names)))
    return Function("asm", (believed,)) if assumed else believed


def sentence_parts(found: Function) -> tuple[str, list[str], bool]:
    """The inverse of `sentence`: the predicate, the names, and whether it is assumed."""
    match found:
        case Function("asm", (Function() as inner,)):
            return *sentence_parts(inner)[:2], True
    return found.name, list(map(str, found.arguments)), False


@dataclass(frozen=True)
class Resources:
    """The sections `has`, `needs`, `fallbacks` and `knows` of one agent, in declared order."""

    has: Mapping[Resource, Statement]
    plans: tuple[Plan, ...]
    """The resources of each plan: first those under `needs`, and then each fallback."""
    gives_up: bool
    """Whether the agent needs nothing once its last plan fails. True if it declares `fallbacks`."""
    knows: Mapping[Function, Statement]

    @property
    def needs(self) -> Plan:
        """The resources of the agent's first plan."""
        return self.plans[0]


def read_resources(spec: Spec) -> Resources:
    """Read an agent's sections. Whether they fit the other agents' is for `check_system`."""
    has, needs = (
        {_resource(statement): statement for statement in spec.section(section)}
        for section in ("has", "needs")
    )
    fallbacks = spec.section("fallbacks")
    if fallbacks and not needs:
        raise fallbacks[0].error("a fallback follows a first plan. Put that under `needs`.")
    plans = tuple(needs), *(_plan(statement) for statement in fallbacks)
    knows = {_belief(statement): statement for statement in spec.section("knows")}
    return Resources(has, plans, "fallbacks" in spec.sections, knows)


def refuse_partner_sections(spec: Spec) -> None:
    """Refuse `for NAME` on these sections, since holdings and needs are the same for everyone."""
    for partner, sections in spec.partners.items():
        for name in sections.keys() & set(SECTIONS["resources"]):
            problem = f"`{name}` cannot differ by partner. Remove `for {partner}`."
            raise sections[name][0].error(problem) if sections[name] else spec.error(problem)


def check_system(system: Mapping[str, Resources]) -> None:
    """Refuse a resource with two holders, and an initial belief that is false."""
    holders: dict[Resource, str] = {}
    for name, own in system.items():
        for resource, statement in own.has.items():
            if (first := holders.setdefault(resource, name)) != name:
                other = system[first].has[resource]
                raise statement.error(
                    f"`{excerpt(resource)}` has two holders: {name}, and {first} at {other.path}:"
                    f"{other.line}. There is one copy of each resource, so name the copies apart."
                )
    needs = {name: set(own.needs) for name, own in system.items()}
    for name, own in system.items():
        for belief, statement in own.knows.items():
            predicate, (agent, resource), _ = sentence_parts(belief)
            if agent == name:
                raise statement.error("`knows` is about others. Use `has` and `needs` for itself.")
            if agent not in system:
                way_out = suggestion(agent, system) or " Add its spec, or remove this belief."
                raise statement.error(f"`{excerpt(agent)}` is not among the agents.{way_out}")
            held = holders.get(resource) == agent
            true = {"has": held, "not_has": not held, "needs": resource in needs[agent]}
            if not true[predicate]:
                raise statement.error(
                    f"`{excerpt(statement.content)}` is false, by {agent}'s own spec. Initial "
                    "beliefs must be true, so correct or remove it."
                )


def _resource(statement: Statement) -> Resource:
    match _members(statement):
        case [_, _, *_]:
            raise statement.error("list resources apart: `drill. saw.` End each one with a dot.")
        case [Function("has" | "needs", (_, _))]:
            raise statement.error("name the resource alone: `drill.` Beliefs go under `knows`.")
        case [member] if not isinstance(member, Function):
            raise statement.error('a resource is a name, such as `drill` or `tool("no. 3")`.')
    try:
        resource = (
            str(members[0]) if (members := _members(statement)) else literal(statement.content)
        )
    except NegologError as error:
        raise statement.error(f"{error.problem} End each one with a dot.") from None
    if resource.startswith("-"):
        raise statement.error("a resource has no sign. Leave out what is not held or needed.")
    return resource


def _plan(statement: Statement) -> Plan:
    members = _members(statement)
    if not members or not all(map(_is_resource, members)):
        raise statement.error("a fallback lists the resources of one plan: `ladder, rope.`")
    return tuple(dict.fromkeys(map(str, members)))


def _belief(statement: Statement) -> Function:
    match _members(statement):
        case [Function(name, (agent, resource), negative)] if _is_resource(resource):
            predicate = "not_" * negative + name
            if predicate in ("has", "not_has", "needs"):
                return sentence(predicate, (str(agent), str(resource)))
    raise statement.error(
        "a belief is `has(AGENT, RESOURCE).`, `-has(AGENT, RESOURCE).` or "
        '`needs(AGENT, RESOURCE).` Quote a name such as "Ann".'
    )


def _members(statement: Statement) -> tuple[Term, ...]:
    """The terms between a statement's commas; none if it has some other form."""
    members: tuple[Term, ...] = statement.tree
    return () if any(map(why_not_ground, members)) else members


def _is_resource(term: Term) -> bool:
    return isinstance(term, Function) and term.name[:1] not in "#" and not term.negative
