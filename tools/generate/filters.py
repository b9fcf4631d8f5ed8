"""Write the Mel filter banks that training uses.

They are kept as a file because librosa takes two seconds to import, and ten after an install.
"""

import librosa
import numpy as np

from inner_landscapes.analysis.mel import FILTERS, MEL_BINS, RATE, WINDOW, ZOOM_BINS
from inner_landscapes.support.arrays import Floats


def banks() -> dict[str, Floats]:
    return {
        str(bins): librosa.filters.mel(
            sr=RATE, n_fft=WINDOW, n_mels=bins, htk=True, norm=None
        ).astype(np.float16)
        for bins in (MEL_BINS, ZOOM_BINS)
    }


if __name__ == "__main__":
    np.savez_compressed(FILTERS, allow_pickle=False, **banks())
