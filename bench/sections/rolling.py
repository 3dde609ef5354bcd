"""Parsing and rolling with the faces kept, beside the crate tyche."""

from harness import Report, Target, agree, duration, executables, probe, ratio, table, timings

EXPRESSIONS = ["1d20+5", "4d6kh3", "1d20!+1d10!+1d6!", "100d6"]


def run() -> Report:
    peer = executables("--manifest-path bench/tyche/Cargo.toml --target-dir target/tyche")["time-tyche"]
    rows, leads = [], []
    for text in EXPRESSIONS:
        [ours], [tyche] = probe([{"roll": text}]), timings([peer, text.replace("!", "x")])
        agree(f"the mean of many rolls of {text}", ours.answer, tyche.answer, 0.01 * tyche.answer)
        leads.append(tyche.seconds / ours.seconds)
        rows.append([f"`{text}`", duration(tyche.seconds), duration(ours.seconds), ratio(leads[-1])])
    return Report(
        [table(["expression", "tyche", "rollbook", "lead"], rows)],
        [Target.at_least("Parse and roll: least lead on tyche", 2, min(leads))],
    )
