"""A sample game, played through the same code as a real one."""
