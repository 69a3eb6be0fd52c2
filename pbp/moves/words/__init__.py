"""From text to terms: word forms, the vocabulary and the names of the scene."""
