"""Speed and scale measurements. Run them with `make bench`."""
