"""Files for Unreal, Unity and Godot."""
