"""Judges a mechanism as it stands in the scene."""
