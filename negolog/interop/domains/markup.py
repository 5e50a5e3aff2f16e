"""Parses Genius XML, which is often not well-formed, into elements with a file and a line."""

import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple

from negolog.errors import NegologError, SpecError, missing_extra
from negolog.files import read_bytes
from negolog.interop.domains.common import number, text
from negolog.limits import Limits
from negolog.spec import Statement

try:
    from bs4 import UnicodeDammit
except ImportError:
    raise missing_extra("domains", "reading Genius XML") from None


class XmlElement(NamedTuple):
    """An XML element. The parser puts tag and attribute names in lower case."""

    name: str
    attributes: dict[str, str | None]
    content: list["XmlElement"]
    path: str
    line: int

    def children(self, *names: str) -> list["XmlElement"]:
        """The direct children that have one of these names."""
        return [child for child in self.content if child.name in names]

    def descendants(self, without: str = "") -> Iterator["XmlElement"]:
        """All descendants in document order, skipping each `without` element and its content."""
        waiting = self.content[::-1]
        while waiting:
            if (element := waiting.pop()).name != without:
                yield element
                waiting += element.content[::-1]

    def get(self, attribute: str, default: str = "") -> str:
        """An optional attribute in lower case, for keywords such as `type`."""
        return (self.attributes.get(attribute, default) or "").strip().lower()

    def text(self, attribute: str) -> str:
        """A required attribute, as text."""
        try:
            return text(self.attributes.get(attribute), f"`{attribute}` of <{self.name}>")
        except NegologError as error:
            raise self.error(error.problem) from None

    def number(self, attribute: str, default: float | None = None) -> float:
        """An attribute as a finite number. It is required unless there is a `default`."""
        given = self.attributes.get(attribute, default)
        try:
            return number(given, f"`{attribute}` of <{self.name}>")
        except NegologError as error:
            raise self.error(error.problem) from None

    def statement(self, *attributes: str) -> Statement:
        """The opening tag with some of its attributes, to be quoted in an explanation."""
        shown = "".join(f' {name}="{self.text(name)}"' for name in attributes)
        return Statement(f"<{self.name}{shown}>", self.path, self.line)

    def error(self, problem: str) -> SpecError:
        """An error on this element's line."""
        return SpecError(problem, self.path, self.line)

    def warn(self, problem: str) -> None:
        """Warn, at this element's line, of something that its author may not expect."""
        warnings.warn(str(self.error(problem)), stacklevel=2)

    @contextmanager
    def errors_here(self) -> Iterator[None]:
        """Give this element's file and line to any `NegologError` raised in the block."""
        try:
            yield
        except NegologError as error:
            raise self.error(error.problem) from None


class _Parser(HTMLParser):
    """Builds the elements of a `document`. An XML parser would refuse many published files."""

    def __init__(self, path: str) -> None:
        super().__init__()
        self.document = XmlElement("", {}, [], path, 1)
        self._open = [self.document]
        self._open_names = Counter[str]()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        line, _ = self.getpos()
        element = XmlElement(tag, dict(attrs), [], self.document.path, line)
        self._open[-1].content.append(element)
        self._open.append(element)
        self._open_names[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        """Close the latest open element of this name, if any, and all that are open inside it."""
        closed = None
        while closed != tag and self._open_names[tag]:
            closed = self._open.pop().name
            self._open_names[closed] -= 1


def root_of(file: Path, limits: Limits, names: tuple[str, ...]) -> XmlElement | None:
    """The outermost element of a file, if it has one of these names."""
    markup = UnicodeDammit(read_bytes(file, limits), is_html=True).unicode_markup or ""
    parser = _Parser(str(file))
    try:
        parser.feed(markup)
        parser.close()
    except (AssertionError, ValueError):
        raise SpecError("this cannot be read as XML. Repair or remove it.", str(file)) from None
    document = parser.document
    if not (found := document.children(*names)):
        for element in document.descendants():
            if element.name == "issue" and "name" in element.attributes:
                problem = f"this issue is in neither <{'> nor <'.join(names)}>."
                raise element.error(f"{problem} Check the first tag.")
        return None
    root = found[0]
    if len(found) > 1:
        raise found[1].error(f"the file goes on after </{root.name}>. Keep one in a file.")
    if f"</{root.name}" not in markup.replace("\0", "").lower():
        raise root.error(f"the file is cut short: <{root.name}> is never closed.")
    if (last := document.content[-1]) is not root:
        raise last.error(f"<{last.name}> stands outside <{root.name}>. Move it inside.")
    return root
