"""From sources to a new version of the model."""

import secrets
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from synotag.core.batches import batched, in_threads
from synotag.core.errors import InputError
from synotag.core.progress import counted, log
from synotag.core.settings import EVERYTHING, Settings
from synotag.core.spool import Spool
from synotag.learn.finishing import finish_vectors
from synotag.learn.word2vec import Options, Word2Vec, default_epochs
from synotag.solr.address import address_of
from synotag.solr.collection import open_collections
from synotag.sources.reading import Entry, Source, name_of, read, urls_in
from synotag.store.folder import ModelFolder
from synotag.store.version import Contents, Manifest
from synotag.tags.sample import sample_profiles
from synotag.text import building
from synotag.text.encoded import Encoded
from synotag.text.phrases import join_phrases
from synotag.text.tokens import Tokens, tokenize
from synotag.text.vocabulary import Vocabulary
from synotag.workflows import tenancy
from synotag.workflows.model import Model

BATCH_CHARACTERS = 4_000_000


def train(sources: Sequence[Source], settings: Settings) -> Model:
    """Starts a new generation. Until it is whole, the model before it stays current."""
    started = time.monotonic()
    if not sources:
        raise InputError("Name at least one source to learn from.")
    urls = urls_in(sources)
    if len(urls) < len(sources) and settings.filter not in (None, EVERYTHING):
        raise InputError("A filter confines a Solr collection, and cannot be applied to files.")
    for url in urls:
        tenancy.require_filter_for_private(open_collections(url, settings), [settings.filter])
    entries = read(sources, settings)
    folder = ModelFolder(tenancy.model_folder(urls, settings))
    with folder.writing() as scratch:
        version = folder.add(_learn(entries, sources, scratch, settings))
    seconds = time.monotonic() - started
    log.info("Saved version %d of the model in %s (%.1f s).", version.number, folder.path, seconds)
    return Model(version, settings)


def _learn(
    entries: Iterator[Entry], sources: Sequence[Source], scratch: Path, settings: Settings
) -> Contents:
    tokens, documents = _spool_tokens(entries, scratch, settings.threads)
    counts = building.count_words(tokens)
    words = int(counts["count"].sum())
    log.info("Read %s with %s.", counted(documents, "document"), counted(words, "word"))

    min_count = settings.min_count or building.default_min_count(words)
    vocabulary = building.choose_words(counts, documents, settings.language, min_count)
    corpus = tokens.map("Numbering words", vocabulary.encode)
    vocabulary = building.add_phrases(vocabulary, corpus, min_count)
    vocabulary = building.add_statistics(vocabulary, corpus, settings.language, min_count)
    sample = sample_profiles(corpus, vocabulary, settings.min_documents)

    trained_counts = vocabulary.terms["count"].to_numpy() * vocabulary.trained
    epochs = settings.epochs or default_epochs(int(trained_counts.sum()))
    options = Options(
        settings.method, settings.dim, settings.window, settings.negative, epochs, settings.seed
    )
    log.info(
        "Learning %s in %s.", counted(len(vocabulary), "term"), counted(epochs, "pass", "passes")
    )
    learner = Word2Vec(trained_counts, options)
    learner.train(corpus.map("Joining phrases", partial(_trainable, vocabulary)), settings.threads)

    manifest = Manifest(
        generation=secrets.token_hex(6),
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        sources=[name for source in sources if (name := name_of(source))],
        collections=[str(address_of(url)) for url in urls_in(sources)],
        filter=settings.filter,
        text_fields=settings.text_field,
        language=settings.language,
        documents=documents,
        words=words,
        terms=len(vocabulary),
        phrases=len(vocabulary) - vocabulary.word_count,
        min_documents=settings.min_documents,
        training={**asdict(options), "min_count": min_count},
        stop_words=sorted(vocabulary.stop_words),
    )
    arrays = {
        "vectors": finish_vectors(learner.vectors, vocabulary),
        "sample_terms": sample.terms,
        "sample_weights": sample.weights,
    }
    return Contents(manifest, arrays, {"terms": vocabulary.terms, "joins": vocabulary.join_table})


def _spool_tokens(
    entries: Iterator[Entry], scratch: Path, threads: int
) -> tuple[Spool[Tokens], int]:
    """The corpus on disk, and its number of documents."""
    documents = 0

    def texts() -> Iterator[str]:
        nonlocal documents
        for entry in entries:
            documents += 1
            yield entry.document.text

    batches = batched(texts(), lambda text: len(text) + 100, BATCH_CHARACTERS)
    tokens = Spool(in_threads(tokenize, batches, threads), scratch, threads)
    return tokens, documents


def _trainable(vocabulary: Vocabulary, words: Encoded) -> Encoded:
    terms = join_phrases(words, vocabulary.joins)
    return terms.only(vocabulary.trained[terms.ids])
