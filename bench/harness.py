"""What every section uses: ways to time rollbook, and to report what was found."""

import json
import resource
import statistics
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = 5
BATCH_SECONDS = 0.05

Json = dict[str, Any]


class Disagreement(Exception):
    """Rollbook and a peer gave different answers, so their times cannot be compared."""


@dataclass(frozen=True)
class Timing:
    seconds: float
    answer: Any
    peak_bytes: int


@dataclass(frozen=True)
class Target:
    work: str
    goal: str
    figure: str
    met: bool

    @staticmethod
    def at_least(work: str, goal: int, measured: float) -> "Target":
        return Target(work, f"{goal:,}×", ratio(measured), measured >= goal)


@dataclass
class Report:
    """What a section found: Markdown tables, and how it stands against its targets."""

    tables: list[str] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)


@cache
def executables(wanted: str = "--bin rollbook --bench probe") -> dict[str, str]:
    """Builds programs, and gives the path of each."""
    command = f"cargo build --release --locked --message-format json-render-diagnostics {wanted}"
    messages = map(json.loads, output(command.split()).splitlines())
    return {message["target"]["name"]: message["executable"] for message in messages if message.get("executable")}


def rollbook(*arguments: str) -> list[str]:
    return [executables()["rollbook"], *arguments]


def output(command: Sequence[str], stdin: str = "") -> str:
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, text=True, check=True, cwd=ROOT).stdout


def ask(*arguments: str) -> Any:
    return json.loads(output(rollbook(*arguments, "--json")))


def probe(jobs: Iterable[Json]) -> list[Timing]:
    """Times jobs through the library, in one process. `benches/probe/main.rs` lists the kinds of job."""
    return timings([executables()["probe"], *map(json.dumps, jobs)])


def timings(command: Sequence[str]) -> list[Timing]:
    return [Timing(**json.loads(line)) for line in output(command).splitlines()]


def process_seconds(command: Sequence[str], stdin: str = "", samples: int = SAMPLES) -> float:
    """The median CPU time of a whole process, the kernel's share included. It writes to a pipe."""

    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    times = []
    with tempfile.TemporaryFile("w+") as lines:
        lines.write(stdin)
        for _ in range(samples):
            lines.seek(0)
            before = spent()
            subprocess.run(command, stdin=lines, stdout=subprocess.PIPE, check=True, cwd=ROOT)
            times.append(spent() - before)
    return statistics.median(times)


def batch(requests: Sequence[Json]) -> list[Json]:
    lines = output(rollbook("batch"), "".join(json.dumps(request) + "\n" for request in requests))
    return [json.loads(line) for line in lines.splitlines()]


def batch_seconds(request: Json) -> float:
    """The CPU time of one request in a long `rollbook batch`, with its share of starting the process."""
    line, count = json.dumps(request) + "\n", 16
    while process_seconds(rollbook("batch"), line * count, samples=1) < BATCH_SECONDS / 2:
        count *= 4
    return process_seconds(rollbook("batch"), line * count) / count


def agree(what: str, ours: float, theirs: float, tolerance: float) -> None:
    if not abs(ours - theirs) <= tolerance:
        raise Disagreement(f"{what}: rollbook gives {ours}, and the peer {theirs}")


def figure(number: float) -> str:
    """Three significant digits, or all the whole ones."""
    return f"{number:,.0f}" if number >= 99.95 else f"{number:#.3g}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    scale, unit = next(step for step in [(1, "s"), (1e3, "ms"), (1e6, "µs"), (1e9, "ns")] if seconds * step[0] >= 1)
    return f"{figure(seconds * scale)} {unit}"


def ratio(times: float | None) -> str:
    return "–" if times is None else f"{figure(times)}×"


def table(heads: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int = 1) -> str:
    rule = ["---"] * text_columns + ["--:"] * (len(heads) - text_columns)
    return "\n".join(f"| {' | '.join(row)} |" for row in [heads, rule, *rows])
