"""What the user chooses about an export."""

ENGINES = ("unreal", "unity", "godot")
ORIGINS = ("scene", "root")  # what an asset's origin is: the scene's own, or the mechanism's root
