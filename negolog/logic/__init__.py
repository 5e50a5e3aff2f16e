"""Reasoning for one agent or several: abduction, argumentation, evidence, plans and utility.

Nothing here sends or receives moves.
"""
