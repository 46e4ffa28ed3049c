"""A room that holds the tic-tac-toe queue and all of its matches."""
