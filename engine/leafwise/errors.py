"""The errors that a user is meant to read."""


class InputError(ValueError):
    """A fault in the user's file or choices. The message names the place, then the remedy."""


class Cancelled(Exception):
    """The user stopped the job."""
