"""A post's words to moves."""
