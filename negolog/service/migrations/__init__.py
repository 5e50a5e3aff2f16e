"""The Alembic migrations that create a desk's tables, and bring older ones up to date.

A change of schema is a new file in `versions/`, which also sets `negolog_desk.version`. That number
is what tells an older negolog to keep out.
"""

from pathlib import Path
from threading import Lock

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection

VERSION_TABLE = "negolog_migrations"
_one_at_a_time = Lock()  # Alembic's `op` and `context` are global.


def upgrade(connection: Connection, version: str = "head") -> None:
    """Migrate a database, inside the connection's transaction."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    with _one_at_a_time:
        command.upgrade(config, version)
