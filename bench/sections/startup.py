"""A whole command beside Python's import of icepool, and how loading grows with a book."""

import re
import sys
import tempfile
from pathlib import Path

from harness import ROOT, Report, Target, ask, duration, probe, process_seconds, ratio, rollbook, table

BOOK = "earthdawn"
RULE = "immortal/seduce.befriend"
COPIES = 10
MOST_GROWTH = 12
HEADINGS = "book|train|reroll|role|rest|round|purse|npc|find"
ONCE_IN_A_BOOK = re.compile(
    rf"^({HEADINGS}|scale|setting|sheet|field|memory|word|event|condition|figure)\b.*(\n+[ }}].*)*", re.MULTILINE
)


def renamed(text: str, copy: int) -> str:
    """The book's rules, parts, functions and tables again, under other names."""
    functions = "|".join(re.findall(r"^fn (\w+)", text, re.MULTILINE))
    text = ONCE_IN_A_BOOK.sub("", text)
    text = re.sub(r"^rule [\w-]+(?= )", r"\g<0>.copy", text, flags=re.MULTILINE)
    text = re.sub(r"^rule \S+", rf"\g<0>-{copy}", text, flags=re.MULTILINE)
    return re.sub(rf"(\buse|\bpart|^table) \w+|\b({functions})(?=\()", rf"\g<0>_{copy}", text, flags=re.MULTILINE)


def growth() -> Report:
    text = "\n".join(file.read_text(encoding="utf-8") for file in sorted((ROOT / "books" / BOOK).glob("*.rules")))
    rows, times = [], []
    for copies in 1, COPIES:
        with tempfile.TemporaryDirectory() as folder:
            texts = [text, *(renamed(text, copy) for copy in range(1, copies))]
            size = sum(Path(folder, f"{place}.rules").write_bytes(own.encode()) for place, own in enumerate(texts))
            [loaded] = probe([{"load": folder}])
        times.append(loaded.seconds)
        rows.append([f"`{BOOK}` × {copies}", f"{loaded.answer:,}", f"{size:,}", duration(loaded.seconds)])
    longer = times[1] / times[0]
    return Report(
        [table(["book", "rules", "bytes", "parse and compile all"], rows)],
        [Target("Loading ten times the book", f"at most {MOST_GROWTH}×", ratio(longer), longer <= MOST_GROWTH)],
    )


def run() -> Report:
    words = ["check", RULE, *ask("rules", RULE)["example"]]
    ours = process_seconds(rollbook(*words), samples=41)
    python = process_seconds([sys.executable, "-c", "import icepool"], samples=11)
    rows = [['`python -c "import icepool"`', duration(python)], [f"`rollbook {' '.join(words)}`", duration(ours)]]
    loading = growth()
    return Report(
        [table(["process", "time"], rows), *loading.tables],
        [Target.at_least("A whole `check`: lead on importing icepool", 10, python / ours), *loading.targets],
    )
