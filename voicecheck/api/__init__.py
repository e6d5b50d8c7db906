"""The Python API, which the commands and the window call too."""
