"""Errors whose message is written for the user."""


class BadInput(ValueError):
    """Something that the user gave cannot be used. The message names it and the cause."""


class BadMethod(BadInput):
    """A method's name or parameters are wrong."""
