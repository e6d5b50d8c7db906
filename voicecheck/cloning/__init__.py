"""Running a user's cloner."""
