"""The colour and the shape of each verdict. The shape is there so that colour is never alone."""

from voicecheck.core.verdict import Verdict

# For a light background, then for a dark one.
COLOURS = {
    Verdict.READY: ("#11804a", "#4cc98a"),
    Verdict.FAULTY: ("#0b7285", "#5ccbdd"),
    Verdict.ACCENT_LEAKAGE: ("#a85a00", "#f0a848"),
    Verdict.NOT_YOUR_VOICE: ("#6b4fc9", "#ab96f5"),
    Verdict.NEITHER: ("#c23440", "#f57f87"),
    Verdict.NOT_MEASURED: ("#667085", "#98a2b3"),
}
SHAPES = {
    Verdict.READY: "●",
    Verdict.FAULTY: "▼",
    Verdict.ACCENT_LEAKAGE: "▲",
    Verdict.NOT_YOUR_VOICE: "■",
    Verdict.NEITHER: "◆",
    Verdict.NOT_MEASURED: "○",
}
