"""Grounding and solving with clingo."""
