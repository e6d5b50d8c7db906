"""The headline: which candidate to take, and whether training is worth its price."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from voicecheck.core.compare import compare
from voicecheck.core.cost import comparable
from voicecheck.core.details import Details, Method
from voicecheck.core.ruler import Axis, passes
from voicecheck.core.verdict import Judgement, Verdict, commonest_fault
from voicecheck.core.wording import count, listed

if TYPE_CHECKING:
    from voicecheck.core.result import Result

_NOT_READY = {
    Verdict.ACCENT_LEAKAGE: (
        "{} has your voice but not model English, so try a cross-lingual mode before any training."
    ),
    Verdict.NOT_YOUR_VOICE: (
        "{} has model English but not your voice, so try a better reference, then price training."
    ),
    Verdict.NEITHER: "check the reference and its transcript, then try another system.",
}
_NOT_READY_THOUGH_TRAINED = {
    Verdict.ACCENT_LEAKAGE: "{} has your voice but not model English, even with training.",
    Verdict.NOT_YOUR_VOICE: "{} has model English but not your voice, even with training.",
    Verdict.NEITHER: "{} has neither your voice nor model English, even with training.",
}
_PREFERRED_METHODS = (Method.ZERO_SHOT, None, Method.TRAINED)
_ON_TRAINING = {
    Method.ZERO_SHOT: ": zero-shot is enough.",
    None: ": if it is zero-shot, you need not pay for training.",
    Method.TRAINED: ", with training.",
}


class Answer(NamedTuple):
    """A headline: one sentence, and any grounds that follow it."""

    main: str
    grounds: str = ""

    def __str__(self) -> str:
        return f"{self.main} {self.grounds}".rstrip()


def cheapest(ready: Sequence[str], details: Mapping[str, Details]) -> tuple[str, bool]:
    """Which of `ready`, best first, to take, and whether it is known to be the cheapest of them.

    Where costs do not settle it, zero-shot comes before trained.
    """

    def lowest(names: Sequence[str]) -> str | None:
        costs = {name: cost for name in names if (cost := noted[name].price)}
        if not comparable(costs.values()):
            return None
        return min(costs, key=lambda name: costs[name].amount, default=None)

    noted = {name: details.get(name, Details()) for name in ready}
    ready = sorted(ready, key=lambda name: _PREFERRED_METHODS.index(noted[name].method))
    if all(one.price for one in noted.values()) and (name := lowest(ready)):
        return name, len(ready) > 1
    alike = [name for name in ready if noted[name].method == noted[ready[0]].method]
    return lowest(alike) or alike[0], False


def money_answer(details: Details, is_cheapest: bool, for_whom: str = "") -> str:
    """What follows a ready candidate's name: its cost, and what that means for training."""
    ready = "is the cheapest that is ready" if is_cheapest else "is ready"
    return f"{ready}{for_whom}{_at_cost(details)}{_ON_TRAINING[details.method]}"


def leader(result: "Result") -> str | None:
    """The cheapest candidate that is confidently ready, else that looks ready, else the best."""
    likely = [j.candidate.name for j in result.ranked if j.verdict is Verdict.READY]
    if ready := result.ready or likely:
        return cheapest(ready, result.details if result.ready else _methods(result))[0]
    return result.ranked[0].candidate.name if result.ranked else None


def answer(result: "Result") -> Answer:
    """The headline: what to take, or what is in the way."""
    if result.leader is None:
        return Answer("There are no clones to judge yet.")
    best, details = result.judgements[result.leader], result.details_of(result.leader)
    trained = details.method is Method.TRAINED
    if best.verdict is not Verdict.READY:
        return Answer(_not_ready(best, trained))
    rival = _best_untrained(result)
    if trained and not (rival and rival.confidently_ready):
        return _on_training(result, best, rival)
    if best.confident:
        is_cheapest = cheapest(result.ready, result.details)[1]
        return Answer(f"{result.leader} {money_answer(details, is_cheapest)}")
    return Answer(f"{result.leader} looks ready, but {_doubts(best)}.")


def _methods(result: "Result") -> dict[str, Details]:
    """Without the costs, since a verdict that is in doubt is not made surer by being cheap."""
    return {name: Details(method=details.method) for name, details in result.details.items()}


def _not_ready(best: Judgement, trained: bool) -> str:
    name, fault = best.candidate.name, _fault(best)
    if best.verdict is Verdict.NOT_MEASURED:
        return "No candidate could be measured" + (f": {name} has {fault}." if fault else " yet.")
    if best.verdict is Verdict.FAULTY:
        return f"No candidate is ready: {name} passes on both axes, but has {fault}."
    reasons = _NOT_READY_THOUGH_TRAINED if trained else _NOT_READY
    return "No candidate is ready: " + reasons[best.verdict].format(name)


def _best_untrained(result: "Result") -> Judgement | None:
    untrained = (
        judged
        for judged in result.ranked
        if judged.verdict is not Verdict.NOT_MEASURED
        and result.details_of(judged.candidate.name).method is not Method.TRAINED
    )
    return next(untrained, None)


def _on_training(result: "Result", best: Judgement, rival: Judgement | None) -> Answer:
    """The headline where a trained candidate leads, and no other is confidently ready."""
    name = best.candidate.name
    cost = _at_cost(result.details_of(name))
    state = f"{name} {'is' if best.confident else 'looks'} ready"
    but = "" if best.confident else f", but {_doubts(best)}"
    if rival is None:
        return Answer(
            f"{state} with training{cost}{but}.",
            "Measure a zero-shot candidate to see whether training is needed.",
        )
    other = rival.candidate.name
    if rival.verdict in (Verdict.READY, Verdict.FAULTY):
        return Answer(
            f"{state} with training{cost}{but}.",
            f"{other} passes on both axes too, but {_doubts(rival)}: settle that before you pay.",
        )
    gains = [
        f"{axis} {compare(result, name, other, axis).size}"
        for axis in Axis
        if not passes(rival.candidate.axes[axis].ratio or 0, result.thresholds[axis])
    ]
    unsure = f", whose verdict is {listed(rival.labels)}" if rival.labels else ""
    return Answer(
        f"Only training reached it: {state}{cost}{but}.",
        f"Against {other}{unsure}: {listed(gains)}.",
    )


def _at_cost(details: Details) -> str:
    return f", at {details.cost}" if details.price and details.price.amount else ""


def _fault(judged: Judgement) -> str | None:
    found = commonest_fault(judged.candidate)
    return found and f"{found[0].label} in {count(len(found[1]), 'clip')}"


def _doubts(judged: Judgement) -> str:
    doubts = [f"the verdict is {label}" for label in judged.labels]
    if fault := _fault(judged):
        doubts.append(f"it has {fault}")
    return listed(doubts)
