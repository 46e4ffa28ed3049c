"""The error that people are shown without a traceback."""


class MistakeError(Exception):
    """Something that a person can put right. Its text says how, so it needs no traceback."""
