"""Parses Genius XML, which is often not well-formed, into elements with a file and a line."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from negolog.errors import NegologError, SpecError, missing_extra
from negolog.files import read_bytes
from negolog.interop.domains.common import number, text
from negolog.limits import Limits
from negolog.spec import Statement

try:
    from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag
except ImportError:
    raise missing_extra("domains", "reading Genius XML") from None


class XmlElement(NamedTuple):
    """An XML element. The parser puts tag and attribute names in lower case."""

    tag: Tag
    path: str

    @property
    def name(self) -> str:
        """The name of the tag."""
        return self.tag.name

    def children(self, *names: str) -> list["XmlElement"]:
        """The direct children that have one of these names."""
        inner = (tag for tag in self.tag.contents if isinstance(tag, Tag) and tag.name in names)
        return [XmlElement(tag, self.path) for tag in inner]

    def descendants(self, without: str) -> Iterator["XmlElement"]:
        """All descendants in document order, skipping each `without` element and its content."""
        waiting = self.tag.contents[::-1]
        while waiting:
            if isinstance(tag := waiting.pop(), Tag) and tag.name != without:
                yield XmlElement(tag, self.path)
                waiting += tag.contents[::-1]

    def get(self, attribute: str, default: str = "") -> str:
        """An optional attribute in lower case, for keywords such as `type`."""
        return str(self.tag.attrs.get(attribute, default)).strip().lower()

    def text(self, attribute: str) -> str:
        """A required attribute, as text."""
        with self.errors_here():
            return text(self.tag.attrs.get(attribute), f"`{attribute}` of <{self.name}>")

    def number(self, attribute: str, default: float | None = None) -> float:
        """An attribute as a finite number. It is required unless there is a `default`."""
        with self.errors_here():
            given = self.tag.attrs.get(attribute, default)
            return number(given, f"`{attribute}` of <{self.name}>")

    def statement(self, *attributes: str) -> Statement:
        """The opening tag with some of its attributes, to be quoted in an explanation."""
        shown = "".join(f' {name}="{self.text(name)}"' for name in attributes)
        return Statement(f"<{self.name}{shown}>", self.path, self.tag.sourceline or 1)

    def error(self, problem: str) -> SpecError:
        """An error on this element's line."""
        return SpecError(problem, self.path, self.tag.sourceline)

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


def root_of(file: Path, limits: Limits, names: tuple[str, ...]) -> XmlElement | None:
    """The outermost element of a file, if it has one of these names."""
    data = read_bytes(file, limits)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # bs4 advises an XML parser, too strict for these.
            soup = BeautifulSoup(data, "html.parser")
    except (ParserRejectedMarkup, ValueError):
        raise SpecError("this cannot be read as XML. Repair or remove it.", str(file)) from None
    found = XmlElement(soup, str(file)).children(*names)
    if not found:
        if isinstance(issue := soup.find("issue", attrs={"name": True}), Tag):
            problem = f"this issue is in neither <{'> nor <'.join(names)}>. Check the first tag."
            raise XmlElement(issue, str(file)).error(problem)
        return None
    root = found[0]
    if len(found) > 1:
        raise found[1].error(f"the file goes on after </{root.name}>. Keep one in a file.")
    if f"</{root.name}".encode() not in data.replace(b"\0", b"").lower():
        raise root.error(f"the file is cut short: <{root.name}> is never closed.")
    if isinstance(stray := root.tag.find_next_sibling(), Tag):
        problem = f"<{stray.name}> stands outside <{root.name}>. Move it inside."
        raise XmlElement(stray, root.path).error(problem)
    return root
