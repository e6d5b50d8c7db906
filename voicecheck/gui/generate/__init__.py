"""Dialogs that run a cloner."""
