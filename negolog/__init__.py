"""Negotiating agents whose rules are logic programs.

Every public name is imported on first use, so `import negolog` costs next to nothing.
"""

from importlib import import_module
from typing import Any

from negolog.hooks import HOOKS

_HOMES = {
    "agent": "Agent by_name load_agent load_agents parse_agent parse_agents",
    "service": "Desk",
    "dialogue": "PASS Dialogue Move Outcome Player Rules Table Turn View run",
    "errors": "LimitError NegologError SetupError SpecError StrategyError",
    "experiments": "Customer replay run_trials simulate tournament tune",
    "interop.domains": "load_domain",
    "interop.prolog": "PrologStrategy",
    "limits": "Limits",
    "logic.abduction": "BeliefSet",
    "logic.argumentation": "Framework load_framework",
    "logic.evidence": "Sentence Theory Value",
    "logic.explanation": "Explanation Reason Verdict",
    "logic.proposal": "Proposal",
    "proofs": "diff extreme prove",
    "protocols": "load_dialogue register_protocol",
    "protocols.argue": "argue",
    "protocols.bargaining": "Concession bargain pareto_frontier prepare validate_conflict",
    "protocols.bilateral": "ACCEPT REJECT Strategy",
    "protocols.conversation": "Conversation Refused Stale Waiting",
    "protocols.inquiry": "inquire review",
    "protocols.majority": "Chair IdleChairWarning convene opposing_rate",
    "protocols.proposals": "audit find_deal find_deals negotiate",
    "protocols.reallocation": "reallocate",
    "report.exports": "export_report",
    "report.page": "write_report",
}
_HOME_OF = {name: module for module, names in _HOMES.items() for name in names.split()}

__all__ = list(_HOME_OF)

HOOKS.update(
    conclusions="negolog.logic.conclusions:conclusions",
    words="negolog.report.wording:words",
    html="negolog.report.notebook:html",
    conversation="negolog.protocols.conversation:Conversation",
    resume="negolog.protocols.conversation:resume",
)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"{__name__}.{_HOME_OF[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
