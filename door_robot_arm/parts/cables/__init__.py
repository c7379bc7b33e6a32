"""The arm's cables, and all that holds them."""
