"""A long campaign beside a new one, a year's wait beside an hour's, and how importing grows with the rows."""

import json
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from harness import Disagreement, Report, Target, duration, figure, output, ratio, rollbook, table

ENTRIES = 100_000
CHARACTERS = 500
ROWS = 1_000
MOST_SLOWER = 2
MOST_MEGABYTES = 50
MOST_GROWTH = 12
MOST_ENTRY_BYTES = 1_000
MOST_FOR_A_YEAR = 20
SAMPLES = 41
CHECK = "check hero0 conversation vs hero1 --seed 2"
COMMANDS = [CHECK, "undo", "show", "show hero0"]


def roster(folder: Path, rows: int) -> str:
    lines = [f"Hero{row},{8 + row % 9},14,12,3,2,2,{'yes' if row % 5 else 'no'}" for row in range(rows)]
    heads = "Name,Charisma,Perception,Dexterity,Conversation,Hunting,Forgery,NPC"
    path = folder / f"{rows}.csv"
    path.write_text("\n".join([heads, *lines]), encoding="utf-8")
    return str(path)


def campaign(path: Path, characters: int, entries: int) -> Path:
    """Plays checks among the characters, with a day's wait after each has had a turn."""
    turns = [
        "hero{who} conversation vs hero{other}",
        "hero{who} hunting vs 7",
        "hero{who} forgery --on writ{other}",
    ]
    lines = []
    for entry in range(entries - 2):
        day, turn = divmod(entry, characters + 1)
        line = turns[(day + turn) % len(turns)].format(who=turn, other=(turn + 1 + day % 20) % characters)
        lines.append("wait 1d" if turn == characters else f"{line} --seed {entry}")
    where = ["--campaign", str(path)]
    output(rollbook("new", "earthdawn", *where))
    output(rollbook("import", roster(path.parent, characters), *where))
    output(rollbook("play", *where), "\n".join(lines))
    made = json.loads(output(rollbook("log", "--last", "1", "--json", *where)))["entry"]
    if made != entries:
        raise Disagreement(f"the campaign has {made} entries, and not {entries}")
    return path


def seconds(words: list[str], path: Path) -> float:
    """A whole process by the wall clock, so that waiting for the disk counts."""
    command, start = rollbook(*words, "--campaign", str(path)), time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def megabytes(words: list[str], path: Path) -> float:
    """Peak resident memory, by GNU time: a child of this process would count the memory that it forked from."""
    command = ["time", "--format=%M", *rollbook(*words, "--campaign", str(path))]
    return int(subprocess.run(command, capture_output=True, text=True, check=True).stderr) * 1024 / 1e6


def long_campaign(folder: Path) -> Report:
    # It is played in memory, where a hundred thousand syncs cost nothing, and then measured on the disk.
    with tempfile.TemporaryDirectory(dir="/dev/shm") as memory:
        long = Path(shutil.copy(campaign(Path(memory, "long"), CHARACTERS, ENTRIES), folder))
    new = campaign(folder / "new", 2, 2)
    times: dict[tuple[str, Path], list[float]] = {(line, path): [] for path in (new, long) for line in COMMANDS}
    for _ in range(SAMPLES):
        for (line, path), samples in times.items():
            samples.append(seconds(line.split(), path))
    rows, slower, peaks = [], [], []
    for line in COMMANDS:
        young, old = (statistics.median(times[line, path]) for path in (new, long))
        slower.append(old / young)
        peaks.append(megabytes(line.split(), long))
        rows.append([f"`{line}`", duration(young), duration(old), ratio(slower[-1]), f"{figure(peaks[-1])} MB"])
    heads = ["command", "new campaign", f"{ENTRIES:,} entries, {CHARACTERS} characters", "as long", "peak memory"]
    work, worst, peak = "A command in a long campaign", max(slower), max(peaks)
    each = long.stat().st_size / ENTRIES
    return Report(
        [table(heads, rows), f"The long campaign's file is {figure(long.stat().st_size / 1e6)} MB."],
        [
            Target("A stored entry", f"at most {MOST_ENTRY_BYTES:,} bytes", figure(each), each <= MOST_ENTRY_BYTES),
            Target(f"{work}, against a new one", f"at most {MOST_SLOWER}×", ratio(worst), worst <= MOST_SLOWER),
            Target(f"{work}: memory", f"at most {MOST_MEGABYTES} MB", f"{figure(peak)} MB", peak <= MOST_MEGABYTES),
        ],
    )


def waiting(folder: Path) -> Report:
    """A party of six and 300 NPCs, all of them wounded, and ten of them ill."""
    start, hurt = folder / "before-the-wait", "endurance=3 vitality=2 hp=60 damage=20"
    lines = [f"add Hero --count 6 {hurt}", f"add Extra --count 300 --npc {hurt}"]
    for ill in [f"hero {number}" for number in range(1, 6)] + [f"extra {number}" for number in range(1, 6)]:
        lines.append(f"check {ill} vitality.resist-illness vs 13 severity=3 --on fever --dice 2")
    output(rollbook("new", "immortal", "--campaign", str(start)))
    output(rollbook("play", "--campaign", str(start)), "\n".join(lines))
    if output(rollbook("show", "--memories", "--json", "--campaign", str(start))).count('"illness_marks"') != 10:
        raise Disagreement("there are not ten illnesses")
    times = {"1h": list[float](), "12months": []}
    for seed in range(SAMPLES):
        for span, samples in times.items():
            samples.append(seconds(["wait", span, "--seed", str(seed)], Path(shutil.copy(start, folder / "waited"))))
    hour, year = map(statistics.median, times.values())
    work, slower = "A year's wait, against an hour's", year / hour
    return Report(
        [table(["wait", "time"], [["`1h`", duration(hour)], ["`12months`", duration(year)]])],
        [Target(work, f"at most {MOST_FOR_A_YEAR}×", ratio(slower), slower <= MOST_FOR_A_YEAR)],
    )


def importing(folder: Path) -> Report:
    empty, times = folder / "empty", {ROWS: list[float](), 10 * ROWS: []}
    output(rollbook("new", "earthdawn", "--campaign", str(empty)))
    for _ in range(7):
        for rows, samples in times.items():
            samples.append(seconds(["import", roster(folder, rows)], Path(shutil.copy(empty, folder / "filled"))))
    few, many = map(statistics.median, times.values())
    growth = many / few
    return Report(
        [table(["rows imported", "time"], [[f"{ROWS:,}", duration(few)], [f"{10 * ROWS:,}", duration(many)]])],
        [Target("Importing ten times the rows", f"at most {MOST_GROWTH}×", ratio(growth), growth <= MOST_GROWTH)],
    )


def run() -> Report:
    with tempfile.TemporaryDirectory() as folder:
        reports = [long_campaign(Path(folder)), waiting(Path(folder)), importing(Path(folder))]
    return Report(
        [text for report in reports for text in report.tables],
        [target for report in reports for target in report.targets],
    )
