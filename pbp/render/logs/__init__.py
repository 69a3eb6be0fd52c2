"""Combat logs: a game retold from its published posts, through the same view as the posts themselves."""
