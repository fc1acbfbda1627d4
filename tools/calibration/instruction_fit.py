"""Fits each operation's figures to its rows of instructions.csv, and cross-validates the fit."""

import itertools
import random
from collections import defaultdict

import numpy as np

from chips import Entries, Values, entry
from instruction_model import Array, Sample, free_figures, predictor, sample_of
from rows import Row

FOLDS = 5


def groups_of(rows: list[Row], values: Values, by_chip: bool) -> dict[tuple[str, str], list[Sample]]:
    """By group and chip. Parts differ only in their way to GM, so the chip of all else is empty."""
    groups = defaultdict(list)
    for row in rows:
        if sample := sample_of(row, values):
            groups[sample.group, row["chip"] if by_chip and sample.through_gm else ""].append(sample)
    return groups


def _measured(samples: list[Sample]) -> Array:
    return np.array([sample.row.number("cycles") for sample in samples])


def _trusted(samples: list[Sample]) -> list[Sample]:
    """Rows of unknown origin, or faster than is possible, count only where there is no other."""
    doubtful = [s.row["kind"] == "unknown" or "faster than" in s.row["note"] for s in samples]
    return [sample for sample, doubted in zip(samples, doubtful) if not doubted] or samples


def _first_guess(samples: list[Sample], names: list[str]) -> Values:
    """From the samples alone, so that cross-validation inherits nothing from an earlier fit."""
    largest = max(sample.size for sample in samples)
    slope = float(np.median([s.row.number("cycles") / s.size for s in samples if 4 * s.size > largest]))
    shortest = float(_measured(samples).min())
    guesses = {"bytes_per_cycle": 1 / slope, "setup": 0, "drain": shortest / 2, "minimum": shortest}
    return {name: guesses.get(name.rpartition(".")[2], slope) for name in names}


def _fit(samples: list[Sample], base: Values, fixed: frozenset[str]) -> Values:
    """A pattern search for the least mean |log(predicted / measured)|, which outliers hardly move."""
    samples = _trusted(samples)
    names = [name for name in free_figures(samples) if name not in fixed]
    predict, measured = predictor(samples), _measured(samples)
    best = _first_guess(samples, names)

    def error(figures: Values) -> float:
        return float(np.mean(np.abs(np.log(predict(base | figures) / measured))))

    least, step = error(best), 0.5
    moves = [
        signs for signs in itertools.product((0, 1, -1), repeat=len(names)) if 0 < np.count_nonzero(signs) < 3
    ]
    while step > 5e-4:
        trials = [
            {
                name: max(0.01 * name.endswith("per_cycle"), best[name] + sign * step * max(best[name], 1))
                for name, sign in zip(names, signs)
            }
            for signs in moves
        ]
        errors = [error(trial) for trial in trials]
        if errors and min(errors) < least - 1e-5:
            least, best = min(errors), trials[int(np.argmin(errors))]
        else:
            step /= 2
    return {name: round(value, 2) for name, value in best.items()}


def fit(samples: list[Sample], base: Values, fixed: frozenset[str]) -> Entries:
    used = _trusted(samples)
    origin = f"fitted to {len(used)} instruction row{'s' * (len(used) > 1)}"
    if used[0].row["kind"] == "unknown":
        origin += " that may come from a simulator"
    return {name: entry(value, "measured", origin) for name, value in _fit(samples, base, fixed).items()}


def cross_validate(samples: list[Sample], base: Values, fixed: frozenset[str]) -> list[tuple[Sample, float]]:
    """Each sample with the whole cycles that a fit to the other folds predicts. A lone sample has none."""
    if len(samples) < 2:
        return []
    shuffled = random.Random(0).sample(samples, len(samples))
    predictions: list[tuple[Sample, float]] = []
    for fold in range(min(FOLDS, len(samples))):
        held_out = shuffled[fold::FOLDS]
        others = [sample for i, sample in enumerate(shuffled) if i % FOLDS != fold]
        cycles = predictor(held_out)(base | _fit(others, base, fixed))
        predictions += zip(held_out, np.floor(cycles + 0.5).tolist())
    return predictions
