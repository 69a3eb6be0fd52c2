"""Everything that speaks HTTP to a forum: following a thread, logging in and posting."""
