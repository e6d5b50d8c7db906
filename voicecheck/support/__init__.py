"""Plumbing that every layer shares: errors, limits, files, tables, the web and parallel work."""
