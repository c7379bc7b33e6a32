"""The life of a door arm in a scene: build, fit, rebind, copy out."""
