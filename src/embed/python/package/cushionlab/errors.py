"""What bad input raises."""


class InputError(ValueError):
    """Its text names the file, the field, the value and the remedy, as far as they are known."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field
        """The key or JSON path at fault, if there is one."""

    def __str__(self) -> str:
        return str(self.args[0])


class UnknownNameError(InputError, KeyError):
    """A key, a ball or a built-in name is not known."""


class FileError(InputError, OSError):
    """A file could not be read or written."""
