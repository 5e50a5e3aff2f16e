"""Reads negotiation scenarios in the formats of Genius (XML), GeniusWeb (JSON) and NegMAS (YAML).

A scenario is a domain, which lists the issues, and a utility profile for each party.
"""

from negolog.interop.domains.folder import load_domain, load_parties, load_scenarios

__all__ = ["load_domain", "load_parties", "load_scenarios"]
