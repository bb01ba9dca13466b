"""Seeds for sampling and for random columns."""

import os


def seed_or_random(seed: float | None) -> int:
    """An omitted seed is chosen now, so that every run of the plan gives the same rows."""
    return int.from_bytes(os.urandom(8)) >> 1 if seed is None else int(seed)
