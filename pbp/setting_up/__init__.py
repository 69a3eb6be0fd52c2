"""Setting up games, sheets and scenes: the files that a GM would otherwise write."""
