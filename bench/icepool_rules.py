"""Five whole rules as icepool programs: `icepool_rules.py RULE INPUTS` prints the CPU time and every distribution.

Each gives the same outputs as rollbook, but for any that is always null. None builds a joint table that its outputs
do not need, or cuts an endless tail finer than 1e-12 calls for.
"""

import json
import math
import sys
import time
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any, TypeAlias

from icepool import Again, Die, Reroll, d

Odds: TypeAlias = Die[Any]
Outputs = dict[str, Odds]

# A rule has several endless tails, and they share the 1e-12.
TAIL = 2e-13

STEP_DICE = {11: (10, 8), 14: (20, 4), 17: (20, 10), 20: (20, 8, 6)}
# For each Difficulty Number, the least totals with one, two, three and four successes.
SUCCESS_LEVELS = {8: (8, 13, 16, 20)}
# The successes that each stage of a seduction needs, and whether one success prolongs it.
STAGES = [(1, False), (2, True), (2, True), (3, False)]
RUNGS = {"legendary": 30, "stellar": 25, "notable": 20, "competent": 15}


def depth(again: float | Fraction) -> int:
    return math.ceil(math.log(TAIL, again)) - 1


@cache
def exploding(sides: int) -> Odds:
    return d(sides).explode(depth=depth(1 / sides))


@cache
def step_dice(step: int) -> Odds:
    first, *rest = map(exploding, STEP_DICE[step])
    return sum(rest, first)


def successes(total: int, difficulty: int) -> int:
    return sum(total >= least for least in SUCCESS_LEVELS[difficulty])


def seduction(rank: int, attribute: int, difficulty: int) -> Outputs:
    step = rank + attribute

    @cache
    def from_stage(stage: int, carried: int) -> Outputs:
        """The last total, and the tests made and stages passed from here on."""
        needs, prolongs = STAGES[stage]
        total = step_dice(step + carried)
        tests: Odds = Die([1])
        level = {result: successes(result, difficulty) for result in total}
        if prolongs:
            repeats: Odds = total.map(lambda result: level[result] == 1)
            tests = repeats.if_else(1 + Again, 1, again_depth=depth(repeats.probability(True)))
            total = total.reroll(lambda result: level[result] == 1, depth="inf")
        spare: Odds = total.map(lambda result: max(level[result] - needs, -1))
        if stage + 1 == len(STAGES):
            return {"total": total, "tests": tests, "stages_passed": (spare >= 0).if_else(1, 0)}

        def then(name: str, failed: Odds | int, passed: int = 0) -> Odds:
            return spare.map(lambda more: failed if more < 0 else from_stage(stage + 1, 3 * more)[name] + passed)

        return {
            "total": then("total", total.filter(lambda result: level[result] < needs, depth="inf")),
            "tests": tests + then("tests", 0),
            "stages_passed": then("stages_passed", 0, passed=1),
        }

    outputs = from_stage(0, 0)
    seduced = outputs["stages_passed"] == len(STAGES)
    return outputs | {
        "outcome": seduced.if_else("seduced", "rebuffed"),
        "step": Die([step]),
        "difficulty_number": Die([difficulty]),
        "attitude_shift": seduced.if_else(2, 0),
        "new_attitude": seduced.if_else("loyal", "neutral"),
        "lasts_hours": seduced.if_else(24, 0),
        "lasting_attitude": seduced.if_else("friendly", "neutral"),
        "lasting_shift": seduced.if_else(1, 0),
    }


def trading(rank: int, attribute: int, difficulty: int, price: int) -> Outputs:
    total = step_dice(rank + attribute)
    wins: Odds = (total >= difficulty).simplify().map({True: 1 + Again, False: 0}, again_depth=rank - 1, again_end=0)
    percent: Odds = wins.map(lambda won: 5 * won if won == rank else 5 * won - 5)
    parts: tuple[Odds, Odds] = total.split(lambda result: result >= difficulty)
    return {
        "total": (wins == rank).if_else(*parts),
        "outcome": percent.map(lambda points: "gain" if points > 0 else "even" if points == 0 else "loss"),
        "step": Die([rank + attribute]),
        "difficulty_number": Die([difficulty]),
        "tests": wins.map(lambda won: min(won + 1, rank)),
        "percent": percent,
        "final_price": percent.map(lambda points: Fraction(price * (100 - points), 100)),
    }


