"""What the votes of a blind test say, in plain words, and whether the ruler agrees."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from voicecheck.core import ratings, votes
from voicecheck.core.compare import Outcome, compare
from voicecheck.core.intervals import MINIMUM_SENTENCES, Interval
from voicecheck.core.ratings import Condition, Rated, Rating
from voicecheck.core.result import Result
from voicecheck.core.ruler import Axis, passes
from voicecheck.core.wording import count, listed, percent
from voicecheck.listening.blind import Answer, BlindTest, Kind, Trial
from voicecheck.listening.contestants import MODEL, TAKES, is_piper, title

Votes = Sequence[tuple[Trial, Answer]]
Ballots = Mapping[str, Votes]  # By listener.
_ANCHORS = {
    Kind.SAME_PERSON: ("strangers", "your takes"),
    Kind.NATIVE: ("your takes", "the model"),
}


@dataclass(frozen=True)
class Finding:
    """What a test's votes say."""

    text: str
    preferences: tuple[tuple[str, str], ...] = ()  # The clear ones, as (preferred, other).
    rated: Rated | None = None  # From a rating test in which a listener counts.
    set_aside: tuple[str, ...] = ()  # Listeners who could not tell the anchors apart.


def conclude(test: BlindTest, ballots: Ballots) -> Finding:
    """Pool the listeners' votes on one test."""
    ballots = {listener: cast for listener, cast in ballots.items() if cast}
    if not ballots:
        return Finding("No votes count.")
    if test.kind.rated_axis:
        return _ratings(test, ballots)
    by_kind = {Kind.ABX: _abx, Kind.PREFERENCE: _preference, Kind.TOURNAMENT: _tournament}
    return by_kind[test.kind](test.contestants, ballots)


def _reach(listeners: Sequence[str]) -> str:
    """Whom a result speaks for."""
    if len(listeners) >= votes.MINIMUM_LISTENERS:
        return f"This allows for the differences between its {len(listeners)} listeners."
    return (
        f"This speaks for {listed(listeners)} only. "
        f"It takes {votes.MINIMUM_LISTENERS} listeners or more to speak for others."
    )


def _abx(names: Sequence[str], ballots: Ballots) -> Finding:
    """If nobody hears a difference, all votes are guesses and so are independent."""
    scores = [(sum(t.chosen(c) == t.x for t, c in cast), len(cast)) for cast in ballots.values()]
    right, trials = map(sum, zip(*scores, strict=True))
    p = votes.at_least(right, trials)
    heard = "can be told apart" if p < votes.SIGNIFICANCE else "were not clearly told apart"
    pair = listed([title(name) for name in names])
    lines = [f"{pair} {heard}: {right} of {trials} right, {votes.p_text(p)}."]
    if len(scores) > 1:
        able = sum(votes.at_least(*score) < votes.SIGNIFICANCE for score in scores)
        lines.append(f"Taken alone, {able} of {len(scores)} listeners told them apart.")
    return Finding("\n".join(lines))


def _preference(names: Sequence[str], ballots: Ballots) -> Finding:
    tallies = [Counter(trial.chosen(choice) for trial, choice in cast) for cast in ballots.values()]
    total = sum(tallies, Counter())
    a, b = sorted(names, key=lambda name: -total[name])
    p = votes.preference_test([(tally[a], tally[b]) for tally in tallies])
    tied = f" (and {count(total[None], 'tie')})" if total[None] else ""
    clear = p < votes.SIGNIFICANCE
    said = (
        f"{title(a)} preferred to {title(b)} in {total[a]} of {total[a] + total[b]}"
        if clear
        else f"No clear preference: {title(a)} {total[a]}, {title(b)} {total[b]}"
    )
    text = f"{said}{tied}, {votes.p_text(p)}.\n{_reach(list(ballots))}"
    return Finding(text, ((a, b),) if clear else ())


def _wins(cast: Votes) -> votes.Wins:
    wins: dict[tuple[str, str], float] = {}
    for trial, choice in cast:
        for_a = {Answer.A: 1.0, Answer.B: 0.0}.get(choice, 0.5)
        for pair, share in (((trial.a, trial.b), for_a), ((trial.b, trial.a), 1 - for_a)):
            wins[pair] = wins.get(pair, 0) + share
    return wins


def _tournament(names: Sequence[str], ballots: Ballots) -> Finding:
    ranking = votes.bradley_terry(names, [_wins(cast) for cast in ballots.values()])
    lines = [
        f"{place}. {title(s.name)}: {votes.chance(s.value):.0%} "
        f"({votes.chance(s.low):.0%} to {votes.chance(s.high):.0%})"
        for place, s in enumerate(ranking, start=1)
    ]
    clear = tuple((a.name, b.name) for a, b in combinations(ranking, 2) if a.low > b.high)
    top = ranking[0].name
    lead = (
        f"Clearly first: {title(top)}." if (top, ranking[1].name) in clear else "No clear winner."
    )
    legend = "Chance of being preferred to an average contestant, with its 95% interval:"
    return Finding("\n".join([f"{lead} {legend}", *lines, _reach(list(ballots))]), clear)


def _condition(test: BlindTest, name: str) -> Condition:
    if name in test.contestants:
        return Condition.CANDIDATE
    ceiling = TAKES if test.kind is Kind.SAME_PERSON else MODEL
    return Condition.CEILING if name == ceiling else Condition.FLOOR


