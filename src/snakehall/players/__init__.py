"""The ways of being a Player: a house bot, a Python file, or a Battlesnake bot's URL."""
