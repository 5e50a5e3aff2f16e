"""Competition scenarios, in Genius XML and GeniusWeb JSON."""

from negolog.interop.domains.folder import load_domain, load_parties

__all__ = ["load_domain", "load_parties"]
