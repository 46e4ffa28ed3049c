"""What a tournament and a contest room share: one headless game, heats and ratings."""
