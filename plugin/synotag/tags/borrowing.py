"""The compiled part of related terms: a document's nearest neighbours, and their vote."""

from typing import NamedTuple

import numpy as np

from synotag.core.arrays import Floats, Ints
from synotag.core.compiled import compiled
from synotag.tags.profiles import Profiles
from synotag.tags.selection import offer

NEIGHBOURS = 10
SAME = 0.999  # a cosine above this is the document itself, or a copy of it
VECTOR_SHARE = 0.3  # of the similarity; shared terms give the rest


class Postings(NamedTuple):
    """The sample by term: the entries of term t run from offsets[t] to offsets[t + 1]."""

    offsets: Ints
    documents: Ints
    weights: Floats


class Votes(NamedTuple):
    """A row a document, best first. Rows of fewer terms are padded with the weight 0."""

    terms: Ints
    weights: Floats
    lenders: Ints  # how many of the neighbours use the term


def postings_of(sample: Profiles, terms: int) -> Postings:
    documents, _ = np.nonzero(sample.weights)
    held = sample.terms[sample.weights > 0]
    order = np.argsort(held, kind="stable")
    offsets = np.concatenate([[0], np.cumsum(np.bincount(held, minlength=terms))])
    weights = sample.weights[sample.weights > 0][order]
    return Postings(offsets, documents[order].astype(np.int32), weights)


@compiled
def nearest(own: Profiles, cosines: Floats, postings: Postings) -> tuple[Ints, Floats]:
    """Each document's neighbours and their similarities, from its mean vector's `cosines`."""
    neighbours = np.zeros((len(cosines), NEIGHBOURS), np.int32)
    similarities = np.zeros((len(cosines), NEIGHBOURS), np.float32)
    overlap = np.empty(cosines.shape[1], np.float32)
    for document in range(len(cosines)):
        overlap.fill(0)
        for k in range(own.terms.shape[1]):
            term, weight = own.terms[document, k], own.weights[document, k]
            if weight > 0:
                for entry in range(postings.offsets[term], postings.offsets[term + 1]):
                    overlap[postings.documents[entry]] += weight * postings.weights[entry]
        best, scores, row = neighbours[document], similarities[document], cosines[document]
        worst = np.float32(0)
        for other in range(len(overlap)):
            score = (
                np.float32(VECTOR_SHARE) * row[other]
                + np.float32(1 - VECTOR_SHARE) * overlap[other]
            )
            if score > worst and overlap[other] < SAME:
                offer(best, scores, other, score)
                worst = scores[-1]
    return neighbours, similarities


@compiled
def vote(neighbours: Ints, similarities: Floats, sample: Profiles, terms: int, most: int) -> Votes:
    """The terms that weigh most among each document's neighbours."""
    shape = (len(neighbours), most)
    votes = Votes(np.zeros(shape, np.int32), np.zeros(shape, np.float32), np.zeros(shape, np.int32))
    totals = np.zeros(terms, np.float32)
    lenders = np.zeros(terms, np.int8)
    touched = np.empty(NEIGHBOURS * sample.terms.shape[1], np.int32)
    for document in range(len(neighbours)):
        count = 0
        for n in range(NEIGHBOURS):
            if similarities[document, n] == 0:
                break
            other = neighbours[document, n]
            for k in range(sample.terms.shape[1]):
                weight = similarities[document, n] * sample.weights[other, k]
                if weight > 0:
                    term = touched[count] = sample.terms[other, k]
                    count += lenders[term] == 0
                    totals[term] += weight
                    lenders[term] += 1
        best, weights = votes.terms[document], votes.weights[document]
        for k in range(count):
            offer(best, weights, touched[k], totals[touched[k]])
        for k in range(most):
            votes.lenders[document, k] = lenders[best[k]]
        for k in range(count):
            totals[touched[k]] = lenders[touched[k]] = 0
    return votes
