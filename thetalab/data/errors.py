"""The one error that readers raise."""


class InputError(ValueError):
    """A file that cannot be used. The message, in plain text, names the file, the cause and the fix."""
