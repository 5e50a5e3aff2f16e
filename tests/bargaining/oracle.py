"""Planning and proposals by brute force: every solution of a random library is listed."""

from dataclasses import dataclass

ISSUES = ("a", "b", "c", "d")
FLAGS = ("p", "q")
VALUES = range(4)


@dataclass(frozen=True)
class Template:
    """A recipe for `goal(argument)`. A step is (name, argument), where "X" is a shared variable."""

    goal: str
    argument: int
    conditions: tuple  # (flag, whether it must be believed)
    steps: tuple
    effects: tuple  # (flag, whether it becomes true)
    score: int

    def text(self):
        parts = {
            "if": ["not " * (not wanted) + flag for flag, wanted in self.conditions],
            "by": [f"{name}({argument})" for name, argument in self.steps],
            "gives": ["-" * (not true) + flag for flag, true in self.effects],
            "score": [str(self.score)],
        }
        body = " ".join(f"{word} {', '.join(items)}" for word, items in parts.items() if items)
        return f"{self.goal}({self.argument}) {body}."


def random_library(random):
    """Templates for g0 to g3, each of which calls only on later goals and on facts."""

    def flags(chance):
        return tuple((flag, random.random() < 0.5) for flag in FLAGS if random.random() < chance)

    def step(level):
        if level < 3 and random.random() < 0.55:
            return f"g{random.randint(level + 1, 3)}", random.choice(["X", "_", "_", 0, 1])
        return random.choice(ISSUES), random.choice(VALUES)

    return [
        Template(
            f"g{level}",
            random.randint(0, 1),
            flags(0.2),
            tuple(step(level) for _ in range(random.randint(1, 3 if level == 0 else 2))),
            flags(0.25),
            random.randint(0, 1),
        )
        for level in range(4)
        for _ in range(random.randint(2, 3))
    ]


def solutions(library, goal, argument, true):
    """(argument, headers from the top down, flags afterwards), in the order of backtracking."""
    if goal in ISSUES:
        yield argument, [(goal, argument)], true
        return
    for template in sorted(library, key=lambda template: -template.score):
        matches = template.goal == goal and argument in (None, template.argument)
        if matches and all((flag in true) == wanted for flag, wanted in template.conditions):
            for headers, reached in _bodies(library, template.steps, None, true):
                after = {
                    flag for flag in FLAGS if dict(template.effects).get(flag, flag in reached)
                }
                yield template.argument, [(goal, template.argument), *headers], after


def _bodies(library, steps, x, true):
    if not steps:
        yield [], true
        return
    (goal, argument), *rest = steps
    given = {"X": x, "_": None}.get(argument, argument)
    for found, headers, after in solutions(library, goal, given, true):
        for more, reached in _bodies(library, rest, found if argument == "X" else x, after):
            yield headers + more, reached


def proposals(plans):
    """The distinct sets of facts that give no issue two values."""
    sets = {frozenset(h for h in headers if h[0] in ISSUES) for headers in plans}
    return [dict(facts) for facts in sets if len(dict(facts)) == len(facts)]
