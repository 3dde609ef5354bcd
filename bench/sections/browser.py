"""The browser app: its weight, and its odds beside the native program's and the native peers'."""

import gzip
import json
import re
from statistics import geometric_mean

from harness import ROOT, Json, Report, Target, agree, batch, batch_seconds, duration, output, ratio, table, timings

from sections import notation
from sections.rules import cases

MOST_BYTES = 1_500_000


def weight() -> tuple[int, int]:
    """Of all that a first visit fetches to work offline, with gzip and with Brotli."""
    site = ROOT / "target" / "site"
    names = ["index.html", "offline.js", *re.findall(r'"([^"]+)":"sha256-', (site / "offline.js").read_text())]
    script = (
        "console.log(process.argv.slice(1).reduce((n, f) => n + zlib.brotliCompressSync(fs.readFileSync(f)).length, 0))"
    )
    with_brotli = int(output(["node", "-e", script, *(str(site / name) for name in names)]))
    return sum(len(gzip.compress((site / name).read_bytes())) for name in names), with_brotli


def headline(odds: Json) -> float:
    return float(odds["success"] or (odds["total"] or {}).get("mean") or 0)


def seconds(requests: list[Json]) -> list[float]:
    found = timings(["node", "bench/package.js", *map(json.dumps, requests)])
    for request, ours, native in zip(requests, found, map(headline, batch(requests)), strict=True):
        agree(json.dumps(request), headline(ours.answer), native, 1e-9 * max(1, abs(native)))
    return [own.seconds for own in found]


def run() -> Report:
    output(["tools/build-site"])
    asked = [*notation.measured("questions.json"), *notation.measured("more-questions.json")]
    of_dice = seconds([{"op": "odds", "expression": row.name.strip("`")} for row in asked])
    rules = [{"op": "odds", "rule": case.rule, "inputs": case.inputs} for case in cases()[0][::10]]
    sets = {
        f"{len(asked)} expressions": list(zip(of_dice, (row.batch for row in asked), strict=True)),
        f"{len(rules)} rules": list(zip(seconds(rules), map(batch_seconds, rules), strict=True)),
    }
    slower = {name: [ours / native for ours, native in times] for name, times in sets.items()}
    rows = [
        [name, *(duration(geometric_mean(own)) for own in zip(*times, strict=True))]
        + [ratio(geometric_mean(slower[name])), ratio(max(slower[name]))]
        for name, times in sets.items()
    ]
    worst, sizes = max(map(geometric_mean, slower.values())), weight()
    lead = geometric_mean(row.best / ours for row, ours in zip(asked, of_dice, strict=True))
    figure = f"{sizes[0] / 1e6:.2f} MB with gzip, {sizes[1] / 1e6:.2f} with Brotli"
    return Report(
        [table(["odds of", "WebAssembly", "native `batch`", "as long", "at worst"], rows)],
        [
            Target("The browser app's download", "at most 1.5 MB", figure, sizes[0] <= MOST_BYTES),
            Target("Odds in WebAssembly, against native", "at most 3×", ratio(worst), worst <= 3),
            Target.at_least("Odds in WebAssembly: mean lead on the best native peer", 10, lead),
        ],
    )
