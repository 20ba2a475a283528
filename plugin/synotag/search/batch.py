"""Batches of queries in, and TREC runs out."""

from collections.abc import Iterator
from pathlib import Path

from synotag.core.errors import InputError
from synotag.sources.jsonl import files_at, read_jsonl


def read_queries(path: str) -> dict[str, str]:
    queries: dict[str, str] = {}
    for file in files_at(Path(path)):
        for place, record in read_jsonl(file):
            if record.get("id") in (None, "") or not isinstance(record.get("text"), str):
                raise InputError(f"{place}: a query needs an id and a text.")
            if str(record["id"]) in queries:
                raise InputError(f"{place}: another query has the id {record['id']} too.")
            queries[str(record["id"])] = record["text"]
    if not queries:
        raise InputError(f"There are no queries in {path}.")
    return queries


def trec_lines(query: str, ranking: list[tuple[str, float]], run: str) -> Iterator[str]:
    for rank, (document, score) in enumerate(ranking, 1):
        for name in (query, document):
            if name.split() != [name]:
                raise InputError(
                    f'The id "{name}" has a space, which TREC forbids. Use --format json.'
                )
        yield f"{query} Q0 {document} {rank} {score} {run}\n"
