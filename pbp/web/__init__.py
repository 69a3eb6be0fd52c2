"""The GM's desk."""