def befriend(rank: int, attribute: int, opponent: int) -> Outputs:
    die, dispositions = exploding(10), ["malign", "neutral", "benign", "friendly", "enamored"]
    fumbled, clean = die == 1, die.reroll([1], depth="inf")
    ahead = rank + attribute - opponent
    # The margins with no fumble of ours, when the opponent fumbles and when they do not.
    over_fumble, over_clean = clean + (ahead - 1), clean - clean + ahead
    steps = fumbled.if_else(-1, fumbled.if_else(over_fumble, over_clean).map(lambda lead: min(max(lead, 0) // 5, 3)))
    won = fumbled.if_else(True, over_clean > 0)
    return {
        "total": die + (rank + attribute),
        "outcome": fumbled.if_else("critical-failure", won.if_else("success", "failure")),
        "opponent_total": die + opponent,
        "margin": fumbled.if_else(1 + ahead - die, fumbled.if_else(over_fumble, over_clean)),
        "critical_success": die >= 10,
        "fate_spent": Die([0]),
        "steps": steps,
        "disposition": steps.map(lambda moved: dispositions[moved + 1]),
    }


def ensemble(party: list[int]) -> Outputs:
    die = exploding(10)

    def score(modifier: int) -> Odds:
        return die.map(lambda face: 0 if face == 1 else max(face + modifier, 0))

    first, *rest = map(score, party)
    scores = sum(rest, first)
    total = scores // len(party)
    return {
        "total": total,
        "outcome": Die(["rolled"]),
        "average": scores.map(lambda points: Fraction(points, len(party))),
        "grade": total.map(lambda mean: next((word for word, least in RUNGS.items() if mean >= least), "amateur")),
        "fumbles": len(party) @ (die == 1).simplify().if_else(1, 0),
    }


def navigate(rank: int, difficulty: int, hours: int, regain: int) -> Outputs:
    total = 2 @ d(8) + rank
    outcome: Odds = total.map(
        lambda result: (
            "on-course" if result > difficulty else "delayed" if result > difficulty - 5 else "lost-and-found"
        )
    )
    found = total > regain
    tries: Odds = found.map({True: 1, False: 1 + Again}, again_depth=depth(found.probability(False)), again_end=Reroll)
    return {
        "total": total,
        "outcome": outcome,
        "hours": outcome.map({"on-course": hours, "delayed": 2 * hours, "lost-and-found": 12 * tries + 2 * hours - 12}),
        "tries": (outcome == "lost-and-found").if_else(tries, 0),
        "arrived": Die([True]),
    }


PROGRAMS: dict[str, Callable[..., Outputs]] = {
    "earthdawn/seduction": seduction,
    "earthdawn/trading": trading,
    "immortal/seduce.befriend": befriend,
    "immortal/perform.ensemble": ensemble,
    "fluid/survival.navigate": navigate,
}


def chances(die: Odds) -> list[tuple[Any, float]]:
    ways = die.denominator()
    return [(value, count / ways) for value, count in die.items()]


def main() -> None:
    program, inputs = PROGRAMS[sys.argv[1]], json.loads(sys.argv[2])
    # Warms the interpreter on dice that no rule throws, so that nothing useful is left in a cache.
    for _ in range(3):
        chances((d(7).explode(depth=3) + d(9)).map(lambda total: total // 2).reroll([1], depth="inf"))
    start = time.process_time()
    outputs = {name: chances(die) for name, die in program(**inputs).items()}
    print(json.dumps({"seconds": time.process_time() - start, "outputs": outputs}, default=float))


if __name__ == "__main__":
    main()
