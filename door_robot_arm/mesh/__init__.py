"""The quad modelling kit. No scene access."""
