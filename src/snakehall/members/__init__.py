"""Who is who. A *member* is one person on this server, whatever her name, room or device.

She has a permanent id, a name and a lock, and a *membership* of each room in which that name is
hers. The `Roll` holds every member, and keeps each room's roster up to date. The `Door` settles who
a join or a request is from, and says what must change for it.

Nothing here has a clock or does I/O. `runtime/members.py` stores each change before it is applied.
"""
