"""Scores for the picture composer."""

import numpy as np
import torch
from torch import Tensor

from inner_landscapes.compose.melody import REST

CROWD, TOP, DRAWS = 100, 5, 50


def f1(lines: Tensor, others: Tensor) -> float:
    """Of notes that start on the same beat at the same pitch."""
    both = ((lines == others) & (lines > REST)).sum()
    return float(2 * both / ((lines > REST).sum() + (others > REST).sum()))


def found_again(originals: Tensor, returned: Tensor) -> float:
    """How often the original is among the TOP nearest of a CROWD drawn at random."""
    distances = torch.cdist(returned.flatten(1), originals.flatten(1))
    is_nearer = distances < distances.diagonal()[:, None]
    random = torch.Generator().manual_seed(0)
    crowds = (torch.randperm(len(originals), generator=random)[:CROWD] for _ in range(DRAWS))
    return float(np.mean([(is_nearer[c][:, c].sum(1) < TOP).float().mean() for c in crowds]))


def likeness(first: Tensor, second: Tensor) -> float:
    """F1 at whichever transposition makes two lines most alike."""
    return max(f1(first, torch.where(second > REST, second + by, second)) for by in range(-35, 48))
