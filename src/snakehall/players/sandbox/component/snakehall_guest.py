"""The guest's entry point. It is imported once, while the guest is built, and then frozen."""

import wit_world

from snakehall.players.sandbox.guest.brain import GuestBrain
from snakehall.players.sandbox.guest.preparation import prepare

_brain = GuestBrain(wit_world)


class WitWorld(wit_world.WitWorld):  # type: ignore[misc]
    load = staticmethod(_brain.load)
    move = staticmethod(_brain.move)
    set_viewpoint = staticmethod(_brain.set_viewpoint)
    trace = staticmethod(_brain.trace)


prepare(_brain, wit_world)
