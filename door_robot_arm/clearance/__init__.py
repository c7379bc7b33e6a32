"""Least distances and crossings between moving triangle meshes. Nothing here reads the scene."""
