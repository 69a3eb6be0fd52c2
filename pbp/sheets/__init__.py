"""Character sheets as players post them, read into the tables that a scene takes."""
