"""The errors that efire raises on purpose."""


class EfireError(Exception):
    """Something that the user can put right. The message says how."""


class InputError(EfireError):
    """A file, table or setting is wrong, so trying again cannot help."""
