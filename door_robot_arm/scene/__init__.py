"""Reads the scene and makes objects in it."""
