"""Checking by ear: rows to hear side by side, and blind tests."""
