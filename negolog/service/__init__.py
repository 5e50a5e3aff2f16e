"""The deal desk: an agent's conversations in a database, served by HTTP, two pages and MCP."""

from importlib.util import find_spec

from negolog.errors import missing_extra

if not (find_spec("sqlalchemy") and find_spec("alembic")):
    raise missing_extra("desk", "A desk")

from negolog.service.desk import Desk

__all__ = ["Desk"]
