"""A result as words, JSON, CSV and the report, for the window and the commands alike."""
