"""`negolog aba`, which takes the arguments of a solver in ICCMA, the argumentation competition."""

import click

from negolog.cli.competition import TASKS, accepts, checked, in_order, load, verdict, witness
from negolog.cli.inputs import has_inputs, input_options, with_inputs
from negolog.cli.options import json_option, limit_option, show
from negolog.limits import Limits
from negolog.logic.argumentation import Framework


def _list_problems(context: click.Context, option: click.Parameter, wanted: bool) -> None:
    if wanted:
        click.echo(f"[{','.join(TASKS)}]")
        context.exit()


class _CompetitionCommand(click.Command):
    """Prints the version and author when called with no arguments, as ICCMA requires."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args:
            from importlib.metadata import version

            click.echo(f"negolog {version('negolog')}\nThe negolog project")
            ctx.exit()
        return super().parse_args(ctx, args)


@click.command("aba", cls=_CompetitionCommand)
@click.option("-p", "task", metavar="TASK", help="The task, such as DC-CO.")
@click.option("-f", "path", metavar="FILE", required=True, help="The framework.")
@click.option("-a", "query", metavar="QUERY", help="The sentence that DC or DS asks about.")
@click.option("--explain", is_flag=True, help="Show the arguments behind the answer to DC or DS.")
@click.option("--to", "format_", metavar="FORMAT", help="Print the framework in another format.")
@click.option("--agent", "name", metavar="NAME", help="The agent, if a spec has several.")
@click.option(
    "--problems",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_list_problems,
    help="List the tasks.",
)
@input_options
@limit_option
@json_option
def aba_command(
    task: str | None,
    path: str,
    query: str | None,
    explain: bool,
    format_: str | None,
    name: str | None,
    limits: Limits,
    as_json: bool,
) -> None:
    """Answer a question about an assumption-based or abstract argumentation framework.

    A task is DC (does some extension derive the query?), DS (does every one?), SE (some extension)
    or EE (each extension), a dash, and AD, CO, GR, PR, ST, SST or ID for the semantics. FILE is a
    spec with `arguments`, or is in a format of ICCMA (p aba, p af, apx or tgf), ABALearn, ABAplus,
    ASPforABA, CaSAPI, flexABle or Tweety.
    """
    if format_ and not (task or query or explain):
        text = _framework(path, None, name, limits).dumps(format_)
        show({"text": text}, as_json, text.removesuffix("\n"))
        return
    if format_ or task is None:
        raise click.UsageError("give either a task, with -p, or a format, with --to.")
    if task.upper() not in TASKS:
        raise click.UsageError(f"unknown task {task!r}. Choose from {', '.join(TASKS)}.")
    question, semantics = TASKS[task.upper()]
    if question in ("DC", "DS") and query is None:
        raise click.UsageError(f"{task} asks about a sentence. Give it with -a.")
    if question in ("SE", "EE") and (query is not None or explain):
        raise click.UsageError(f"{task} takes neither -a nor --explain. Use DC or DS for those.")
    framework = _framework(path, query, name, limits)
    if query is None:
        _show_extensions(framework, semantics, question == "EE", as_json)
    elif explain:
        dispute = framework.explain(query, semantics, skeptical=question == "DS")
        show(dispute, as_json, f"{verdict(dispute.accepted)}\n{dispute}")
    else:
        accepted = accepts(framework, question, query, semantics)
        show({"accepted": accepted}, as_json, verdict(accepted))


def _framework(path: str, query: str | None, name: str | None, limits: Limits) -> Framework:
    if name is None and not has_inputs():
        return load(path, query, limits)
    from negolog.agent import load_agent

    agent = with_inputs([load_agent(path, name, limits=limits)])[0]
    if "arguments" not in agent.spec.sections:
        raise agent.spec.error("this agent has no framework. Add `declare arguments:`.")
    return checked(agent.framework, path, query)


def _show_extensions(framework: Framework, semantics: str, each: bool, as_json: bool) -> None:
    found = framework.extensions(semantics) if each else iter([framework.extension(semantics)])
    if as_json:
        listed = (in_order(framework, extension) for extension in found if extension is not None)
        show({"extensions": list(listed)} if each else {"extension": next(listed, None)}, as_json)
        return
    show(witness(framework, next(found, None)), as_json)
    for extension in found:
        show(witness(framework, extension), as_json)
