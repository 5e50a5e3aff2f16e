"""`negolog aba`, which is called like a solver of the argumentation competition."""

from collections.abc import Iterable

import click

from negolog.cli.options import json_option, limit_option, show, warn
from negolog.errors import excerpt, suggestion
from negolog.limits import Limits
from negolog.logic.argumentation import SEMANTICS, Framework, load_framework

_SEMANTICS = {name[:2].upper(): name for name in SEMANTICS}
_TASKS = [f"{question}-{code}" for question in ("DC", "DS", "SE", "EE") for code in _SEMANTICS]


def _list_problems(context: click.Context, option: click.Parameter, wanted: bool) -> None:
    if wanted:
        click.echo(f"[{','.join(_TASKS)}]")
        context.exit()


@click.command("aba")
@click.option("-p", "task", metavar="TASK", required=True, help="The task, such as DC-CO.")
@click.option("-f", "path", metavar="FILE", required=True, help="The framework.")
@click.option("-a", "query", metavar="QUERY", help="The sentence that DC or DS asks about.")
@click.option("--explain", is_flag=True, help="Show the arguments behind the answer to DC or DS.")
@click.option(
    "--problems",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_list_problems,
    help="List the tasks.",
)
@limit_option
@json_option
def aba_command(
    task: str, path: str, query: str | None, explain: bool, limits: Limits, as_json: bool
) -> None:
    """Answer a question about an assumption-based argumentation framework.

    A task is DC (does some extension derive the query?), DS (does every one?), SE (some extension)
    or EE (each extension), a dash, and AD, CO, GR, PR or ST for the semantics. FILE is in the
    format of ICCMA 2023, ASPforABA or CaSAPI.
    """
    if task.upper() not in _TASKS:
        raise click.UsageError(f"unknown task {task!r}. Choose from {', '.join(_TASKS)}.")
    question, code = task.upper().split("-")
    if question in ("DC", "DS") and query is None:
        raise click.UsageError(f"{task} asks about a sentence. Give it with -a.")
    if question in ("SE", "EE") and (query is not None or explain):
        raise click.UsageError(f"{task} takes neither -a nor --explain. Use DC or DS for those.")
    framework, semantics = load_framework(path, limits=limits), _SEMANTICS[code]
    # The competition's header declares every number, mentioned or not.
    if query is not None and not query.isdigit() and not framework.mentions(query):
        nearest = suggestion(query, framework.sentences)
        warn(f"{path}: the framework does not mention `{excerpt(query)}`.{nearest}")
    if query is None:
        _show_extensions(framework, semantics, question == "EE", as_json)
    elif explain:
        dispute = framework.explain(query, semantics, skeptical=question == "DS")
        show(dispute, as_json, f"{'YES' if dispute.accepted else 'NO'}\n{dispute}")
    else:
        ask = framework.credulous if question == "DC" else framework.skeptical
        accepted = ask(query, semantics)
        show({"accepted": accepted}, as_json, "YES" if accepted else "NO")


def _show_extensions(framework: Framework, semantics: str, each: bool, as_json: bool) -> None:
    order = {name: rank for rank, name in enumerate(framework.assumptions)}

    def listed(extension: Iterable[str]) -> list[str]:
        return sorted(extension, key=order.__getitem__)

    found = framework.extensions(semantics) if each else iter([framework.extension(semantics)])
    extensions = (listed(extension) for extension in found if extension is not None)
    if as_json:
        result = {"extensions": list(extensions)} if each else {"extension": next(extensions, None)}
        show(result, as_json)
        return
    lines = (" ".join(["w", *extension]) for extension in extensions)
    show(next(lines, "NO"), as_json)
    for line in lines:
        show(line, as_json)
