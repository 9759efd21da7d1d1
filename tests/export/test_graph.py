import numpy as np
import pytest

from harness.texts import AI, HUMAN
from tellmark.preparation import ensure_bundle
from tellmark.scorer import Scorer


@pytest.fixture(scope="module")
def scorer():
    return Scorer(ensure_bundle("gpt2"))


def test_a_token_s_signals_depend_on_nothing_after_it(scorer):
    tokens = scorer.tokenizer.encode(HUMAN[0]).ids
    whole, opening = scorer.score(tokens).signals, scorer.score(tokens[:40], alone=True).signals
    assert abs(whole[:40, 0].mean() - opening[:, 0].mean()) <= 0.01


def test_it_is_a_language_model(scorer):
    tokens = scorer.tokenizer.encode("The President of the United States of America").ids
    surprisal, _, _, rank, _ = scorer.score(tokens).signals[5]
    assert surprisal < 0.5 and rank == 1


@pytest.mark.slow
def test_every_signal_agrees_with_pytorch(scorer):
    from harness.reference import Reference

    reference, errors = Reference(), []
    for text in AI + HUMAN:
        tokens = scorer.tokenizer.encode(text).ids
        logs, at = reference.log_probabilities(tokens), np.arange(len(tokens))
        entropy = -(np.exp(logs) * logs).sum(1)
        expected = [
            -logs[at, tokens],
            entropy,
            (np.exp(logs) * logs**2).sum(1) - entropy**2,
            np.log((logs >= logs[at, tokens, None]).sum(1)),
            -logs[at, [scorer.manifest.start_token, *tokens[:-1]]],
        ]
        found = scorer.score(tokens).signals.T
        found[3] = np.log(found[3])
        errors.append(np.abs(found - expected))
    assert (np.concatenate(errors, axis=1).mean(1) <= [0.1, 0.1, 0.25, 0.1, 0.15]).all()
