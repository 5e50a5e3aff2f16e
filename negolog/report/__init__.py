"""Presenting results as sentences, terminal output and HTML. The reasoning is done elsewhere."""
