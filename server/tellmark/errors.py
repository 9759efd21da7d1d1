"""The one exception that users are meant to see."""


class TellmarkError(Exception):
    """A fault with a stable `code` and a sentence that says what to do."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


def describe(error: Exception) -> str:
    """One line for a person, without Python's `[Errno 28]`."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return str(error)
