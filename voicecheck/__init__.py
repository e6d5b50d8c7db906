"""Is this voice clone good enough, before you pay for training?

The public names are imported when first used, so that importing the package is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from voicecheck.api.study import Study as Study
    from voicecheck.core.checked import Checked as Checked
    from voicecheck.core.faults import Fault as Fault
    from voicecheck.core.result import Result as Result
    from voicecheck.core.verdict import Verdict as Verdict
    from voicecheck.support.errors import VoicecheckError as VoicecheckError

_MODULES = {
    "Study": "api.study",
    "Checked": "core.checked",
    "Fault": "core.faults",
    "Result": "core.result",
    "Verdict": "core.verdict",
    "VoicecheckError": "support.errors",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'voicecheck' has no attribute {name!r}")
    return getattr(import_module(f"voicecheck.{_MODULES[name]}"), name)
