"""A panel's tally as words, table cells, JSON and CSV."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from voicecheck.core.details import Details
from voicecheck.core.panel import Comparison, PanelCandidate, PersonVerdict, Tally
from voicecheck.core.ruler import Axis
from voicecheck.core.verdict import Verdict
from voicecheck.core.wording import count, listed, percent
from voicecheck.present.export import FORMAT, Json, cost_json, money_cells
from voicecheck.present.summary import NOT_MEASURED, money_columns, ratio_text, verdict_text
from voicecheck.study.edits import Imported
from voicecheck.support.tables import write_table

LEGEND = "? Not confident.   ! Clips with faults.   The unmeasured count neither way."


def table(tally: Tally) -> tuple[list[str], list[list[str]]]:
    """The headings, and a row for each candidate, best first."""
    extras = money_columns([candidate.details for candidate in tally.candidates])
    rows = [
        [
            candidate.name,
            f"{candidate.ready} of {candidate.people}",
            NOT_MEASURED if candidate.share is None else percent(candidate.share),
            candidate.interval_text,
            candidate.standing.replace("_", " ").capitalize(),
            str(len(candidate.unmeasured)),
            *(cells[row] for cells in extras.values()),
        ]
        for row, candidate in enumerate(tally.candidates)
    ]
    headings = "Candidate", "Ready for", "Share", "95% interval", "Target", "Not measured", *extras
    return list(headings), rows


def cell_text(found: PersonVerdict) -> str:
    """One person's verdict, with its shape and its count of clips with faults."""
    faults = f"  ! {found.faulty}" if found.faulty else ""
    return verdict_text(found.verdict, confident=found.confident) + faults


def person_text(found: PersonVerdict) -> str:
    """One person's verdict, with its ratios and its reason."""
    ratios = ", ".join(f"{axis} {ratio_text(found.ratio(axis))}" for axis in Axis)
    faults = f", faults in {count(found.faulty, 'clip')}" if found.faulty else ""
    why = f"\n{found.reason}" if found.reason else ""
    return f"{found.verdict.label}: {ratios}{faults}{why}"


def remarks(tally: Tally, candidate: PanelCandidate, most: int = 12) -> list[str]:
    """What would settle a candidate, who it fails and why, who has faults or is unmeasured."""
    failed, apart = defaultdict(list), defaultdict(list)
    for person, why in candidate.failures.items():
        failed[candidate.verdicts[person]].append(f"{person} ({why})")
    for person, why in candidate.unmeasured.items():
        apart[why].append(person)
    found = {person.name: person.verdict(candidate.name) for person in tally.studies}
    flawed = [
        f"{person} ({count(one.faulty, 'clip')})"
        for person, one in found.items()
        if one.verdict is Verdict.READY and one.faulty
    ]
    return [
        tally.to_settle(candidate),
        *(f"{v.label}: {listed(failed[v], most)}." for v in Verdict if v in failed),
        *([f"Ready, but with faults: {listed(flawed, most)}."] if flawed else []),
        *(f"Not measured: {listed(people, most)}: {why}." for why, people in apart.items()),
        *filter(None, [str(candidate.details)]),
    ]


def comparison_lines(comparison: Comparison) -> list[str]:
    """Which of two candidates is ready for more people, for whom, and the gap on each axis."""
    sides = (comparison.first, comparison.only_first), (comparison.second, comparison.only_second)
    return [
        f"Ready: {comparison}",
        *(f"Only {name} is ready for {listed(people, 12)}." for name, people in sides if people),
        *(f"{axis.title()}: {difference}" for axis, difference in comparison.axes.items()),
    ]


def against_runner_up(tally: Tally) -> Comparison | None:
    """The leading candidate against the best of the others, if two were measured."""
    best = tally.leader
    rival = next((c for c in tally.candidates if c.people and c is not best), None)
    return tally.compare(best.name, rival.name) if best and rival else None


def import_sections(
    done: Mapping[str, Mapping[str, Imported]], failed: Mapping[str, str]
) -> list[tuple[str, list[str]]]:
    """What an import did, as titles and their lines: the total, the failures, then each person."""
    added = sum(len(one.added) for parts in done.values() for one in parts.values())
    sections: list[tuple[str, list[str]]] = [
        (f"Added {count(added, 'file')} for {count(len(done), 'person')}.", [])
    ]
    if failed:
        sections.append(("Not imported", [f"{person}: {why}" for person, why in failed.items()]))
    for person, parts in done.items():
        sections.append((person, [f"{part}: {imported}" for part, imported in parts.items()]))
    return sections


def as_json(tally: Tally) -> Json:
    """What `panel --json` prints."""
    return {
        "format": FORMAT,
        "headline": tally.headline,
        "target": tally.target,
        "people": tally.people,
        "problems": tally.problems,
        "candidates": [_candidate(tally, candidate) for candidate in tally.candidates],
    }


def write_csv(tally: Tally, path: Path) -> None:
    """Write one row per candidate, with a column for each person's verdict."""
    plain = ["name", "people", "ready", "share", "low", "high", "standing", "more_people"]
    reasons = ["failures", "unmeasured"]
    header = [*plain, *reasons, *money_cells(Details()), *(f"verdict_{p}" for p in tally.people)]
    rows = [
        [
            *(getattr(candidate, key) for key in plain),
            *(
                "\n".join(f"{person}: {why}" for person, why in getattr(candidate, key).items())
                for key in reasons
            ),
            *money_cells(candidate.details).values(),
            *candidate.verdicts.values(),
        ]
        for candidate in tally.candidates
    ]
    write_table(path, header, rows)


def _candidate(tally: Tally, candidate: PanelCandidate) -> Json:
    plain = "name people ready share low high standing more_people verdicts failures unmeasured"
    found = {person.name: person.verdict(candidate.name) for person in tally.studies}
    return {key: getattr(candidate, key) for key in plain.split()} | {
        "method": candidate.details.method,
        "cost": cost_json(candidate.details),
        "ratios": {name: {axis: one.ratio(axis) for axis in Axis} for name, one in found.items()},
    }
