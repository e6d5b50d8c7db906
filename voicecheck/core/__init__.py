"""The ruler and its statistics, on the standard library alone."""
