"""The two errors that have no exact counterpart in Python. Other invalid input raises `ValueError` or `TypeError`."""


class NotFoundError(KeyError):
    """The world has no such id or name, or no longer has it."""

    def __str__(self) -> str:
        # `KeyError` would put the message in quotes.
        return Exception.__str__(self)


class PendingError(BlockingIOError):
    """A client lacks edits or elevation data that a query needs. Call `Client.update`, and ask again."""
