"""A game master's assistant for tabletop games played on forums and in blog comments."""

__version__ = "0.1.0"
