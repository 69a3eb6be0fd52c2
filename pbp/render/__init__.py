"""Events to posts and logs, through the templates."""
