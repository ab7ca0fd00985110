"""A sheet's figures in plain words. A sentence compares two figures only where their intervals leave no doubt."""

import math
from collections.abc import Iterator, Sequence

from gops_solver.analysis.report.losses import Losses
from gops_solver.analysis.report.sheet import Measures
from gops_solver.game.cards import Cards
from gops_solver.game.rules import Rules, prize_name
from gops_solver.game.units import units_of
from gops_solver.support.statistics import Average, negated

_HABITS_TOLD = 3
_NOTICEABLE_HABIT = 0.1  # of all its bad cards
_NOTICEABLE_LEAN = 0.5  # ranks
_DIRECTIONS = {
    "too high": "It bids too high",
    "too low": "It bids too low",
    "between": "It bids cards that the equilibrium skips",
}


def prize_text(prize: int, rules: Rules) -> str:
    return prize_name(rules, prize).replace("-", "−")


def number(value: float, rules: Rules) -> str:
    return f"{value:z.{units_of(rules).digits}f}".replace("-", "−")


def figure(mean: Average, rules: Rules, sign: str = "") -> str:
    return with_interval(mean, units_of(rules).digits, sign)


def with_interval(mean: Average, digits: int = 1, sign: str = "+") -> str:
    """The longer arm of the 95% interval stands for both."""
    doubt = max(mean.high - mean.mean, mean.mean - mean.low)
    text = f"{mean.mean:{sign}z.{digits}f}".replace("-", "−")
    return f"{text} ± {doubt:.{digits}f}" if math.isfinite(doubt) else text


def gain_of(report: Measures) -> Average | None:
    """The exploitability, with the interval that a sampled one has."""
    if not report.exploit:
        return None
    gain = report.exploit.exploitability
    return Average(gain, math.nan, *(report.exploit.interval or (gain, gain)))


def verdict(report: Measures) -> Iterator[str]:
    """How much can be taken from the player, and why."""
    rules = report.rules
    unit = units_of(rules).gain
    gain = gain_of(report)
    is_exact = bool(report.exploit and report.exploit.exact)
    if gain and is_exact:
        yield f"An opponent who knows this player can take {number(gain.mean, rules)} {unit} from it, and no more."
    elif gain and not gain.low:
        yield "No reply was found that clearly gains against this player, though there may be one."
    elif gain:
        yield (
            f"An opponent who knows this player can take at least {figure(gain, rules)} {unit} from it: "
            "that is what one good reply took."
        )
    bad_cards = report.bad_cards
    predictable = report.predictable
    if not bad_cards or (is_exact and gain and gain.mean < _least_shown(rules)):
        return
    if bad_cards.low > 0:
        yield f"Its bad cards cost {figure(bad_cards, rules)} {unit}, even against an opponent who does not know it."
    else:
        yield "These games show no clear loss from bad cards."
    if not predictable:
        return
    if predictable.low <= 0:
        yield "These games show no clear loss from being predictable."
        return
    yield f"Being predictable costs {'' if is_exact else 'at least '}{figure(predictable, rules)} more."
    if predictable.low > bad_cards.high:  # "mix more" would be wrong advice for a bot that bids at random
        yield "So most of what it can lose goes only to an opponent who knows how it bids."
    elif is_exact and bad_cards.low > predictable.high:  # a better reply might have found more
        yield "So most of what it can lose comes from bad cards."


def findings(losses: Losses, rules: Rules) -> Iterator[str]:
    """Where it loses."""
    unit = units_of(rules).gain
    least = max(_NOTICEABLE_HABIT * sum(habit.cost.mean for habit in losses.habits), _least_shown(rules))
    for habit in [habit for habit in losses.habits if habit.cost.low > 0 and habit.cost.mean > least][:_HABITS_TOLD]:
        part = "all" if habit.cost_in_those_rounds == habit.cost else figure(habit.cost_in_those_rounds, rules)
        yield (
            f"{_DIRECTIONS[habit.direction]} on {_prizes(habit.prizes, rules)}. That costs {figure(habit.cost, rules)} "
            f"{unit}, {part} of it in {_rounds(habit.rounds)}."
        )
    leans = [(share.numbers, share.lean) for share in losses.by_prize if share.lean]
    for way, its_leans in (("higher", leans), ("lower", [(prize, negated(lean)) for prize, lean in leans])):
        if clear := [(prize, lean) for prize, lean in its_leans if lean.low > _NOTICEABLE_LEAN]:
            most, lean = max(clear, key=lambda item: item[1].mean)
            where = f"; most on {_prizes(most, rules)}" if len(clear) > 1 else ""
            yield (
                f"On average it bids {way} than the equilibrium would on "
                f"{_prizes([prize for (prize,), _ in clear], rules)}{where}, by {with_interval(lean, sign='')} ranks."
            )
    if losses.likeliest_card:
        mine, equilibrium = losses.likeliest_card
        if mine.low > equilibrium.high:
            sureness = f"Its likeliest card has a mean chance of {_percent(mine)}."
            if mine.low == 1:
                sureness = "In these games it never mixed its bids."
            yield f"{sureness} In its place, the equilibrium gives its likeliest card {_percent(equilibrium)}."
    stages = [(stage.to_the_reply, stage.numbers) for stage in losses.by_stage if stage.to_the_reply]
    if any(taken.low > 0 for taken, _ in stages):
        parts = [f"{figure(taken, rules)} in {_rounds(rounds)}" for taken, rounds in stages]
        yield f"The reply takes {_listed(parts)}."


def _least_shown(rules: Rules) -> float:
    return 0.5 / 10.0 ** units_of(rules).digits


def _prizes(prizes: Sequence[int], rules: Rules) -> str:
    names = [prize_text(prize, rules) for prize in prizes]
    return f"the prize{'s' * (len(names) > 1)} {_listed(names)}"


def _rounds(rounds: Cards) -> str:
    if len(rounds) == 1:
        return f"round {rounds[0]}"
    return f"rounds {rounds[0]} {'and' if len(rounds) == 2 else 'to'} {rounds[-1]}"


def _listed(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def _percent(mean: Average) -> str:
    return f"{mean.mean:.0%} ± {mean.high - mean.mean:.0%}"
