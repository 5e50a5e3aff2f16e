"""Reasoning: abduction, argumentation, evidence, plans and utility. Nothing here talks."""
