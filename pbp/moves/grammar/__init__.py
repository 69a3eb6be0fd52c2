"""Free text to moves: clauses, then their heads and subjects, then intents, then roles."""
