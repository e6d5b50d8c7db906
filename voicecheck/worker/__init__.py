"""The window's second process, which runs the models and the long jobs."""
