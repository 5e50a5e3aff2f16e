"""The Prolog modules, installed as `negolog.prolog`."""
