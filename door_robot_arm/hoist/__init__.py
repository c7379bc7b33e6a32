"""Builds the docking hoist and works its controls."""
