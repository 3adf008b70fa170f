"""Kingmaker's exceptions."""


class Error(Exception):
    """Bad data or a failed operation. The message names the cause."""


class UsageError(Error, ValueError):
    """A request that makes no sense whatever the data: an unknown setting, a value out of range."""
