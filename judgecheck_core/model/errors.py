"""The errors that users are meant to read."""


class JudgecheckError(Exception):
    """A failure whose message names the cause and, where there is one, the remedy."""


class InputError(JudgecheckError, ValueError):
    """Data or settings that cannot be used as they are."""


class StoreError(JudgecheckError):
    """Something could not be read from, or written to, a store on disk."""
