"""How an agent behaves in a group: when it opposes, and how it takes a warning."""

import math
from dataclasses import dataclass
from typing import Any

from negolog.errors import excerpt, suggestion
from negolog.spec import Spec, Statement


@dataclass(frozen=True)
class Membership:
    """An agent's `group` section. It opposes when `behind`, `stalled` or `streak` applies."""

    behind: float | None = None
    """Oppose a partner whose concessions are behind the agent's own by more than this."""
    stalled: float | None = None
    """Oppose a partner that has offered nothing better for so many turns."""
    streak: float | None = None
    """Oppose for so many rounds whatever the partner does, pause for one, and start again."""
    upto: float = math.inf
    """After opposing for this many turns in a row, the agent stops and goes on negotiating."""
    answer: str = "concede"
    """What the agent does when it is warned: "concede", "ignore" or "quit"."""
    concession: float = 0.5
    """The share of the gap to its limit that the agent concedes when it is warned."""

    def has_grounds(self, round: int, lead: float, idle: int) -> bool:
        """Whether the agent would rather complain than make its next offer.

        `lead` is how much more of its own utility it has conceded than it has gained, and `idle` is
        for how many turns in a row the partner has offered nothing better.
        """
        return (
            (self.behind is not None and lead > self.behind + 1e-9)
            or (self.stalled is not None and idle >= self.stalled)
            or (self.streak is not None and round % (self.streak + 1) != 0)
        )


USUAL = Membership(behind=0.1, upto=3)
"""The default behaviour. Three turns of opposing are enough to have a partner warned.

Opposing for ever would lose every deal that needs one side to concede more than the other: see
`test_by_default_a_lopsided_deal_is_found`.
"""

_FORMS = {
    "oppose behind": "SHARE",
    "oppose stalled": "TURNS",
    "oppose streak": "TURNS",
    "oppose upto": "TURNS",
    "oppose never": "",
    "warned concede": "SHARE",
    "warned ignore": "",
    "warned quit": "",
}


def read_membership(spec: Spec) -> Membership:
    """Read the `group` section.

    Grounds for opposing add up, and `oppose never` clears them. The last `warned` statement holds.
    """
    statements = [_read(statement) for statement in spec.section("group")]
    grounds = {form for form, _ in statements if form.startswith("oppose")} - {"oppose upto"}
    settings: dict[str, Any] = {} if grounds else dict(vars(USUAL))
    for form, number in statements:
        match form.split():
            case ["oppose", "never"]:
                settings.update(behind=None, stalled=None, streak=None)
            case ["oppose", ground]:
                settings[ground] = number
            case ["warned", answer]:
                settings.update(answer=answer, concession=number)
    return Membership(**settings)


def _read(statement: Statement) -> tuple[str, float]:
    """A statement's two words, and its number, which is 0 if it takes none.

    Brackets and commas only separate words, so `oppose(behind(0.1))` is read as well.
    """
    words = [word.lower() for word in statement.tree]
    form, number = " ".join(words[:2]), " ".join(words[2:])
    if form not in _FORMS:
        forms = ", ".join(f"`{' '.join(pair).strip()}.`" for pair in _FORMS.items())
        raise statement.error(
            f"`{excerpt(statement.content)}` is not a statement of `group`."
            f"{suggestion(form, _FORMS)} The statements are {forms}"
        )
    value = float(number) if number.replace(".", "", 1).isdigit() else -1.0
    if _FORMS[form] == "SHARE" and not 0 <= value <= 1:
        raise statement.error(f"`{form}` takes a share from 0 to 1, as in `{form} 0.25.`")
    if _FORMS[form] == "TURNS" and not (value >= 1 and value.is_integer()):
        raise statement.error(f"`{form}` takes a whole number of turns, as in `{form} 3.`")
    if not _FORMS[form] and number:
        raise statement.error(f"`{form}` takes nothing more. End it with a dot.")
    return form, max(value, 0)
