"""Costs, and the headline's answer to whether training is worth its price."""

from dataclasses import replace

import pytest
from helpers import result_of
from hypothesis import given
from hypothesis import strategies as st

from voicecheck.core.cost import parse_cost
from voicecheck.core.details import Details, Method

GOOD, BETTER = [(0.9, 0.9)] * 3, [(1.0, 0.9)] * 3
STRANGER = [(0.4, 0.9), (0.5, 0.9), (0.45, 0.9)]


def zero_shot(cost=""):
    return Details(method=Method.ZERO_SHOT, cost=cost)


def trained(cost=""):
    return Details(method=Method.TRAINED, cost=cost)


def noted(**candidates):
    result = result_of(**{name: scores for name, (scores, _) in candidates.items()})
    return replace(result, details={name: details for name, (_, details) in candidates.items()})


@pytest.mark.parametrize(
    ("text", "amount", "unit"),
    [
        ("10,000 yen", 10_000, "JPY"),
        ("￥１０，０００", 10_000, "JPY"),  # noqa: RUF001
        ("約1.5万円", 15_000, "JPY"),
        ("$2", 2, "USD"),
        ("2 dollars.", 2, "USD"),
        ("$1,200.50 USD", 1200.5, "USD"),
        ("A$5", 5, "a$"),
        ("0,30 €", 0.3, "EUR"),
        ("$0.30 per 1,000 characters", 0.0003, "USD per character"),
        ("$15/1M characters", 0.000015, "USD per character"),
        ("$22 a month", 22, "USD per month"),
        ("$5 per minute", 5, "USD per minute"),
        ("500 yen/month", 500, "JPY per month"),
        ("3 GPU hours", 3, "gpu hour"),
        ("20 minutes", 20, "minute"),
        ("Free", 0, ""),
    ],
)
def test_a_cost_is_an_amount_and_a_unit(text, amount, unit):
    cost = parse_cost(text)
    assert (cost.amount, cost.unit) == (pytest.approx(amount), unit)


@pytest.mark.parametrize(
    "text", ["", "ask sales", "$5-10", "$5 plus $1 a month", "€10.000", "-3 yen", "$1 per 0 words"]
)
def test_what_is_not_plainly_one_amount_stays_text(text):
    assert parse_cost(text) is None
    assert text in str(Details(cost=text))


@given(st.text("0123456789.,$ kmper/a万"))
def test_no_text_breaks_the_reading_of_a_cost(text):
    cost = parse_cost(text)
    assert cost is None or cost.amount >= 0


def test_zero_shot_is_said_to_be_enough_only_of_a_zero_shot_candidate():
    def said(details):
        result = noted(a=(GOOD, details))
        return f"{result.headline} {result.judgements['a'].next_step}".lower()

    assert said(zero_shot()).startswith("a is ready: zero-shot is enough.")
    unknown = said(Details(notes="fine-tuned"))
    assert "if it is zero-shot" in unknown
    assert "zero-shot is enough" not in unknown + said(trained())
    assert "pay for training" not in said(trained())


def test_the_headline_names_the_cheapest_that_is_ready():
    result = noted(
        best=(BETTER, zero_shot("$0.30 per 1,000 characters")),
        cheap=(GOOD, zero_shot("$15 per million characters")),
        free=(STRANGER, zero_shot("free")),
    )
    assert result.headline == (
        "cheap is the cheapest that is ready, at $15 per million characters: zero-shot is enough."
    )


def test_costs_in_different_units_are_not_compared():
    result = noted(a=(BETTER, zero_shot("300 yen")), b=(GOOD, zero_shot("$5")))
    assert result.headline == "a is ready, at 300 yen: zero-shot is enough."
    assert noted(a=(BETTER, zero_shot("300 yen")), b=(GOOD, zero_shot("free"))).leader == "b"


def test_zero_shot_leads_a_better_trained_candidate_unless_that_is_cheaper():
    assert noted(t=(BETTER, trained("$5")), z=(GOOD, zero_shot())).leader == "z"
    assert noted(t=(BETTER, trained("$5")), z=(GOOD, zero_shot("$5"))).leader == "z"
    cheaper = noted(t=(BETTER, trained("$5")), z=(GOOD, zero_shot("$9")))
    assert cheaper.headline == "t is the cheapest that is ready, at $5, with training."


def test_where_only_training_reached_it_the_headline_says_by_how_much():
    # The differences are 0.5, 0.4 and 0.45: a margin of 4.303 * 0.05 / sqrt(3) = 0.124.
    assert noted(t=(GOOD, trained("10,000 yen")), z=(STRANGER, zero_shot())).headline == (
        "Only training reached it: t is ready, at 10,000 yen. "
        "Against z: voice +45 points over 3 sentences (95% interval +33 to +57)."
    )


def test_training_is_not_credited_while_a_zero_shot_candidate_may_yet_do():
    close = noted(t=(GOOD, trained()), z=([(0.6, 0.9), (0.8, 0.9), (0.9, 0.9)], zero_shot()))
    assert "too close to call: settle that before you pay" in close.headline
    alone = noted(t=(GOOD, trained()), z=([(None, None)], zero_shot()))
    assert "Measure a zero-shot candidate" in alone.headline


def test_of_two_that_only_look_ready_the_zero_shot_one_leads():
    result = noted(t=(BETTER[:1], trained("$1")), z=(GOOD[:1], zero_shot("$2")))
    assert result.headline == "z looks ready, but the verdict is provisional."


def test_a_trained_candidate_that_fails_is_not_told_to_price_training():
    result = noted(t=(STRANGER, trained()))
    assert "pric" not in result.headline + result.judgements["t"].next_step
