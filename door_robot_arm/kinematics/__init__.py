"""Formulas that serve both NumPy and drivers. No scene access."""
