"""`expand` beside `bm25` on every collection in retrieval/, through a real Solr."""

from pathlib import Path

from harness import SYNOTAG, Bench, bench, row

MEASURES = ("ndcg10", "recall100")


def compare(run: Bench, solr: str, collection: Path) -> None:
    url = f"{solr}/{collection.name}"
    model = ["--model", collection.name]
    run.timed(SYNOTAG, "index", collection / "corpus.jsonl.gz", "--solr", url, "--create", *model)
    run.timed(SYNOTAG, "run", url, *model)
    scores = {}
    for mode in ("bm25", "expand"):
        batch = ["--queries", collection / "queries.jsonl", "--format", "trec", "--rows", 100]
        run.timed(SYNOTAG, "search", "--solr", url, "--mode", mode, *batch, output="run.trec")
        scores[mode] = run.judge("search", "run.trec", collection)
    cells = []
    for measure in MEASURES:
        baselines = scores["bm25"][f"bm25_{measure}"], scores["bm25"][measure]
        expanded = scores["expand"][measure]
        cells += [f"{baseline:.3f}" for baseline in baselines]
        cells.append(f"{expanded:.3f} ({expanded / max(baselines) - 1:+.1%})")
    row(collection.name, *cells)


if __name__ == "__main__":
    with bench(__doc__) as opened, opened.solr() as address:
        systems = ("judge's BM25", "`bm25`", "`expand`")
        row("Collection", *(f"{measure}, {system}" for measure in MEASURES for system in systems))
        for queries in sorted(opened.data.glob("retrieval/*/queries.jsonl")):
            compare(opened, address, queries.parent)
