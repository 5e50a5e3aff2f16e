"""The script that Alembic runs to apply the migrations."""

from alembic import context

from negolog.service.migrations import VERSION_TABLE

if hasattr(context, "config"):  # It has none if this file is merely imported.
    connection = context.config.attributes["connection"]
    context.configure(connection, version_table=VERSION_TABLE, transactional_ddl=True)
    context.run_migrations()
