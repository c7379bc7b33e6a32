"""The docking hoist's parts, in metres."""
