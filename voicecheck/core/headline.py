"""The answer in one sentence: which candidate to take, and whether training is worth its price."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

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
    cost = f", at {details.cost}" if details.price and details.price.amount else ""
    return f"{ready}{for_whom}{cost}{_ON_TRAINING[details.method]}"


def headline(result: "Result") -> str:
    """The answer in one sentence."""
    if result.leader is None:
        return "There are no clones to judge yet."
    best = result.judgements[result.leader]
    name, details = result.leader, result.details_of(result.leader)
    trained = details.method is Method.TRAINED
    if best.verdict is Verdict.NOT_MEASURED:
        fault = _fault(best)
        return "No candidate could be measured" + (f": {name} has {fault}." if fault else " yet.")
    if best.verdict is Verdict.FAULTY:
        return f"No candidate is ready: {name} passes on both axes, but has {_fault(best)}."
    if best.verdict is not Verdict.READY:
        reasons = _NOT_READY_THOUGH_TRAINED if trained else _NOT_READY
        return "No candidate is ready: " + reasons[best.verdict].format(name)
    rival = _best_untrained(result)
    if trained and not (rival and rival.confidently_ready):
        return _on_training(result, best, rival)
    if best.confident:
        return f"{name} {money_answer(details, cheapest(result.ready, result.details)[1])}"
    return f"{name} looks ready, but {_doubts(best)}."


def _best_untrained(result: "Result") -> Judgement | None:
    untrained = (
        judged
        for judged in result.ranked
        if judged.verdict is not Verdict.NOT_MEASURED
        and result.details_of(judged.candidate.name).method is not Method.TRAINED
    )
    return next(untrained, None)


def _on_training(result: "Result", best: Judgement, rival: Judgement | None) -> str:
    """The headline where a trained candidate leads, and no other is confidently ready."""
    name, details = best.candidate.name, result.details_of(best.candidate.name)
    priced = f"{name}, at {details.cost}," if details.price and details.price.amount else name
    state = "is ready" if best.confident else "looks ready"
    doubts = "" if best.confident else f" For {name}, {_doubts(best)}."
    if rival is None:
        return (
            f"{priced} {state} with training: measure a zero-shot candidate to see whether "
            f"training is needed.{doubts}"
        )
    other = rival.candidate.name
    if rival.verdict in (Verdict.READY, Verdict.FAULTY):
        return (
            f"{priced} {state} with training. {other} passes on both axes too, but "
            f"{_doubts(rival)}: settle that before you pay.{doubts}"
        )
    gains = [
        f"{axis} {compare(result, name, other, axis).size}"
        for axis in Axis
        if not passes(rival.candidate.axes[axis].ratio or 0, result.thresholds[axis])
    ]
    if rival.labels:
        doubts += f" For {other}, the verdict is {listed(rival.labels)}."
    return (
        f"Only training reached ready: {priced} {state}. Against {other}, {listed(gains)}.{doubts}"
    )


def _fault(judged: Judgement) -> str | None:
    found = commonest_fault(judged.candidate)
    return found and f"{found[0].label} in {count(len(found[1]), 'clip')}"


def _doubts(judged: Judgement) -> str:
    doubts = [f"the verdict is {label}" for label in judged.labels]
    if fault := _fault(judged):
        doubts.append(f"it has {fault}")
    return listed(doubts)
