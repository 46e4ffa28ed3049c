"""A Python brain in a process of its own, where it can do whatever its user can.

`attended` and `trusted` are the players. Each has a `parent.BrainProcess`, which talks over a
`channel` to the `child`.
"""
