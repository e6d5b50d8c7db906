"""A study folder, and everything that is done with one."""
