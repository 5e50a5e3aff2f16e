"""Abstract frameworks in the trivial graph format: arguments, a line `#`, and then attacks."""

from negolog.errors import SpecError, excerpt
from negolog.logic.argumentation.system import Contrary, System


def read_tgf(text: str, path: str) -> System:
    """Read a framework. Labels are refused, since one may say that an edge is no attack."""
    arguments: list[str] = []
    attacks: list[Contrary] = []
    in_attacks = False
    for line, words in enumerate(map(str.split, text.split("\n")), 1):
        match words:
            case ["#"] if not in_attacks:
                in_attacks = True
            case [argument] if not in_attacks:
                arguments.append(argument)
            case [attacker, target] if in_attacks:
                attacks.append((target, attacker, line))
            case [_, *_]:
                raise SpecError(
                    f"unknown line `{excerpt(' '.join(words))}`. Write one argument a line, then "
                    "`#`, then one `ATTACKER TARGET` a line, with no labels or comments.",
                    path,
                    line,
                )
    return System(arguments, (), attacks, path, abstract=True)
