"""A scene played by tactics alone, over and over, and what its endings add up to."""




MOST_ROUNDS = 50
