#!/usr/bin/env python3
"""Time other odds calculators on a workload: peers.py [QUESTIONS.json] [--samples N].

Needs `pip install icepool dyce numpy`. Prints {question: {peer: {seconds, mean}}}.
`seconds` is the median CPU time to the whole distribution and its mean. Each sample runs in a new process,
after a warm-up that leaves no answer in a cache; imports are not timed. The `mean` of a comparison is its chance.
A peer that runs out of time has null for both; one that cannot express the question is left out.

A question's `shape` restates its `expression`, so that no parser is needed here. A shape is
  a whole number, or
  {"op": one of + - * // > >= < <= max min best, "of": [shapes], "keep": how many, for best}, or
  {"count": N, "sides": S or "F"} with any of: "reroll" or "reroll_once" (faces), "min",
  "explode" ("add" or "compound"; on the top face), "keep_high", "keep_low", "count_from".
"""

import argparse
import importlib
import json
import math
import operator
import os
import statistics
import subprocess
import sys
import time
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any

TAIL = 1e-12
TIMEOUT_SECONDS = 20
SAMPLING_BUDGET_SECONDS = 3
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "//": operator.floordiv}
COMPARISONS = {">": "gt", ">=": "ge", "<": "lt", "<=": "le"}
UNSUPPORTED_EXIT = 3
WARM_UPS = 3
UNRELATED_SHAPE = {"op": "+", "of": [{"count": 3, "sides": 7, "keep_high": 2}, {"count": 2, "sides": 9}]}

Shape = int | dict[str, Any]
Timing = dict[str, float | None]


@dataclass(frozen=True)
class Term:
    count: int
    sides: int | str
    reroll: Sequence[int] = ()
    reroll_once: Sequence[int] = ()
    min: int | None = None
    explode: str | None = None
    keep_high: int | None = None
    keep_low: int | None = None
    count_from: int | None = None

    @property
    def faces(self) -> range:
        return range(-1, 2) if self.sides == "F" else range(1, int(self.sides) + 1)

    @property
    def keep(self) -> int | None:
        return self.keep_high or self.keep_low

    def score(self, face: int) -> int:
        """What one face adds to the total."""
        value = face if self.min is None else max(face, self.min)
        return value if self.count_from is None else int(value >= self.count_from)


def exploding_dice(shape: Shape) -> int:
    if isinstance(shape, int):
        return 0
    if "op" in shape:
        return sum(map(exploding_dice, shape["of"]))
    return int(shape["count"]) if "explode" in shape else 0


class Peer(ABC):
    """Walks a shape; each subclass supplies the steps in its library's own idiom."""

    def __init__(self, library: Any, tail_per_die: float) -> None:
        self.lib = library
        self.tail_per_die = tail_per_die

    def solve(self, shape: Shape) -> Any:
        if isinstance(shape, int):
            return shape
        if "op" not in shape:
            return self.pool(Term(**shape))
        parts = [self.solve(part) for part in shape["of"]]
        if shape["op"] == "best":
            return self.best(parts, shape["keep"])
        return reduce(lambda left, right: self.combine(shape["op"], left, right), parts)

    def depth(self, term: Term) -> int:
        """The fewest explosions that leave one die's tail within its share of TAIL."""
        rescored = term.min is not None or term.count_from is not None
        if term.reroll or term.reroll_once or (rescored and (term.keep or term.explode == "compound")):
            raise NotImplementedError
        return math.ceil(-math.log(self.tail_per_die, len(term.faces))) - 1

    def best(self, parts: list[Any], keep: int) -> Any:
        raise NotImplementedError

    def mean(self, result: Any) -> float:
        return float(result.mean())

    @abstractmethod
    def pool(self, term: Term) -> Any: ...

    @abstractmethod
    def combine(self, op: str, left: Any, right: Any) -> Any: ...


