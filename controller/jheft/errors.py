"""The two ways in which jheft itself fails. `cli.main` turns them into messages and exit codes."""


class JheftError(Exception):
    """jheft could not do what was asked. The message names the cause and the remedy."""

    exit_code = 91


class InputError(JheftError):
    """Bad usage or input, found before anything was started. The message starts with the place."""

    exit_code = 2
