"""How a challenge is played and judged. The page and the server both run this very code.

A challenge's `Task` says what a brain must do. A *trial* is one position, or one duel, that a seed
makes from the task. A `Check` plays a brain in trial after trial, until it has passed or failed.
The challenges themselves, with their words and their solutions, are in `course`.
"""
