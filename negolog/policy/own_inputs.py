"""Totals over deals that would count every deal with the inputs of the one in hand.

In `#sum { L - P, W : deal(W, price, P), list(L) }`, the list price is that of this customer's
product, whatever the others bought. `deal(W, sku, S)` gives each deal's own.
"""

from collections.abc import Iterator, Sequence, Set

from negolog.errors import SpecError
from negolog.language import Function
from negolog.spec import Spec, Statement
from negolog.spec.binding import names
from negolog.spec.forms import Input, InputTable
from negolog.spec.outline import Outline
from negolog.spec.syntax import Aggregate, Comparison, Part, Rule, parts, terms_of, uses


def misread_inputs(spec: Spec, own: Set[str]) -> Iterator[SpecError]:
    """An error for each total over deals that reads one of a conversation's `own` inputs."""
    statements = spec.everywhere("rules", "commitments")
    rules = [statement for statement in statements if isinstance(statement.tree, Rule)]
    outline, words = Outline(rules), spec.vocabulary
    dealing = (rule for rule in rules if any(map(_is_deal, _atoms(rule.tree.body))))
    of_deals = outline.following(name for s in dealing for name in outline.shapes[s].concludes)

    def is_of_deals(atom: Function) -> bool:
        return _is_deal(atom) or atom.name in of_deals

    def misread(
        rule: Statement, conditions: Sequence[Part], counted: set[str]
    ) -> Iterator[SpecError]:
        """`counted` has the variables of the tuple or the head that the conditions lead to."""
        atoms = _atoms(conditions)
        used = _linked(counted | names(*terms_of(*conditions)), rule.tree.body)
        used -= names(*(atom for atom in atoms if _is_deal(atom)))
        outer = [
            part for part in rule.tree.body if isinstance(part, Function) and names(part) & used
        ]
        for atom in (one for one in (*atoms, *outer) if not is_of_deals(one)):
            for name in sorted(words.inputs_behind([atom.name]) & own):
                yield rule.error(_problem(words.inputs[name].tree, atom), atom.at)

    for rule in rules:
        totals = (part for part in parts(*rule.tree.body) if isinstance(part, Aggregate))
        for element in (element for total in totals for element in total.elements):
            conditions = [*filter(None, [element.literal]), *element.conditions]
            if summed := [atom for atom in _atoms(conditions) if is_of_deals(atom)]:
                yield from misread(rule, conditions, names(*element.terms))
            for helper in outline.behind(atom.name for atom in summed):
                if any(map(is_of_deals, _atoms(body := helper.tree.body))):
                    yield from misread(helper, body, set())


def _problem(declared: Input | InputTable, atom: Function) -> str:
    name = declared.name
    through = f" through `{atom.name}`" * (atom.name != name)
    own = f"Read each deal's own, as in `deal(Partner, {name}, Value)`"
    if isinstance(declared, InputTable):
        own = "Give the total that it needs as a single input, which each deal keeps"
    return (
        f"this total over deals reads `{name}`{through}, so it would count every deal with this "
        f"customer's `{name}`. {own}, or give `{name}` to the whole desk."
    )


def _is_deal(atom: Function) -> bool:
    return atom.name == "deal" and len(atom.arguments) == 3


def _atoms(conditions: Sequence[Part]) -> list[Function]:
    return [use.atom for use in uses(Rule((), tuple(conditions)))]


def _linked(variables: set[str], body: Sequence[Part]) -> set[str]:
    """Some variables, with those from which a rule's equations work them out."""
    equations = [names(*p.terms) for p in body if isinstance(p, Comparison) and p.signs == ("=",)]
    for _ in equations:
        variables = variables.union(*(own for own in equations if own & variables))
    return variables
