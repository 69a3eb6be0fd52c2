"""Files and values as people really type and save them."""
