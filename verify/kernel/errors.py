"""The failures that reach a user, each with its exit code."""


class VerifyError(Exception):
    """A failure whose message is one line that names the cause."""

    exit_code = 1


class Rejected(VerifyError):
    """A certificate is missing, damaged, or does not establish what it says."""


class InputError(VerifyError):
    """Bad usage or a malformed input."""

    exit_code = 2


class LimitError(VerifyError):
    """The job is past a stated limit."""

    exit_code = 3


class Undecided(VerifyError):
    """Nothing could be established; the message gives the reason."""

    exit_code = 3


class Undefined(Undecided):
    """Evaluation met a value such as x/0, which proves nothing and refutes nothing."""
