"""Errors whose message is written for the user."""


class VoicecheckError(Exception):
    """Something the user can understand and put right. The message names the cause."""


class BadAudio(VoicecheckError):
    """The audio itself cannot be measured, so trying again would change nothing."""


class NoSpeech(BadAudio):
    """The file decodes, but holds too little speech."""


class ScorerUnavailable(VoicecheckError):
    """A model or service could not be used. The audio may be fine, so this is never cached."""


class Cancelled(VoicecheckError):
    """The user stopped the work."""


def explain(error: BaseException) -> str:
    """Any error as a line for the user."""
    if isinstance(error, VoicecheckError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else error.strerror
    return f"{type(error).__name__}: {error}"
