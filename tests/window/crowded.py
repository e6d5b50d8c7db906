"""A hand-made result that is hard to show: a grid of twelve, long Japanese names, and faults."""

from dataclasses import replace

import numpy as np
from helpers import clip, tone

from voicecheck.audio.sound import prepare
from voicecheck.core.candidate import summarise
from voicecheck.core.result import Result
from voicecheck.core.ruler import Axis, Baseline, Level, Score
from voicecheck.gui.clones import regrouping
from voicecheck.gui.generate.dialog import GenerateDialog
from voicecheck.gui.generate.produce_dialog import ProduceDialog
from voicecheck.gui.generate.tools import KitDialog
from voicecheck.gui.importing.dialogs import ImportDialog, WhoseDialog
from voicecheck.gui.importing.pair_dialog import PairDialog
from voicecheck.gui.importing.sentences_dialog import SentencesDialog
from voicecheck.gui.listen.answers_dialog import AnswersDialog
from voicecheck.gui.listen.blind_setup import BlindSetup
from voicecheck.gui.panel.import_dialog import ImportPanelDialog
from voicecheck.gui.record import reference_dialogs
from voicecheck.gui.shell.manual import Manual
from voicecheck.gui.shell.scorers_dialog import ScorersDialog, UploadDialog
from voicecheck.gui.verdict.dialogs import DecideDialog, ReportDialog
from voicecheck.gui.widgets.candidates_dialog import CandidatesDialog
from voicecheck.gui.widgets.message import Message
from voicecheck.study.folder import StudyFolder

GRID = [
    f"chatterbox/exaggeration={e},cfg_weight={c}"
    for e in ("0.3", "0.5", "0.7", "1.0")
    for c in ("0.0", "0.3", "0.5")
]
BEYOND, FAULTY, UNMEASURED = (
    f"日本語話者向け音声クローン実験その{n}番目の静かな部屋での録音" for n in "一二三"
)
SENTENCES = {
    "jvs001_058": "Could you send me the report before the meeting?",
    "jvs001_085": "The weather was rather rough on Thursday.",
    "jvs001_131": "I really like the library near the river.",
    "jvs002_131": "Please leave the parcel at the front desk.",
    **{f"s{n:02}": f"We thought about the problem for {n} days." for n in range(5, 21)},
}
BASELINES = {
    axis: Baseline(
        *(Level({f"t{n}": end + 0.02 * (-1) ** n for n in range(20)}) for end in ends), "hand-made"
    )
    for axis, ends in zip(Axis, ((0.25, 0.75), (0.4, 0.9)), strict=True)
}


def crowded_study(root):
    """A study on disk with a tone for a take and a reference, and a result that goes with it."""
    root.mkdir(parents=True)
    rows = "".join(f"{name},{text}\n" for name, text in SENTENCES.items())
    (root / "sentences.csv").write_text("id,text\n" + rows)
    for file in ("takes/tone.wav", "reference/reference.wav"):
        tone(seconds=1).save(root / file)
    StudyFolder.open(root, create=True)
    return crowded_result()


def every_dialog(window):
    """Open each dialog on the crowded study in turn. It is closed when the next is asked for."""
    model, root = window.model, window.model.study.root
    candidate = model.result.judgements[FAULTY].candidate
    playback, reference = window.playback, root / "reference/reference.wav"
    model.select(FAULTY)
    for make in (
        lambda: DecideDialog(window, model),
        lambda: ReportDialog(window, model),
        lambda: Message(window, "History", [(BEYOND, GRID)]),
        lambda: Manual(window),
        lambda: ScorersDialog(window, model),
        lambda: UploadDialog(window, model),
        lambda: ImportPanelDialog(window, model, None, print),
        lambda: SentencesDialog(window, model),
        lambda: WhoseDialog(window, {"Clones": print}),
        lambda: ImportDialog(window, model, playback, [root / BEYOND]),
        lambda: PairDialog.for_clips(window, model, playback, candidate.faulty),
        lambda: regrouping.RenameDialog(window, model, candidate),
        lambda: regrouping.MergeDialog(window, model, candidate),
        lambda: regrouping.SplitDialog(window, model, candidate),
        lambda: GenerateDialog(window, model),
        lambda: ProduceDialog(window, model),
        lambda: KitDialog(window, [BEYOND, FAULTY], print),
        lambda: reference_dialogs.RenameDialog(window, model, reference),
        lambda: reference_dialogs.TrimDialog(window, model, reference, prepare(tone()), "Hello."),
        lambda: CandidatesDialog(window, model.result, GRID[:3], 7, print),
        lambda: BlindSetup(window, model, print),
        lambda: AnswersDialog(window, model),
    ):
        dialog = make()
        dialog.show()
        yield dialog
        dialog.close()


def crowded_result():
    random = np.random.default_rng(0)
    centres = {name: (0.62 + 0.025 * n, 0.9 - 0.022 * n) for n, name in enumerate(GRID)}
    centres |= {BEYOND: (1.31, -1.33), FAULTY: (0.95, 0.93), UNMEASURED: (0.5, 0.5)}

    def made(name, number, sentence):
        voice, pronunciation = (
            BASELINES[axis].floor.mean + 0.5 * (centre + random.normal(0, 0.06))
            for axis, centre in zip(Axis, centres[name], strict=True)
        )
        if name == UNMEASURED:
            voice = pronunciation = Score(reason="the clip is silent")
        faults = {1: ["missing_words"], 2: ["clipped", "echo"]}.get(number % 4, [])
        faulty = name == FAULTY or (name in (GRID[0], BEYOND) and number == 2)
        return clip(
            voice, pronunciation, sentence, f"clones/{name}/{sentence}.wav", faults * faulty
        )

    def own(file, sentence):
        return replace(clip(0.75, 0.4, sentence, file), digest=file, holds_speech=True)

    candidates = [
        summarise(name, [made(name, *one) for one in enumerate(list(SENTENCES)[:-1])], BASELINES)
        for name in centres
    ]
    return Result(
        BASELINES,
        tuple(candidates),
        takes=tuple(own("takes/tone.wav", sentence) for sentence in list(SENTENCES)[:12]),
        references=(own("reference/reference.wav", None),),
        sentences=SENTENCES,
    )
