"""Is this voice clone good enough, before you pay for training?

The public names are imported when first used, so that importing the package is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from voicecheck.api.judging import judge as judge
    from voicecheck.api.panel import Panel as Panel
    from voicecheck.api.panel import PanelResult as PanelResult
    from voicecheck.api.results import CandidateResult as CandidateResult
    from voicecheck.api.results import ClipResult as ClipResult
    from voicecheck.api.results import StudyResult as StudyResult
    from voicecheck.api.study import Study as Study
    from voicecheck.core.checked import Checked as Checked
    from voicecheck.core.faults import Fault as Fault
    from voicecheck.core.faults import FaultKind as FaultKind
    from voicecheck.core.ruler import Axis as Axis
    from voicecheck.core.verdict import Verdict as Verdict
    from voicecheck.support.errors import Cancelled as Cancelled
    from voicecheck.support.errors import VoicecheckError as VoicecheckError
    from voicecheck.support.work import Control as Control

_MODULES = {
    "Study": "api.study",
    "Panel": "api.panel",
    "PanelResult": "api.panel",
    "judge": "api.judging",
    "StudyResult": "api.results",
    "CandidateResult": "api.results",
    "ClipResult": "api.results",
    "Checked": "core.checked",
    "Fault": "core.faults",
    "FaultKind": "core.faults",
    "Axis": "core.ruler",
    "Verdict": "core.verdict",
    "VoicecheckError": "support.errors",
    "Cancelled": "support.errors",
    "Control": "support.work",
}
__all__ = list(_MODULES)


def __dir__() -> list[str]:
    return sorted({*globals(), *_MODULES})


if not TYPE_CHECKING:  # A type checker would otherwise take any misspelt name for one of these.

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module 'voicecheck' has no attribute {name!r}")
        return getattr(import_module(f"voicecheck.{_MODULES[name]}"), name)
