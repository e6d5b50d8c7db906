"""A panel's statistics, on hand-made people."""

from dataclasses import replace

import pytest
from helpers import clip, read_csv, result_of, scale

from voicecheck.api.panel import PanelResult
from voicecheck.core.candidate import summarise
from voicecheck.core.details import Details, Method
from voicecheck.core.panel import Person
from voicecheck.core.result import Result
from voicecheck.core.ruler import Axis
from voicecheck.present import panel as words
from voicecheck.present.report import write_panel_report

SCORES = {"r": (0.9, 0.9), "a": (0.9, 0.3), "v": (0.5, 0.9), "-": (None, None)}
ZERO_SHOT, TRAINED = Details(method=Method.ZERO_SHOT), Details(method=Method.TRAINED)


def panel_of(details=None, target=0.9, **candidates):
    """Each candidate is a letter of SCORES for each person, or a space where they lack it."""
    people = []
    for n, letters in enumerate(zip(*candidates.values(), strict=True)):
        own = {c: [SCORES[s]] for c, s in zip(candidates, letters, strict=True) if s != " "}
        people.append(Person.of(f"p{n}", replace(result_of(**own), details=details or {})))
    return PanelResult(tuple(people), target)


def test_the_documented_json():
    printed = panel_of(x="ra").to_json()
    (entry,) = printed["candidates"]
    assert (printed["format"], printed["people"]) == (1, ["p0", "p1"])
    assert (entry["name"], entry["people"], entry["ready"]) == ("x", 2, 1)
    assert (round(entry["low"], 2), round(entry["high"], 2)) == (0.01, 0.99)
    assert entry["verdicts"] == {"p0": "ready", "p1": "accent_leakage"}
    assert entry["failures"] == {"p1": "pronunciation 30%; provisional"}


def test_people_who_were_not_measured_are_apart_and_never_failures():
    result = panel_of(x="rr- ", never="--- ")
    result = replace(result, studies=(*result.studies, Person("broken", problem="it is locked")))
    x, never = result
    assert (x.people, x.ready, x.failures, len(x.verdicts)) == (2, 2, {}, 5)
    assert list(x.unmeasured.items())[1:] == [
        ("p3", "the study has no clips of this candidate"),
        ("broken", "it is locked"),
    ]
    assert "2 of 2 people (95% interval 15 to 100%; 3 not measured)" in result.headline
    assert (never.people, never.share, never.low, never.standing) == (0, None, None, "not_measured")
    assert panel_of(x="--").headline == "No candidate could be measured for anybody yet."


def test_a_person_with_faulty_clones_is_a_failure_with_its_cause():
    clips = [clip(0.9, 0.9, f"s{n}", faults=["echo"]) for n in range(3)]
    person = Person.of("aiko", Result(scale(), (summarise("x", clips, scale()),)))
    assert PanelResult((person,))["x"].failures == {"aiko": "echo in 3 clips"}


def test_a_ready_person_with_a_fault_counts_as_ready_and_is_marked():
    def person(name, faults):
        clips = [clip(0.9, 0.9, f"s{n}", faults=faults if n == 0 else []) for n in range(5)]
        return Person.of(name, Result(scale(), (summarise("x", clips, scale()),)))

    result = PanelResult((person("aiko", ["echo"]), person("ben", [])))
    aiko, ben = (one.verdict("x") for one in result.studies)
    assert (result["x"].ready, result["x"].failures) == (2, {})
    assert words.cell_text(aiko).endswith("Ready ?  ! 1") and "!" in words.LEGEND
    assert words.person_text(aiko).endswith("faults in 1 clip")
    assert words.cell_text(ben).endswith("Ready") and "fault" not in words.person_text(ben)
    assert words.remarks(result, result["x"])[1:] == ["Ready, but with faults: aiko (1 clip)."]


def test_each_person_is_judged_at_their_own_thresholds_and_names_match_across_systems():
    strict = result_of(zoë=[(0.8, 0.8)]).at(dict.fromkeys(Axis, 0.85))
    people = Person.of("a", strict), Person.of("b", result_of(zoë=[(0.8, 0.8)]))
    (candidate,) = PanelResult(people)
    assert candidate.verdicts == {"a": "neither", "b": "ready"}


@pytest.mark.parametrize(
    ("letters", "target", "standing", "more", "said"),
    [
        ("rrr", 0.9, "unsettled", 33, "about 33 more people would show that it meets"),
        ("r" * 35, 0.9, "unsettled", 1, "about 1 more person"),
        ("r" * 36, 0.9, "meets", 0, "x is ready for at least 90% of people"),
        ("r" * 6, 0.5, "meets", 0, "at least 50%"),
        ("raaa", 0.9, "misses", 0, "No candidate is known to be ready for 90%"),
        ("r" * 9 + "a", 0.9, "unsettled", None, "would not settle it"),
    ],
)
def test_a_candidate_against_the_target(letters, target, standing, more, said):
    result = panel_of(target=target, x=letters)
    assert (result["x"].standing, result["x"].more_people) == (standing, more)
    assert said in result.headline


def test_a_lucky_few_do_not_lead():
    assert panel_of(lucky="r" + " " * 19, tried="r" * 18 + "aa").leader.name == "tried"


def test_comparing_pairs_by_person():
    found = panel_of(x="rrrrrrrr-a", y="aaaaaarr-a").compare("x", "y")
    assert (found.people, len(found.only_first), found.only_second) == (9, 6, ())
    assert (found.p, found.outcome) == (2 / 64, "better")
    assert found.axes[Axis.PRONUNCIATION].mean == pytest.approx(0.6 * 6 / 9)
    assert panel_of(x="rrraaa", y="aaarrr").compare("x", "y").outcome == "no clear difference"
    assert panel_of(x="r ", y=" r").compare("x", "y").outcome == "not measured"


def test_the_headline_answers_the_money_question():
    def headline(z, details=None):
        return panel_of({"t": TRAINED, "z": ZERO_SHOT} | (details or {}), t="r" * 40, z=z).headline

    assert headline("r" * 40).startswith("z is ready for at least 90% of people: zero-shot is")
    assert "Only training reached it: z is ready for 20 of 40" in headline("rv" * 20)
    assert "Before you pay, settle z" in headline("r" * 38 + "vv")
    priced = {"t": replace(TRAINED, cost="$9"), "z": replace(ZERO_SHOT, cost="$1")}
    assert headline("r" * 40, priced).startswith("z is the cheapest that is ready")


def test_a_method_that_the_studies_disagree_on_is_unknown():
    a, b = (panel_of({"x": details}, x="r").studies[0] for details in (TRAINED, ZERO_SHOT))
    assert PanelResult((a, replace(b, name="b")))["x"].details.method is None


def test_who_fails_and_why_in_words_csv_and_the_report(tmp_path):
    result = panel_of(**{"=<b>": "rav-"})
    result = replace(result, studies=(*result.studies, Person("<i>", problem="<script>")))
    said = words.remarks(result, result.leader)
    assert said[1:3] == [
        "Accent leakage: p1 (pronunciation 30%; provisional).",
        "Not your voice: p2 (voice 50%; provisional).",
    ]
    result.to_csv(tmp_path / "out.csv")
    (row,) = read_csv(tmp_path / "out.csv")
    assert [row[key] for key in ("name", "people", "verdict_p3")] == ["'=<b>", "3", "not_measured"]
    write_panel_report("<u>", result, tmp_path / "out.html")
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert said[1] in page and page.count("<title>p") == 3
    assert not any(tag in page for tag in ("<b>", "<i>", "<u>", "<script", "src="))
