"""Tic-tac-toe: the board, and who plays whom."""
