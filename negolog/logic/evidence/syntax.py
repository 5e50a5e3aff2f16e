"""The statements of the `evidence`, `desires`, `expertise` and `doubt` sections, as values."""

from collections.abc import Callable
from functools import lru_cache

from negolog import language
from negolog.errors import NegologError, excerpt
from negolog.language.literals import canonical
from negolog.limits import Limits
from negolog.logic.evidence.bilattice import INCONSISTENT, TRUE, Value
from negolog.logic.evidence.doubts import Doubt
from negolog.logic.evidence.language import EvidenceRule, Sentence
from negolog.spec import Statement
from negolog.spec.forms import Doubting, Inference, Topic, Valued, Word

_parse_value = lru_cache(maxsize=1024)(Value.parse)


def read_statement(statement: Statement) -> Sentence | EvidenceRule:
    """A fact or a rule."""
    tree: Valued | Inference = statement.tree
    if isinstance(tree, Valued):
        return read_sentence(statement)
    conclusion, *premises = (_sentence(statement, one) for one in (tree.conclusion, *tree.premises))
    return EvidenceRule(
        conclusion, tuple(premises), read_value(statement, tree.value) if tree.value else TRUE
    )


def read_sentence(statement: Statement) -> Sentence:
    """A statement of a section that allows sentences and no rules.

    An expertise on a predicate is a sentence whose atom is spelt `name/arity`.
    """
    if isinstance(topic := statement.tree, Topic):
        value = read_value(statement, topic.value) if topic.value else INCONSISTENT
        return Sentence("{}/{}".format(*topic.predicate), value)
    return _sentence(statement, statement.tree)


def read_doubt(statement: Statement) -> Doubt:
    """A doubt. One on a denial is the same as one on its atom, with the two sides swapped."""
    tree: Doubting = statement.tree
    wanted = read_value(statement, tree.value, _threshold) if tree.value else INCONSISTENT
    witnesses = tuple(dict.fromkeys(name.text for name in tree.witnesses))
    subject = (
        canonical(tree.subject) if isinstance(tree.subject, language.Function) else tree.subject
    )
    return Doubt(str(subject), wanted.negated() if tree.denied else wanted, witnesses, statement)


def read_atom(text: str, limits: Limits) -> str:
    """Check that a text is an unsigned ground atom, and return its canonical spelling."""
    if (atom := language.literal(text, limits)).startswith("-"):
        raise NegologError(_signed(atom))
    return atom


def _signed(denial: str) -> str:
    return (
        f"evidence is on an atom without a sign. To deny `{excerpt(denial[1:])}`, give it "
        "evidence against: the value f."
    )


def _sentence(statement: Statement, tree: Valued) -> Sentence:
    assert isinstance(tree.atom, language.Function)
    if tree.atom.negative:
        raise statement.error(_signed(str(tree.atom)), tree.atom.at)
    return Sentence(str(canonical(tree.atom)), read_value(statement, tree.value))


def read_value(
    statement: Statement, word: Word, read: Callable[[str], Value] = _parse_value
) -> Value:
    """The value that a word of a statement spells."""
    try:
        return read(word.text)
    except NegologError as error:
        raise statement.error(error.problem, word.at) from None


def _threshold(text: str) -> Value:
    return _parse_value(text) if "~" in text or text.isalpha() else Value(text, text)
