"""Stars, values beyond the ends, and faults, as the terminal and the report give them."""

from dataclasses import replace

from helpers import clip, result_of, scale

from voicecheck.core.candidate import summarise
from voicecheck.present import evidence, summary
from voicecheck.present.remarks import Records, remarks


def names(result):
    return [row[0] for row in summary.table(result)[1]]


def test_only_a_ready_candidate_gets_a_star():
    result = result_of(good=[(0.8, 0.9)], beaten=[(0.75, 0.8)], leaky=[(1.3, 0.1)])
    assert result.unbeaten == {"good", "leaky"}
    assert names(result) == ["good ★", "beaten", "leaky"]
    assert names(result_of(leaky=[(1.3, 0.1)], other=[(0.1, 1.0)])) == ["leaky", "other"]


def test_a_ratio_is_explained_only_where_it_shows_as_beyond_an_end():
    def said(voice, pronunciation, **options):
        result = result_of(scale(**options), one=[(voice, pronunciation)])
        return [line for line in remarks(result, "one", Records()) if " means " in line]

    assert said(1.004, 0.0) == []
    assert said(1.31, -1.33) == [
        "Voice 131% means closer than your own takes. The ceiling is an average, not a limit.",
        "Pronunciation -133% means more accented than you. The floor is an average, not a limit.",
    ]
    assert "than you." not in said(0.5, -0.2, floor_is_typical=True)[0]


def test_history_and_decisions_count_faults():
    clips = [clip(0.9, 0.9, f"s{n}", faults=["echo"] * (n < 2)) for n in range(4)]
    result = replace(result_of(), candidates=(summarise("one", clips, scale()),))
    (entry,) = evidence.evidence_of(result)["candidates"]
    assert evidence.standing(entry) == "Faulty; voice 90%, pronunciation 90%; faults in 2 clips"
