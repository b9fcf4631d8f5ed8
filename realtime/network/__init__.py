"""The colour network, its training and its checkpoints. The core's only torch."""

import os

# By default torch's threads spin while they wait for each other, which makes training ten times
# slower on a machine that is doing anything else.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
