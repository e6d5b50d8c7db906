"""The view of a panel: people by candidates."""
