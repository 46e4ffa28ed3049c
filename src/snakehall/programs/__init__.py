"""A program in any language as a player, with no server.

A starter is first built (`building`). For each match its command is run (`process`), and is given
the address of a listener of its own (`listener`). There it meets what looks like a contest with one
game in it (`game_messages`). `player` ties these together.
"""
