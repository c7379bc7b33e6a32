"""Turns formulas into drivers on objects and bones."""
