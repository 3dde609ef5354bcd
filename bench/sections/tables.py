"""A table of 20 by 20 for every rule, as a whole process."""

import json
import statistics
import subprocess

from harness import Json, Report, ask, duration, process_seconds, rollbook, table

from sections.rules import Case, cases

SIDE, SLOWEST = 20, 5
ROLES = ["rank", "difficulty", "opponent", "attribute", "bonus"]


def values(kind: Json) -> str | None:
    """Twenty whole numbers that the input takes or, where it takes fewer, those again."""
    if kind["type"] != "number":
        return None
    least = max(1, kind["least"] or 1) if kind["most"] is None or kind["most"] > 0 else kind["most"] - SIDE + 1
    count = SIDE if kind["most"] is None else min(SIDE, kind["most"] - least + 1)
    return ",".join(str(least + place % count) for place in range(SIDE))


def command(rule: str, inputs: Json) -> list[str]:
    return rollbook("odds", rule, *(f"{name}={value}" for name, value in inputs.items()), "--json")


def swept(case: Case) -> tuple[list[str], list[str]]:
    """The first two inputs that the rule answers for together, and the command. One that has fewer gets fewer."""
    inputs, names = dict(case.inputs), list[str]()
    offered = ask("rules", case.rule)["inputs"]
    for each in sorted(offered, key=lambda own: ROLES.index(own["role"]) if own.get("role") in ROLES else len(ROLES)):
        if len(names) < 2 and (numbers := values(each["kind"])):
            tried = inputs | {each["name"]: numbers}
            done = subprocess.run(command(case.rule, tried), capture_output=True, check=False)
            rows = json.loads(done.stdout).get("rows", []) if done.returncode == 0 else []
            if 2 * sum("error" not in row for row in rows) > len(rows):
                inputs, names = tried, [*names, each["name"]]
    return names, command(case.rule, inputs)


def run() -> Report:
    timed = []
    for case in cases()[0]:
        names, words = swept(case)
        timed.append((process_seconds(words, samples=3), case.rule, names))
    timed.sort(reverse=True)
    rows = [[f"`{rule}`", " by ".join(names), duration(seconds)] for seconds, rule, names in timed[:SLOWEST]]
    rows.append([f"the median of all {len(timed)}", "", duration(statistics.median(own[0] for own in timed))])
    fewer = ", ".join(f"`{rule}`" for _, rule, names in sorted(timed, key=lambda own: own[1]) if len(names) < 2)
    tables = [table(["rule", "inputs", "time"], rows, text_columns=2)]
    return Report([*tables, f"These have fewer than two numbers to sweep: {fewer}."], [])
