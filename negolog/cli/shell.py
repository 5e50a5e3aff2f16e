"""`negolog shell`."""

import sys

import click

from negolog.cli.options import limit_option, warn
from negolog.errors import excerpt
from negolog.limits import Limits

GOAL_FAILED = 1


@click.command("shell")
@click.argument("files", nargs=-1, metavar="[FILE.pl]...")
@click.option("-g", "--goal", "goals", multiple=True, metavar="GOAL", help="Run a goal and exit.")
@limit_option
def shell_command(files: tuple[str, ...], goals: tuple[str, ...], limits: Limits) -> None:
    """Query agents from a Prolog toplevel.

    The negolog library is loaded, and then each Prolog FILE. A goal that fails gives status 1.
    """
    from negolog.engines.prolog import Halt
    from negolog.interop.prolog import shell

    shell.start(files, limits)
    try:
        for goal in goals:
            if not shell.run_goal(goal, limits):
                warn(f"The goal failed: {excerpt(goal)}")
                sys.exit(GOAL_FAILED)
        if not goals:
            if sys.stdin.isatty():
                warn("negolog on SWI-Prolog. Start with load_agent(Name, File). Ctrl-D leaves.")
            shell.run_toplevel(warn)
    except Halt as halt:
        sys.exit(halt.term if isinstance(halt.term, int) else GOAL_FAILED)
