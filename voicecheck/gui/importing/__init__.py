"""Dialogs that put audio and sentences into a study."""
