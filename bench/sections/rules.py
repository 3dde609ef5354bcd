"""The odds of every rule, on its example and on large inputs."""

import statistics
from dataclasses import dataclass

from harness import Json, Report, Target, ask, batch, duration, figure, probe, table

TWENTY = [3 + place * 7 % 11 for place in range(20)]
# Each is tried on top of the example of every rule that takes its inputs, in the book that is named.
LARGE: list[tuple[str, str, Json]] = [
    ("step 100", "earthdawn", {"rank": 10, "attribute": 90}),
    ("step 100 against 100", "earthdawn", {"rank": 10, "attribute": 90, "difficulty": 100}),
    ("step 100 against step 100", "earthdawn", {"rank": 10, "attribute": 90, "opponent": 100}),
    ("a party of 20", "immortal", {"party": TWENTY}),
    ("20 opponents", "immortal", {"opponents": TWENTY}),
    ("20 breaks", "immortal", {"breaks": 20}),
    ("a Fate re-roll", "immortal", {"fate": "reroll"}),
    ("a Fate re-roll of the opponent", "immortal", {"fate": "opponent"}),
    ("100 points of damage", "fluid", {"damage": 100}),
    ("20 helpers", "fluid", {"helpers": TWENTY}),
    ("100 points of damage and 20 helpers", "fluid", {"damage": 100, "helpers": TWENTY}),
    ("20 opponents", "fluid", {"opponents": TWENTY}),
]
MOST_MEGABYTES = 256
SLOWEST = 5


@dataclass(frozen=True)
class Case:
    rule: str
    title: str
    inputs: Json

    def request(self) -> Json:
        return {"op": "odds", "rule": self.rule, "inputs": self.inputs}


def cases() -> tuple[list[Case], list[Case]]:
    ordinary, large = [], []
    for rule in (summary["id"] for summary in ask("rules")["rules"]):
        page = ask("rules", rule)
        example = dict(word.split("=", 1) for word in page["example"])
        takes = {each["name"] for each in page["inputs"]}
        ordinary.append(Case(rule, "its example", example))
        large += [
            Case(rule, title, example | inputs)
            for title, book, inputs in LARGE
            if rule.startswith(f"{book}/") and inputs.keys() <= takes
        ]
    return ordinary, large


def refusals(tried: list[Case]) -> list[str | None]:
    return [reply.get("error", {}).get("kind") for reply in batch([case.request() for case in tried])]


def run() -> Report:
    ordinary, large = cases()
    # A rule may rightly refuse a large input that it takes, as one with no opponent refuses to re-roll theirs.
    large = [case for case, refusal in zip(large, refusals(large), strict=True) if refusal in (None, "limit")]
    rows, slowest, targets = [], [], []
    for name, tried in {"ordinary": ordinary, "large": large}.items():
        answered = [case for case, refusal in zip(tried, refusals(tried), strict=True) if refusal is None]
        timings = [probe([{"answer": case.request()}])[0] for case in answered]
        times = [timing.seconds for timing in timings]
        peak = max(timing.peak_bytes for timing in timings) / 1e6
        spread = [statistics.median(times), statistics.quantiles(times, n=10)[-1], max(times)]
        rows.append([name, str(len(answered)), *map(duration, spread), f"{figure(peak)} MB"])
        ranked = sorted(zip(times, answered, strict=True), key=lambda pair: -pair[0])
        slowest += [[f"`{case.rule}`", case.title, duration(time)] for time, case in ranked[:SLOWEST]]
        targets += [
            Target(f"Odds on {name} inputs: answered", f"all {len(tried)}", str(len(answered)), answered == tried),
            Target(f"Odds on {name} inputs: memory", f"{MOST_MEGABYTES} MB", rows[-1][-1], peak < MOST_MEGABYTES),
        ]
    heads = ["inputs", "requests", "median", "90th percentile", "slowest", "peak memory"]
    return Report([table(heads, rows), table(["slowest rules", "on", "time"], slowest, text_columns=2)], targets)
