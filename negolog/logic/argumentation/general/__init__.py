"""Frameworks that have preferences, or are not flat. `asp/aba_general.lp` has the definitions."""
