"""Reading threads and posting to them."""
