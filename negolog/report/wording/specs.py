"""Words for a spec that has been checked."""

from textwrap import fill

from negolog.jsonable import Json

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