class Icepool(Peer):
    def pool(self, term: Term) -> Any:
        die = self.lib.Die(term.faces) if term.sides == "F" else self.lib.d(term.sides)
        if term.reroll:
            die = die.reroll(term.reroll, depth="inf")
        if term.reroll_once:
            die = die.reroll(term.reroll_once, depth=1)
        if term.explode == "add" and term.keep:
            pool = die.explode_to_pool(term.count, depth=min(self.depth(term), term.keep))
            return (pool.highest(term.keep) if term.keep_high else pool.lowest(term.keep)).sum()
        if term.explode:
            steps = [term.score(face) for face in term.faces]
            die = self.lib.Die([*steps[:-1], steps[-1] + self.lib.Again], again_depth=self.depth(term))
        elif term.min is not None or term.count_from is not None:
            die = die.map(term.score)
        if term.keep:
            return (die.highest if term.keep_high else die.lowest)(term.count, term.keep)
        return die if term.count == 1 else term.count @ die

    def combine(self, op: str, left: Any, right: Any) -> Any:
        if op in ("max", "min"):
            return (self.lib.highest if op == "max" else self.lib.lowest)(left, right)
        return (ARITHMETIC.get(op) or getattr(operator, COMPARISONS[op]))(left, right)

    def best(self, parts: list[Any], keep: int) -> Any:
        return self.lib.Pool(parts).highest(keep).sum()


class Dyce(Peer):
    def pool(self, term: Term) -> Any:
        if term.explode == "add" and term.keep:
            raise NotImplementedError
        die = self.lib.H([face for face in term.faces if face not in term.reroll])
        if term.reroll_once:
            die = self.lib.expand(lambda roll: roll.h if roll.outcome in term.reroll_once else roll.outcome, die)
        if term.explode:
            *stops, top = map(term.score, term.faces)
            plain, die = self.lib.H(stops), self.lib.H([*stops, top])
            for _ in range(self.depth(term)):  # As quick as explode_n, and it can count successes too.
                weight = die.total
                die = (die + top).merge({value: count * weight for value, count in plain.items()})
        elif term.min is not None or term.count_from is not None:
            die = die.apply(term.score)
        if term.keep:
            kept = slice(-term.keep, None) if term.keep_high else slice(term.keep)
            return (term.count @ self.lib.P(die)).at(kept)
        return die if term.count == 1 else term.count @ die

    def combine(self, op: str, left: Any, right: Any) -> Any:
        if op in ("max", "min"):
            return left.apply(max if op == "max" else min, right)
        return ARITHMETIC[op](left, right) if op in ARITHMETIC else getattr(left, COMPARISONS[op])(right)

    def best(self, parts: list[Any], keep: int) -> Any:
        return self.lib.P(*parts).at(slice(-keep, None))


