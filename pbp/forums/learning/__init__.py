"""What `pbp.forums.learn` needs to work out a profile. Reading a page uses none of it."""
