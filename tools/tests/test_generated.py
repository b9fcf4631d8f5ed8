"""What the generators write is what is committed."""

import numpy as np

from inner_landscapes import load_piece
from inner_landscapes.analysis.mel import filter_bank
from tools.generate import filters, settings_page


def test_the_settings_page_is_current():
    assert settings_page.PAGE.read_text(encoding="utf-8") == settings_page.page()


def test_the_stored_filter_banks_are_librosas_and_those_of_the_bundled_pieces():
    profile = load_piece("joy").checkpoint.profile
    pairs = zip(filters.banks().items(), (profile.filters, profile.zoom_filters), strict=True)
    for (bins, made), bundled in pairs:
        np.testing.assert_array_equal(filter_bank(int(bins)), made)
        np.testing.assert_array_equal(bundled, made)