class Numpy(Peer):
    """A distribution is a pair: its lowest value, and an array of chances from there up."""

    def pool(self, term: Term) -> Any:
        if term.explode == "add" and term.keep:
            raise NotImplementedError
        np = self.lib
        live = [face not in term.reroll for face in term.faces]
        chances = np.array(live) / sum(live)
        if term.reroll_once:
            again = np.array([face in term.reroll_once for face in term.faces])
            chances = chances * (~again + chances[again].sum())
        scores = np.array([term.score(face) for face in term.faces])
        if term.explode:
            bursts = np.arange(self.depth(term) + 1)
            scores = np.add.outer(bursts * scores[-1], scores[:-1])
            chances = np.outer(chances[-1] ** bursts, chances[:-1])
        low, die = self.tally(scores, chances)
        if term.keep:
            step = 1 if term.keep_high else -1
            return low * term.keep, self.keep_highest(die[::step], term.count, term.keep)[::step]
        total = die
        for bit in bin(term.count)[3:]:
            total = np.convolve(total, total)
            total = np.convolve(total, die) if bit == "1" else total
        return low * term.count, total

    def keep_highest(self, die: Any, count: int, keep: int) -> Any:
        """Split by the value of the last die kept, and by how many dice beat it."""
        np = self.lib
        total = np.zeros(keep * (len(die) - 1) + 1)
        below = 0.0
        for last, chance in enumerate(die.tolist()):
            sums = np.ones(1)
            for above in range(keep if chance else 0):
                rest = count - above
                ties = range(keep - above, rest + 1)
                weight = sum(math.comb(rest, tied) * chance**tied * below ** (rest - tied) for tied in ties)
                start = keep * last + above
                total[start : start + len(sums)] += math.comb(count, above) * weight * sums
                if last + 1 == len(die) or above + 1 == keep:
                    break
                sums = np.convolve(sums, die[last + 1 :])
            below += chance
        return total

    def combine(self, op: str, left: Any, right: Any) -> Any:
        np = self.lib
        (low, first), (other_low, second) = ((p, np.ones(1)) if isinstance(p, int) else p for p in (left, right))
        if op == "+":
            return low + other_low, np.convolve(first, second)
        if op == "-":
            return low - other_low - len(second) + 1, np.convolve(first, second[::-1])
        extremes = {"max": np.maximum, "min": np.minimum}
        apply = ARITHMETIC.get(op) or extremes.get(op) or getattr(operator, COMPARISONS[op])
        values = apply(np.arange(low, low + len(first))[:, None], np.arange(other_low, other_low + len(second)))
        return self.tally(values.astype(int, copy=False), np.outer(first, second))

    def tally(self, values: Any, chances: Any) -> tuple[int, Any]:
        low = int(values.min())
        return low, self.lib.bincount((values - low).ravel(), chances.ravel())

    def mean(self, result: Any) -> float:
        low, chances = result
        return float(self.lib.arange(low, low + len(chances)) @ chances)


PEERS: dict[str, Callable[[Any, float], Peer]] = {"icepool": Icepool, "dyce": Dyce, "numpy": Numpy}


def sample(name: str, shape: Shape) -> Timing:
    peer = PEERS[name](importlib.import_module(name), TAIL / max(1, exploding_dice(shape)))
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(20_000)  # icepool recurses once for each die in a sum.
    # numpy remembers no answers, so it can warm up on the question itself.
    for _ in range(WARM_UPS):
        peer.mean(peer.solve(shape if name == "numpy" else UNRELATED_SHAPE))
    start = time.process_time()
    mean = peer.mean(peer.solve(shape))
    return {"seconds": time.process_time() - start, "mean": mean}


def measure(name: str, shape: Shape, samples: int) -> Timing | None:
    command = [sys.executable, __file__, "--sample", name, json.dumps(shape)]
    one_thread = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    runs: list[dict[str, float]] = []
    while len(runs) < samples and sum(run["seconds"] for run in runs) < SAMPLING_BUDGET_SECONDS:
        try:
            child = subprocess.run(command, stdout=subprocess.PIPE, env=one_thread, timeout=TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            return {"seconds": None, "mean": None}
        if child.returncode == UNSUPPORTED_EXIT:
            return None
        child.check_returncode()
        runs.append(json.loads(child.stdout))
    return {"seconds": statistics.median(run["seconds"] for run in runs), "mean": runs[0]["mean"]}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("questions", nargs="?", type=Path, default=Path(__file__).with_name("questions.json"))
    parser.add_argument("--samples", type=int, default=5)
    parser.add_argument("--sample", nargs=2, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.sample:
        try:
            print(json.dumps(sample(args.sample[0], json.loads(args.sample[1]))))
        except NotImplementedError:
            return UNSUPPORTED_EXIT
        return 0
    report = {}
    for question in json.loads(args.questions.read_text()):
        timings = {name: measure(name, question["shape"], args.samples) for name in PEERS}
        report[question["id"]] = {name: timing for name, timing in timings.items() if timing}
    print(json.dumps(report, indent=1))
    return 0


if __name__ == "__main__":
    sys.exit(main())
