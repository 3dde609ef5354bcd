"""An Earthdawn test with its explanation, beside BCDice."""

import json

from harness import Disagreement, Json, Report, Target, batch, batch_seconds, duration, output, probe, ratio, table

STEP, DIFFICULTY = 10, 8
REQUEST = {"op": "check", "rule": "earthdawn/check", "inputs": {"attribute": STEP, "difficulty": DIFFICULTY}}
LEVELS = {"成功": "average", "良成功": "good", "優成功": "excellent", "最良成功": "extraordinary"}


def replay(checks: list[Json]) -> None:
    """The faces that BCDice threw must give its total and its level of success here too."""
    for check, answer in zip(checks, batch([{**REQUEST, "dice": check["faces"]} for check in checks]), strict=True):
        *_, total, level = check["text"].split(" ＞ ")
        if (answer["total"], answer["outcome"] if answer["success"] else None) != (int(total), LEVELS.get(level)):
            raise Disagreement(f"BCDice gives {check['text']}, and rollbook {answer['explanation']}")


def run() -> Report:
    bcdice = json.loads(output(["node", "bench/bcdice.js", f"{STEP}E{DIFFICULTY}"]))
    replay(bcdice["checks"])
    [library], piped = probe([{"answer": REQUEST}]), batch_seconds(REQUEST)
    times = {"BCDice": bcdice["seconds"], "rollbook's library": library.seconds, "`rollbook batch`": piped}
    rows = [[who, duration(time), f"{1 / time:,.0f}", ratio(times["BCDice"] / time)] for who, time in times.items()]
    return Report(
        [table(["through", "one check", "checks a second", "lead"], rows)],
        [
            Target.at_least("`earthdawn/check`: lead on BCDice", 30, times["BCDice"] / library.seconds),
            Target.at_least("`earthdawn/check` through `batch`: lead on BCDice", 15, times["BCDice"] / piped),
        ],
    )
