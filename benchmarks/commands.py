"""Whole commands, as a user runs them, beside gensim and YAKE."""

import gzip
import statistics
from itertools import islice
from pathlib import Path

from harness import SYNOTAG, Bench, Timed, bench, row

YAKE_DOCUMENTS = 2000


def first_documents(run: Bench, count: int) -> Path:
    file = run.scratch / f"first-{count}.jsonl.gz"
    with gzip.open(run.wikipedia) as lines, gzip.open(file, "wb") as out:
        out.writelines(islice(lines, count))
    return file


def words_in(file: Path) -> int:
    with gzip.open(file) as lines:
        return sum(len(line.split()) for line in lines)


def show(command: str, cost: Timed, remark: str = "") -> None:
    row(command, f"{cost.seconds:.2f} s", f"{cost.megabytes:.0f} MB", remark)


def training(run: Bench) -> None:
    theirs = run.peer("gensim", run.wikipedia, "gensim.txt")
    ours = run.timed(SYNOTAG, "train", run.wikipedia)
    run.timed(SYNOTAG, "vectors", output="synotag.txt")
    show("`peers.py gensim`", theirs, f"MEN {run.men('gensim.txt'):.3f}")
    ratio = theirs.seconds / ours.seconds
    show("`synotag train`", ours, f"MEN {run.men('synotag.txt'):.3f}, {ratio:.1f}× as fast")


def tagging(run: Bench) -> None:
    part = first_documents(run, YAKE_DOCUMENTS)
    theirs, ours = run.peer("yake", part), run.timed(SYNOTAG, "tag", run.wikipedia)
    slow, fast = words_in(part) / theirs.seconds, words_in(run.wikipedia) / ours.seconds
    show(f"`peers.py yake`, {YAKE_DOCUMENTS:,} documents", theirs, f"{slow:,.0f} words a second")
    show("`synotag tag`", ours, f"{fast:,.0f} words a second, {fast / slow:.0f}× as fast")


def in_solr(run: Bench) -> None:
    with run.solr() as solr:
        url = f"{solr}/wikipedia"
        load = ["index", run.wikipedia, "--solr", url, "--create"]
        show("`synotag index`, no model", run.timed(SYNOTAG, *load, "--model", "none"))
        show("`synotag run`", run.timed(SYNOTAG, "run", url))
        show("`synotag retag`, nothing to do", run.timed(SYNOTAG, "retag", "--solr", url))


def quick_commands(run: Bench) -> None:
    for command in (["--help"], ["similar", "river"]):
        cost = statistics.median_low(run.timed(SYNOTAG, *command) for _ in range(9))
        show(f"`synotag {' '.join(command)}`", cost, "median of 9")


if __name__ == "__main__":
    with bench(__doc__) as opened:
        opened.timed(SYNOTAG, "demo")  # installs and compiles, as a user's first run does
        row("Command", "Time", "Peak memory", "")
        show("`synotag demo`, second run", opened.timed(SYNOTAG, "demo"))
        for part in (training, quick_commands, tagging, in_solr):
            part(opened)
