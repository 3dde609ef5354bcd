"""Times rollbook beside its peers, checks that their answers agree, and prints Markdown tables.

To add a section, write a module in sections/ with `run() -> Report`, list it in SECTIONS, and put the comments
`<!-- NAME -->` and `<!-- end -->` where its tables belong in docs/speed.md.
"""

import argparse
import os
import platform
import re
import sys
from pathlib import Path

from harness import ROOT, Disagreement, Target, output, table
from sections import browser, campaigns, card, checks, notation, procedures, rolling, rules, startup, tables, web

SECTIONS = {
    "notation": notation.run,
    "more-notation": notation.run_more,
    "rolling": rolling.run,
    "checks": checks.run,
    "procedures": procedures.run,
    "rules": rules.run,
    "tables": tables.run,
    "browser": browser.run,
    "startup": startup.run,
    "web": web.run,
    "card": card.run,
    "campaigns": campaigns.run,
}
PAGE = ROOT / "docs" / "speed.md"


def summary(targets: list[Target]) -> str:
    rows = [[target.work, target.goal, target.figure, "yes" if target.met else "**no**"] for target in targets]
    return table(["work", "target", "measured", "met"], rows)


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, {platform.system()}; "
        f"Rust {output(['rustc', '--version']).split()[1]}, Python {platform.python_version()}, "
        f"Node {output(['node', '--version']).strip().removeprefix('v')}."
    )


def rewrite(blocks: dict[str, str]) -> None:
    page = PAGE.read_text(encoding="utf-8")
    for name, block in blocks.items():
        before, opening, rest = page.partition(f"<!-- {name} -->")
        _, closing, after = rest.partition("<!-- end -->")
        if not closing:
            sys.exit(f"{PAGE} has no place for `{name}`: add `<!-- {name} -->` and `<!-- end -->`")
        page = f"{before}{opening}\n\n{block}\n\n{closing}{after}"
    PAGE.write_text(page, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser("bench/run", description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; all unless given")
    parser.add_argument("--write", action="store_true", help="run every section, and put the tables in docs/speed.md")
    args = parser.parse_args()
    if unknown := [name for name in args.sections if name not in SECTIONS]:
        parser.error(f"there is no section {unknown[0]}; choose from {', '.join(SECTIONS)}")
    if args.write and args.sections:
        parser.error("--write takes no sections, because the page shows one whole run")
    blocks, targets = {}, []
    for name in args.sections or SECTIONS:
        try:
            report = SECTIONS[name]()
        except Disagreement as disagreement:
            sys.exit(str(disagreement))
        blocks[name] = "\n\n".join(report.tables)
        targets += report.targets
        print(f"## {name}\n\n{blocks[name]}\n", flush=True)
    blocks |= {"targets": summary(targets), "machine": machine()}
    print(f"## targets\n\n{blocks['targets']}\n\n{blocks['machine']}")
    if args.write:
        rewrite(blocks)


if __name__ == "__main__":
    main()
