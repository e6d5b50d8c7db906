"""Copying audio into a study, and pairing it with sentences."""
