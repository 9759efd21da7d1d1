"""Fits the wording score. It needs no forward pass, so it learns from every passage."""

from itertools import count

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from tellmark.arrays import Floats, Integers
from tellmark.classifier.trees import STAGES
from tellmark.classifier.wording import BUCKET_BITS, Vocabulary, Wording, buckets
from tellmark.terminal import progress_bars
from tellmark_export.training.examples import FOLDS, Examples

_MIN_PASSAGES = 5
# A classifier made from fewer forward passes is a smaller file too.
_NGRAMS_A_PASSAGE = 26
_INVERSE_PENALTY = 10


def fit_wording(
    tokens: list[list[int]], types: Integers, folds: Integers, examples: Examples
) -> tuple[Wording, Floats]:
    """The folds' average model, and each row of `examples` scored out of fold."""
    counts = np.zeros(2**BUCKET_BITS, np.int32)
    for each in tokens:
        counts[buckets(each)] += 1
    most = _NGRAMS_A_PASSAGE * len(examples.samples)
    fewest = next(n for n in count(_MIN_PASSAGES) if np.count_nonzero(counts >= n) <= most)
    (known,) = np.nonzero(counts >= fewest)
    vocabulary = Vocabulary(known, (1 + np.log(len(tokens) / counts[known])).astype(np.float32))
    matrix = _matrix(vocabulary, tokens)
    rows = _matrix(vocabulary, [examples.tokens[index][:size] for index, size in examples.rows])

    weights = np.zeros((FOLDS, len(known), STAGES), np.float32)
    biases = np.zeros((FOLDS, STAGES), np.float32)
    scores = np.zeros((len(examples.rows), STAGES), np.float32)
    with progress_bars() as bars:
        for fold in bars.track(range(FOLDS), description="Learning wording"):
            for stage in range(STAGES):
                asked = (folds != fold) & (types >= stage)
                if len(set(answers := types[asked] > stage)) == 2:
                    model = LogisticRegression(
                        C=_INVERSE_PENALTY, solver="liblinear", dual=True, tol=0.05, random_state=0
                    ).fit(matrix[asked], answers)
                    weights[fold, :, stage], biases[fold, stage] = (
                        model.coef_[0],
                        model.intercept_[0],
                    )
            held_out = examples.folds == fold
            scores[held_out] = rows[held_out] @ weights[fold] + biases[fold]
    return Wording(known, vocabulary.rarity, weights.mean(axis=0), biases.mean(axis=0)), scores


def _matrix(vocabulary: Vocabulary, tokens: list[list[int]]) -> sparse.csr_matrix:
    columns, values = zip(*map(vocabulary.vector, tokens), strict=True)
    starts = np.cumsum([0, *map(len, columns)])
    return sparse.csr_matrix(
        (np.concatenate(values), np.concatenate(columns), starts),
        shape=(len(tokens), len(vocabulary.known)),
    )
