"""Which parts of a post count: commands, summaries, story, and not speech or quotes."""
