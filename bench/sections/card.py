"""How soon the card follows a change, for every rule, in a campaign with 300 NPCs."""

import shlex
import statistics
import time
from dataclasses import dataclass

from harness import Json, Report, Target, duration, table

from sections.rules import Case, cases
from sections.web import Table, serving

NPCS, HERE, PARTY, SAMPLES, SLOWEST = 300, 12, 6, 5, 5
MOST_SECONDS = 0.05
# The numbers of an ordinary character in each game.
SHEETS = {
    "earthdawn": "dexterity=12 strength=11 toughness=12 perception=13 willpower=11 charisma=14 daily_wage=6",
    "fluid": "skills=2 physical=1 mental=2 level=2 wealth=3",
    "immortal": "modifier=5",
}


@dataclass(frozen=True)
class Timed:
    rule: str
    seconds: float
    has_odds: bool


def people(served: Table, sheet: str) -> None:
    """The NPCs are added one by one, so that none shares a row with another."""
    lines = [f"add Hero --count {PARTY - len(served.party)} {sheet}"]
    lines += [f"add Extra{number} --npc {sheet}" for number in range(NPCS)]
    for line in [*lines, "here " + ",".join(f"extra{number}" for number in range(HERE))]:
        served.post(f"{served.gm}/api/command", {"line": line})
        time.sleep(0.01)


def card(line: str) -> Json:
    return {"request": {"do": "card", "line": line}}


def timed(served: Table, case: Case) -> Timed:
    """The rule's example, with a target and a subject if it is refused without."""
    words = [served.party[0], case.rule, *(f"{name}={value}" for name, value in case.inputs.items()), "--force"]
    lines = [shlex.join(words) + more for more in ["", " vs extra0", " --on gate", " vs extra0 --on gate"]]
    drawn = f"{served.gm}/api/command?html"
    line = next((own for own in lines if "complaint" not in served.post(drawn, card(own))["pieces"]), lines[0])
    times = []
    for _ in range(SAMPLES):
        time.sleep(0.012)
        start = time.perf_counter()
        pieces = served.post(drawn, card(line))["pieces"]
        times.append(time.perf_counter() - start)
    return Timed(case.rule, statistics.median(times), "complaint" not in pieces and "too long" not in pieces)


def run() -> Report:
    ordinary, each = cases()[0], list[Timed]()
    for book, sheet in SHEETS.items():
        with serving(book) as served:
            people(served, sheet)
            each += [timed(served, case) for case in ordinary if case.rule.startswith(f"{book}/")]
    each.sort(key=lambda own: -own.seconds)
    rows = [[f"`{own.rule}`", duration(own.seconds)] for own in each[:SLOWEST]]
    rows.append([f"the median of all {len(each)}", duration(statistics.median(own.seconds for own in each))])
    without = ", ".join(f"`{own.rule}`" for own in sorted(each, key=lambda own: own.rule) if not own.has_odds)
    slowest = each[0].seconds
    return Report(
        [table(["card", "time"], rows), *([f"These show a refusal in place of odds: {without}."] if without else [])],
        [Target("The slowest card", f"at most {duration(MOST_SECONDS)}", duration(slowest), slowest <= MOST_SECONDS)],
    )
