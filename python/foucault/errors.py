"""What foucault raises and warns of. The messages are those of the commands."""


class Error(RuntimeError):
    """A failure that is not the input's fault, such as a full disk or a solve that misses its tolerance."""


class InputError(Error, ValueError):
    """Input that must be mended. The message names the input, the place and the cause."""


class FoucaultWarning(UserWarning):
    """A doubt that a command would print as a warning."""


class NeedsSolver(Exception):
    """Internal: the job must be started again where the finite-element libraries are loaded."""
