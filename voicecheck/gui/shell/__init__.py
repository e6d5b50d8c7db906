"""The window's frame: starting it, its menus and its status strip."""
