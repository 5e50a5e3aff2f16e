"""Rendering HTML from the Jinja templates. This is the only module that loads them."""

import re
from functools import cache
from typing import TYPE_CHECKING, Any

from negolog.errors import missing_extra
from negolog.report.blocks import colour, sequence
from negolog.report.wording import count, listing, printable

if TYPE_CHECKING:
    from jinja2 import Environment
    from markupsafe import Markup


def require_extra() -> None:
    """Raise `SetupError` unless the packages that pages need are installed."""
    try:
        import jinja2  # noqa: F401
        import matplotlib  # noqa: F401
    except ImportError:
        raise missing_extra("report", "An HTML report") from None


def render(template: str, **values: Any) -> str:
    """Fill a template in. Markup in a value is escaped, and control characters are spelt out."""
    return printable(_environment().get_template(template).render(values))


def _signed(text: str) -> "Markup":
    """Escape text, and keep each negated literal's minus sign on the same line as its name."""
    from markupsafe import Markup, escape

    return Markup(re.sub(r"(?<= )-\w", r'<span class="signed">\g<0></span>', str(escape(text))))


@cache
def _environment() -> "Environment":
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("negolog.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["signed"] = _signed
    environment.globals.update(colour=colour, count=count, listing=listing, sequence=sequence)
    return environment
