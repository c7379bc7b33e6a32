"""The search for a placement. No scene access."""
