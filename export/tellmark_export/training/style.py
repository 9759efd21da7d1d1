"""The style score: a small network over every token's hidden states.

One network is trained for each fold, side by side so that the states are read once. Each scores
the fold that it never saw, and their average is what ships.
"""

import math

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from tellmark.arrays import Floats
from tellmark.terminal import progress_bars
from tellmark_export.data.cache import STEPS
from tellmark_export.training.examples import FOLDS, Examples, balance_domains, prior_weights

HIDDEN = 192
EPOCHS = 8
MIN_STEPS = 150
BATCH = 64
SAMPLED_TOKENS = 48
"""A step sees this many of a passage's tokens, which is cheaper than all and overfits less."""
LEARNING_RATE = 1.5e-3
WEIGHT_DECAY = 0.3
CHANNEL_DROPOUT = 0.2
_SIGNAL_INPUTS = 8


class PerFold(nn.Module):
    """A linear layer for each fold, on [folds, rows, inputs]."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(FOLDS, inputs, outputs) / math.sqrt(inputs))
        self.bias = nn.Parameter(torch.zeros(FOLDS, 1, outputs))

    def forward(self, x: Tensor) -> Tensor:
        return x @ self.weight + self.bias


class StyleNetworks(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.from_states = nn.Parameter(torch.randn(width, FOLDS * HIDDEN) / math.sqrt(3 * width))
        self.from_signals = nn.Linear(_SIGNAL_INPUTS, FOLDS * HIDDEN)
        self.token = PerFold(HIDDEN, HIDDEN)
        self.passage = PerFold(4 * HIDDEN, HIDDEN)
        self.types = PerFold(HIDDEN, 4)

    def per_token(self, states: Tensor, signals: Tensor) -> Tensor:
        """Standardised [tokens, width] states to [folds, tokens, 2 * HIDDEN]."""
        surprisal, entropy, variance, rank, echo = signals.unbind(-1)
        inputs = (
            surprisal / 3 - 1,
            torch.log(surprisal + 0.05) / 2,
            entropy / 2 - 1.5,
            (surprisal - entropy) / 2,
            (surprisal - entropy) / torch.sqrt(variance + 1),
            torch.sqrt(variance) - 2.5,
            torch.log(rank) / 2 - 1,
            echo / 3 - 3,
        )
        mixed = states @ self.from_states + self.from_signals(torch.stack(inputs, -1))
        first = functional.gelu(mixed).reshape(-1, FOLDS, HIDDEN).transpose(0, 1)
        return torch.cat([first, functional.gelu(self.token(first))], -1)

    def per_passage(self, pooled: Tensor) -> Tensor:
        """[folds, passages, 4 * HIDDEN] to the logits of the four types."""
        logits: Tensor = self.types(functional.gelu(self.passage(pooled)))
        return logits


def pool(tokens: Tensor) -> Tensor:
    """[..., tokens, channels] to each channel's mean, then its standard deviation."""
    mean = tokens.mean(-2, dtype=torch.float32)
    squares = (tokens * tokens).mean(-2, dtype=torch.float32)
    return torch.cat([mean, ((squares - mean * mean).relu() + 1e-3).sqrt()], -1)


def stage_log_odds(logits: Tensor) -> Tensor:
    """The four types' logits to the three stages' log-odds."""
    stages = [logits[..., at + 1 :].logsumexp(-1) - logits[..., at] for at in range(3)]
    return torch.stack(stages, -1)


def fit_style(examples: Examples) -> StyleNetworks:
    torch.manual_seed(0)
    chance = np.random.default_rng(0)
    count, width = len(examples.samples), examples.stored[0].states.shape[1]
    networks = StyleNetworks(width)
    types = torch.tensor(examples.types[:count])
    held_out = np.arange(FOLDS)[:, None] == examples.folds[:count]
    # The booster restores the prior, so the rare types are raised only part of the way to it.
    by_type = np.sqrt(prior_weights(examples.types[:count]))
    weights = torch.tensor(balance_domains(examples.samples, by_type) * ~held_out).float()
    epochs = max(EPOCHS, math.ceil(MIN_STEPS * BATCH / count))
    order = np.concatenate([chance.permutation(count) for _ in range(epochs)])
    batches = np.array_split(order, len(order) // BATCH)
    optimizer = torch.optim.AdamW(networks.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, LEARNING_RATE, len(batches), pct_start=0.1, cycle_momentum=False
    )
    with progress_bars() as bars:
        for batch in bars.track(batches, description="Learning overall style"):
            states, signals = _sample_tokens(examples, batch.tolist(), chance)
            kept = functional.dropout(torch.ones(len(batch), 1, width), CHANNEL_DROPOUT) / STEPS
            with _fast_arithmetic():
                states = states.to(_precision()).mul_(kept.to(_precision()))
                tokens = networks.per_token(states.flatten(0, 1), signals.flatten(0, 1))
            pooled = pool(torch.unflatten(tokens, 1, (len(batch), SAMPLED_TOKENS)))
            logits = networks.per_passage(pooled).transpose(1, 2)
            losses = functional.cross_entropy(
                logits, types[batch].expand(FOLDS, -1), reduction="none", label_smoothing=0.01
            )
            optimizer.zero_grad()
            torch.autograd.backward((losses * weights[:, batch]).mean())
            optimizer.step()
            schedule.step()
    return networks.eval()


@torch.no_grad()
def out_of_fold(networks: StyleNetworks, examples: Examples) -> Floats:
    """[rows, stages]"""
    count = len(examples.samples)
    pooled = torch.empty(2 * count, 4 * HIDDEN)
    with progress_bars() as bars:
        for index in bars.track(range(count), description="Scoring held-out groups"):
            stored = examples.stored[index]
            with _fast_arithmetic():
                # Padded to a few sizes: the matrix library prepares itself anew for each.
                padding = (0, 0, 0, -len(stored.states) % 16)
                states = functional.pad(torch.tensor(stored.states), padding).to(_precision())
                signals = functional.pad(torch.tensor(stored.signals), padding, value=1)
                tokens = networks.per_token(states / STEPS, signals)[examples.folds[index]]
            for row in (index, count + index):
                pooled[row] = pool(tokens[: examples.rows[row][1]].float())
    every_fold = torch.cat([networks.per_passage(some) for some in torch.split(pooled, 4096)], 1)
    logits = every_fold[examples.folds, np.arange(2 * count)]
    return stage_log_odds(logits).numpy()


def _sample_tokens(
    examples: Examples, batch: list[int], chance: np.random.Generator
) -> tuple[Tensor, Tensor]:
    states, signals = [], []
    for index in batch:
        stored = examples.stored[index]
        picked = np.resize(chance.permutation(len(stored.states)), SAMPLED_TOKENS)
        states.append(stored.states[picked])
        signals.append(stored.signals[picked])
    return torch.from_numpy(np.stack(states)), torch.from_numpy(np.stack(signals))


def _precision() -> torch.dtype:
    # Without hardware for it, bfloat16 is several times slower than float32.
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


def _fast_arithmetic() -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=_precision() == torch.bfloat16)
