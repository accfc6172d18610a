"""Saying before it starts that a baseline method would take too long."""

from leafwise.methods.base import Sample


def columns_of(sample: Sample) -> int:
    """Return at most how many columns the descriptors make, with one for each category."""
    return int(sample.levels.clip(1).sum())


def too_large(title: str, sample: Sample, most: float) -> str | None:
    """Return the refusal for a sample that has more than ``most`` compounds."""
    if len(sample) <= most:
        return None
    return (
        f"{title} would be too slow on {len(sample):,} compounds: with {sample.X.shape[1]:,} descriptors, "
        f"it takes up to {int(most):,}. Filter the rows, or choose a method that uses trees."
    )


def most_for_pairs(sample: Sample) -> float:
    """Return the limit for a method that measures the distance between every two compounds."""
    return (3e10 / columns_of(sample)) ** 0.5
