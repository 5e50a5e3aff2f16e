"""Words for `negolog check`: the summary of a spec, and notes on likely mistakes in it."""

from textwrap import fill

from negolog.jsonable import Json
from negolog.remarks import Remark
from negolog.report.wording import describe

MOST_SAYABLE = 60


def summary(agent: dict[str, Json]) -> str:
    """What `negolog check` says of one agent."""
    sections = ", ".join(f"{name} {size:,}" for name, size in agent["sections"].items())
    lines = [f"{agent['path']}: {agent['name']} is sound ({sections or 'no sections'})."]
    if agent["partners"]:
        lines.append(f"  It has terms of its own for: {', '.join(agent['partners'])}")
    if (sayable := agent["may_say"]) is not None:
        listed = ", ".join(sayable[:MOST_SAYABLE]) or "nothing"
        if len(sayable) > MOST_SAYABLE:
            listed += f" and {len(sayable) - MOST_SAYABLE:,} more, which --json lists"
        text = f"  It may say: {listed}"
        lines.append(fill(text, 80, subsequent_indent="    ", break_on_hyphens=False))
    return "\n".join(lines)


@describe.register
def _remark(remark: Remark) -> str:
    subject, partner = f"`{remark.subject}`", remark.partner
    match remark.kind:
        case "never holds":
            text = f"{subject} can never hold: no rule concludes it, and it is no hypothesis."
        case "only heard":
            name, _, arity = remark.subject.partition("/")
            text = f"nothing in the spec supplies {subject}, so it holds only if it is heard. If "
            text += f"that is meant, add `#defined {name}/{arity or 0}.`"
        case "unread":
            text = f"no rule asks for {subject}, so this forbids nothing. A constraint with a name "
            text += "is written `name: :- ...`."
        case "unread input":
            text = f"no rule reads the input {subject}, so its value decides nothing."
        case "unreachable":
            text = f"no rule concludes the goal {subject}, so no deal can be for it."
        case "no evidence":
            text = f"nobody has evidence on {subject}, and no rule concludes it."
        case "optional constraint":
            text = "a constraint under `pa` can always be left out. Move it to `pr`."
        case "private to":
            text = f"{partner} will never speak of {subject}. To let it, "
            text += f"add `{remark.subject}.` under `declare public:` in its spec."
        case _:
            text = f"{partner} never mentions {subject}."
    hint = f" Did you mean `{remark.nearest}`?" if remark.nearest else ""
    return f"{remark.path}:{remark.line}: note: {text}{hint}"
