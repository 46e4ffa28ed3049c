"""Supervised worker processes, in which brains are played.

A `worker` does one job at a time. A command gives a `batch` of jobs to a worker on each core. A
server has a `crew`, which does its rooms' errands as they come, and keeps out of its way.
"""
