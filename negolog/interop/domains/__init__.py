"""Competition scenarios, in Genius XML, GeniusWeb JSON and NegMAS YAML."""

from negolog.interop.domains.folder import load_domain, load_parties, load_scenarios

__all__ = ["load_domain", "load_parties", "load_scenarios"]
