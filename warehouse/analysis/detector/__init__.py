"""Find steps in plain arrays. The modules are slow to import, so what callers share is here."""

import math

METHOD = 2
"""Raise it with any change that finds other steps, so that the stored ones are found anew."""
LASTING = 3
"""The fewest sittings before a series' first step, and after its last."""
FEWEST_SITTINGS = 2 * LASTING
SMALLEST_STEP = math.log(1.02)
