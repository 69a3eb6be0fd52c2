"""The SQLite state: journal, posts and drafts."""
