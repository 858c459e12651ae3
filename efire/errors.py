"""The errors that efire raises on purpose."""


class EfireError(Exception):
    """Something that the user can put right. The message says how."""

    exit_status = 2


class InputError(EfireError):
    """A file, table or setting is wrong, so trying again cannot help."""
