import pytest
import torch

from inner_landscapes.network.maps import edge_weights
from inner_landscapes.network.model import ColourNetwork, Shape
from inner_landscapes.network.targets import colour_loss


@pytest.mark.parametrize(
    ("frequencies", "features"), [((1, 2, 4, 8, 16), 22), ((1, 2, 4, 8, 16, 32), 26)]
)
def test_fourier_features_number_22_or_26(frequencies, features):
    network = ColourNetwork(Shape(frequencies=frequencies, hidden=256, layers=5))
    assert network.encode(torch.zeros(1, 7, 2)).shape == (1, 7, features)
    assert network(torch.zeros(2, 7, 2), torch.zeros(2, 64)).shape == (2, 7, 3)


def test_seven_tenths_against_four_tenths_costs_0_195():
    loss = colour_loss(torch.tensor([0.7]), torch.tensor([0.4]), torch.tensor([1.0]))
    assert loss.item() == pytest.approx(0.195)


def test_edges_weigh_more_and_flat_parts_still_count():
    picture = torch.zeros(1, 3, 32, 32)
    picture[..., 16:] = 1
    weights = edge_weights(picture)[0, 0, 0]
    assert weights[16] > 2 * weights[2] > 0
