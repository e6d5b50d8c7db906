"""The ways to call a cloner, and the table of those known by name."""
