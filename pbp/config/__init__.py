"""The GM's configuration file."""