def _ratings(test: BlindTest, ballots: Ballots) -> Finding:
    given = {
        who: [Rating(who, t.sentence, _condition(test, t.a), int(choice)) for t, choice in cast]
        for who, cast in ballots.items()
    }
    given = {who: own for who, own in given.items() if ratings.values_of(own, Condition.CANDIDATE)}
    if not given:
        return Finding("No votes on the candidate count.")
    kept = {who: own for who, own in given.items() if ratings.tells_anchors_apart(own)}
    aside = tuple(who for who in given if who not in kept)
    (name,), (floor, ceiling) = test.contestants, _ANCHORS[test.kind]
    lines = []
    rated = ratings.anchored_ratio(list(kept.values())) if kept else None
    if rated:
        spread = "" if rated.interval else f" An interval needs {MINIMUM_SENTENCES} sentences."
        lines += [
            f"Listeners put {name} at {_ratio_text(rated.ratio, rated.interval)} of the way from "
            f"{floor} to {ceiling}.{spread}",
            f"Mean ratings from 1 to 5: {floor} {rated.floor:.1f}, the candidate "
            f"{rated.candidate:.1f}, {ceiling} {rated.ceiling:.1f}.",
            _reach(list(kept)),
        ]
    else:
        lines.append(f"No ratio for {name}: no listener counts.")
    if aside:
        lines.append(f"Set aside for not rating {ceiling} clearly above {floor}: {listed(aside)}.")
    if not rated and test.kind is Kind.NATIVE:
        everyone = [rating for own in given.values() for rating in own]
        mean = fmean(ratings.values_of(everyone, Condition.CANDIDATE))
        lines.append(
            "If your own English sounds native, your takes make no floor. "
            f"The candidate's mean rating was {mean:.1f} of 5."
        )
    if rated and any(is_piper(trial.a) for who in kept for trial, _ in ballots[who]):
        lines.append(
            "The strangers were synthetic voices, which are easy to tell from you and so flatter "
            "the ratio. Record people of your sex and age into others/ for a stricter floor."
        )
    return Finding("\n".join(lines), rated=rated, set_aside=aside)


def _ratio_text(ratio: float, interval: Interval | None) -> str:
    spread = f" ({percent(interval.low)[:-1]} to {percent(interval.high)})" if interval else ""
    return percent(ratio) + spread


def against_ruler(test: BlindTest, finding: Finding, result: Result) -> tuple[str, ...]:
    """Sentences that set a finding beside what the ruler says of the same candidates."""
    axis, names = test.question, test.contestants
    if axis is None:
        return ()
    if finding.rated and names[0] in result.judgements:
        compared = _ratios_compared(result, axis, names[0], finding.rated)
        return (" ".join([compared, *_caveats(result, axis, names[0], finding.rated)]),)
    pairs = finding.preferences or ([(names[0], names[1])] if test.kind is Kind.PREFERENCE else [])
    return tuple(
        _orders_compared(result, axis, a, b, clear=bool(finding.preferences))
        for a, b in pairs
        if {a, b} <= result.judgements.keys()
    )


def _ratios_compared(result: Result, axis: Axis, name: str, rated: Rated) -> str:
    mean, threshold = result.judgements[name].candidate.axes[axis], result.thresholds[axis]
    heard = f"listeners {_ratio_text(rated.ratio, rated.interval)}"
    if mean.ratio is None:
        return f"On {axis}: {heard}; the ruler could not measure it."
    both = f"{heard}, ruler {_ratio_text(mean.ratio, mean.interval)}"
    line = percent(threshold)
    if not rated.interval or rated.interval.crosses(threshold):
        return f"Listeners have not settled {axis}: {both}. Theirs may be either side of {line}."
    listeners, ruler = passes(rated.ratio, threshold), passes(mean.ratio, threshold)
    if listeners == ruler:
        return (
            f"Listeners and ruler agree on {axis}: {both}. Both {'pass' if ruler else 'fail'} it."
        )
    only = "the ruler passes" if ruler else "the listeners pass"
    return f"Listeners and ruler disagree on {axis}: {both}. Only {only} it at {line}."


def _caveats(result: Result, axis: Axis, name: str, rated: Rated) -> Iterator[str]:
    candidate = result.judgements[name].candidate
    heard, measured = rated.interval, candidate.axes[axis].interval
    if heard and measured and (heard.low > measured.high or heard.high < measured.low):
        side = "higher" if heard.low > measured.high else "lower"
        yield f"Listeners put it clearly {side} than the ruler does."
    if rated.listeners < votes.MINIMUM_LISTENERS:
        yield f"That is from {count(rated.listeners, 'listener')} only."
    if candidate.faulty:
        yield f"This leaves out its {count(len(candidate.faulty), 'faulty clip')}."


def _orders_compared(result: Result, axis: Axis, a: str, b: str, *, clear: bool) -> str:
    outcome = compare(result, a, b, axis).outcome
    heard = f"listeners prefer {a} to {b}" if clear else "listeners hear no clear winner"
    if outcome is Outcome.NOT_MEASURED:
        return f"On {axis}, {heard}; the ruler could not compare them."
    ahead = {Outcome.BETTER: a, Outcome.WORSE: b}.get(outcome)
    measured = f"the ruler puts {ahead} ahead" if ahead else f"the ruler has {outcome}"
    agree = "agree" if ahead == (a if clear else None) else "disagree"
    return f"Listeners and ruler {agree} on {axis}: {heard}, and {measured}."
