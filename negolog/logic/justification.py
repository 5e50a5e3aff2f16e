"""The tree that every explanation, dispute, derivation and audit finding is a view of."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from negolog.worded import Worded

if TYPE_CHECKING:
    from negolog.logic.explanation import Reason

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True, eq=False)
class Justification(Worded):
    """A claim, its status and its grounds. A node may be shared by several parents."""

    topic: ClassVar[str] = "explanation"

    claim: str
    """A literal, a sentence or an offer. It is empty in a node that only cites a statement."""
    status: str
    """The claim's status, such as "derived", "heard", "not known", "lie" or "defeated"."""
    reason: Reason | None = None
    """The statement of the spec that gives the claim."""
    grounds: tuple[Justification, ...] = field(default=(), repr=False)
    phrase: str | None = None
    """The author's words for the claim."""
    about: Any = field(default=None, repr=False)
    """The reasoner's own record of this step, if it has one."""

    def nodes(self) -> Iterator[Justification]:
        """Every node once, each after those that it rests on."""
        seen, stack = {id(self)}, [(self, iter(self.grounds))]
        while stack:  # A chain of rules may be longer than Python's own stack.
            if (ground := next(stack[-1][1], None)) is None:
                yield stack.pop()[0]
            elif id(ground) not in seen:
                seen.add(id(ground))
                stack.append((ground, iter(ground.grounds)))

    @property
    def reasons(self) -> tuple[Reason, ...]:
        """The statements cited anywhere in the tree, once each."""
        return tuple(dict.fromkeys(node.reason for node in self.nodes() if node.reason))

    def records(self, kind: type[Any]) -> tuple[Any, ...]:
        """The reasoner's own records of this type."""
        return tuple(node.about for node in self.nodes() if isinstance(node.about, kind))


def cited(reasons: Iterable[Reason]) -> list[Justification]:
    """A leaf node for each reason, with no claim of its own."""
    return [Justification("", reason.role, reason) for reason in reasons]


def grown(
    roots: Iterable[Key],
    below: Callable[[Key], Sequence[Key]],
    node: Callable[[Key, tuple[Justification, ...]], Justification],
) -> list[Justification]:
    """Build a tree for each root, from each key's children (`below`) and a `node` constructor.

    Equal keys share a node. An edge that would close a cycle is left out.
    """
    done: dict[Key, Justification] = {}
    opened: dict[Key, Sequence[Key]] = {}
    stack = list(reversed(roots := list(roots)))
    while stack:
        if (key := stack[-1]) not in opened:
            opened[key] = below(key)
            stack += (ground for ground in reversed(opened[key]) if ground not in opened)
        elif stack.pop() not in done:
            done[key] = node(key, tuple(done[ground] for ground in opened[key] if ground in done))
    return [done[root] for root in roots]
