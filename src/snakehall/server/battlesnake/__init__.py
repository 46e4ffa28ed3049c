"""`snakehall battlesnake`: a brain, served as a Battlesnake bot.

`app` answers the engine's calls. `games` keeps a `Thinker` for each snake of ours in each game,
and holds it to the request's time. A thinker is the brain in a process of its own, so that games
share no globals, and one that hangs holds up no other.
"""
