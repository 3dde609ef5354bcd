"""The odds of whole rules, beside icepool programs with the same outputs."""

import json
import statistics
import sys

from harness import SAMPLES, Disagreement, Json, Report, Target, agree, duration, output, probe, ratio, table

RULES: dict[str, Json] = {
    "earthdawn/seduction": {"rank": 5, "attribute": 6, "difficulty": 8},
    "earthdawn/trading": {"rank": 10, "attribute": 7, "difficulty": 8, "price": 250},
    "immortal/seduce.befriend": {"rank": 6, "attribute": 4, "opponent": 3},
    "immortal/perform.ensemble": {"party": [12, 9, 14, 7, 10, 8]},
    "fluid/survival.navigate": {"rank": 3, "difficulty": 15, "hours": 48, "regain": 12},
}
# Five times the lead that it had in 0.1.0.
LEADS = {"earthdawn/seduction": 600}


def compare_outputs(rule: str, odds: Json, theirs: Json) -> None:
    ours = {name: shown["distribution"] for name, shown in {"total": odds["total"], **odds["values"]}.items()}
    ours = {name: chances for name, chances in ours.items() if chances != [[None, 1]]}
    ours["outcome"] = odds["outcomes"].items()
    if ours.keys() != theirs.keys():
        raise Disagreement(f"{rule}: only one side gives {', '.join(ours.keys() ^ theirs.keys())}")
    for name in ours:
        one, other = dict(ours[name]), dict(theirs[name])
        for value in one.keys() | other.keys():
            agree(f"{rule}: the chance that {name} is {value}", one.get(value, 0), other.get(value, 0), 1e-12)


def run() -> Report:
    rows, targets = [], []
    for rule, inputs in RULES.items():
        [ours] = probe([{"answer": {"op": "odds", "rule": rule, "inputs": inputs}}])
        command = [sys.executable, "bench/icepool_rules.py", rule, json.dumps(inputs)]
        samples = [json.loads(output(command)) for _ in range(SAMPLES)]
        compare_outputs(rule, ours.answer, samples[0]["outputs"])
        icepool = statistics.median(sample["seconds"] for sample in samples)
        words = " ".join(f"{name}={str(value).strip('[]').replace(' ', '')}" for name, value in inputs.items())
        rows.append([f"`{rule}`", words, duration(icepool), duration(ours.seconds), ratio(icepool / ours.seconds)])
        goal = LEADS.get(rule, 30)
        targets.append(Target.at_least(f"Odds of `{rule}`: lead on icepool", goal, icepool / ours.seconds))
    return Report([table(["rule", "inputs", "icepool", "rollbook", "lead"], rows, text_columns=2)], targets)
