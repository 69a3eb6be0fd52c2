"""The parts of the page reader: bytes in, posts out, and no network."""
