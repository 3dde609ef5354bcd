"""The odds of dice notation, beside icepool, dyce and numpy."""

import json
from dataclasses import dataclass
from functools import cache
from statistics import geometric_mean

import peers
from harness import ROOT, Json, Report, Target, agree, batch, batch_seconds, duration, probe, ratio, table

PEER_SAMPLES = 3


@dataclass(frozen=True)
class Row:
    name: str
    library: float
    batch: float
    peers: dict[str, float]
    best: float
    over_icepool: float | None

    def cells(self) -> list[str]:
        times = [*map(self.peers.get, peers.PEERS), self.library]
        leads = [ratio(self.best / self.library), ratio(self.over_icepool)]
        return [self.name, *map(duration, times), *leads, duration(self.batch), ratio(self.best / self.batch)]


def measure(question: Json) -> Row:
    text = question["expression"]
    request = {"op": "odds", "expression": text}
    [ours], [reply] = probe([{"odds": text}]), batch([request])
    times = {}
    for name in peers.PEERS:
        match peers.measure(name, question["shape"], PEER_SAMPLES):
            case {"seconds": float(seconds), "mean": float(mean)}:
                times[name] = seconds
                for answer in ours.answer, reply["total"]["mean"] if reply["success"] is None else reply["success"]:
                    agree(f"the mean of {text} by {name}", answer, mean, 1e-9 * max(1, abs(mean)))
    over_icepool = times["icepool"] / ours.seconds if "icepool" in times else None
    return Row(f"`{text}`", ours.seconds, batch_seconds(request), times, min(times.values()), over_icepool)


@cache
def measured(file: str) -> list[Row]:
    return [measure(question) for question in json.loads((ROOT / "bench" / file).read_text())]


def compare(file: str, title: str) -> Report:
    rows = measured(file)
    over_icepool = geometric_mean(row.over_icepool for row in rows if row.over_icepool)
    mean = Row(
        "**geometric mean**",
        geometric_mean(row.library for row in rows),
        geometric_mean(row.batch for row in rows),
        {name: geometric_mean(row.peers[name] for row in rows if name in row.peers) for name in peers.PEERS},
        geometric_mean(row.best for row in rows),
        over_icepool,
    )
    heads = ["question", *peers.PEERS, "rollbook", "lead on best", "lead on icepool", "`batch`", "lead on best"]
    targets = [
        ("mean lead on the best peer", 20, mean.best / mean.library),
        ("mean lead on icepool", 1000, over_icepool),
        ("least lead on the best peer", 3, min(row.best / row.library for row in rows)),
        ("mean lead through `batch`", 5, mean.best / mean.batch),
        ("least lead through `batch`", 1, min(row.best / row.batch for row in rows)),
    ]
    return Report(
        [table(heads, [row.cells() for row in [*rows, mean]])],
        [Target.at_least(f"{title}: {work}", goal, lead) for work, goal, lead in targets],
    )


def run() -> Report:
    return compare("questions.json", "Odds of notation")


def run_more() -> Report:
    return compare("more-questions.json", "Second set")
