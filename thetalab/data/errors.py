"""Every reader of files raises this one error."""


class InputError(ValueError):
    """A file cannot be used. The message, in plain text, names the file, the cause and the fix."""
