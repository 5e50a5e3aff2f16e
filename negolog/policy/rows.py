"""Which rows of the input tables a verdict rests on, for the record of a deal."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from negolog.inputs.tables import Row as Cells
from negolog.policy.evaluation import Columns, Evaluation, Guarded, Relation, Row
from negolog.policy.gate import Gate
from negolog.policy.issues import Heard, Offer
from negolog.policy.program import atoms_read
from negolog.policy.rulebook import Stages
from negolog.policy.strata import TABLES


def rows_read(gate: Gate, offer: Offer, heard: Heard = ()) -> dict[str, list[Cells]]:
    """By table, the rows that the rules fetch to judge an offer.

    They are all the rows of a table that `pr` reads, or that rules join before any input is known.
    """
    recording = _Recording(*(getattr(gate, own.name) for own in fields(Gate) if own.init))
    whole = set(gate.inputs.known_to_pr)
    for world in gate.facts.after(heard):
        recording.evaluated(gate.offered(offer), world)
        early = (one for one in gate.rulebook.stages(world.heard).strata if one.stage == TABLES)
        whole |= {atom.name for one in early for c in one.clauses for atom in atoms_read(c)}
    return {
        name: table.rows
        if name in whole
        else gate.rulebook.cells(name, table, recording.fetched.get(name, ()))
        for name, table in gate.inputs.tables
    }


class _Watched(Relation):
    """Stands for a relation, and notes each row that is fetched from it."""

    def __init__(self, relation: Relation, fetched: set[Row]) -> None:
        self._relation, self._fetched = relation, fetched

    def items(self) -> Any:
        self._fetched.update(self._relation)
        return self._relation.items()

    def having(self, columns: Columns, key: Any) -> Sequence[Guarded]:
        facts = self._relation.having(columns, key)
        self._fetched.update(row for row, _ in facts)
        return facts

    def unknown_facts(self) -> list[Guarded]:
        return []

    def __contains__(self, row: object) -> bool:
        return row in self._relation

    def __getitem__(self, row: Row) -> Any:
        self._fetched.add(row)
        return self._relation[row]


@dataclass(eq=False)
class _Recording(Gate):
    fetched: dict[str, set[Row]] = field(default_factory=dict)

    def from_tables(self, stages: Stages, lists_totals: bool) -> Evaluation:
        run = super().from_tables(stages, lists_totals)
        for name, table in self.inputs.tables:
            for key in (f"{name}/{len(cells)}" for cells in table.rows[:1]):
                run.relations[key] = _Watched(
                    run.relations[key], self.fetched.setdefault(name, set())
                )
        return run
