"""Lists and statistics as they stand inside a sentence."""

from collections.abc import Iterable


def listed(words: Iterable[str], limit: int = 8) -> str:
    """Return "a, b and c"; past ``limit``, "a, b and 5 more". Semicolons part items that hold commas."""
    items = list(words)
    if len(items) > limit:
        items = [*items[: limit - 1], f"{len(items) - limit + 1:,} more"]
    if len(items) > 2 and any(", " in item for item in items):
        return f"{'; '.join(items[:-1])}; and {items[-1]}"
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def decimals(value: float) -> str:
    """Write R² or its like to three decimals, with a true minus sign."""
    return f"{value:z.3f}".replace("-", "−")
