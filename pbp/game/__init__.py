"""The use cases that the command line, the desk and the worker share."""
