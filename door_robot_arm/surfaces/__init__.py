"""Materials, texture sets, baked masks and the maps that engines need."""
