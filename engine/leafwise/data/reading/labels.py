"""A column's cells as text: which are missing, and which spellings are one label."""

import re
from collections import Counter, defaultdict

from leafwise.data.reading.cells import means_missing
from leafwise.data.reading.chemistry import is_formula, is_smiles

_TRAILING_ZEROS = re.compile(r"-?\d+\.\d*0")
#: Words that parse as formulas, each with the label that shows it to be a word.
_OPPOSITES = {"no": "yes", "in": "out"}
_TRUTHS = dict.fromkeys(("true", "yes", "y", "1"), True) | dict.fromkeys(("false", "no", "n", "0"), False)


def missing_labels(counts: Counter[str]) -> set[str]:
    """Return the texts that mean "no value" in this column."""
    missing = {text for text in counts if len(text) < 25 and means_missing(text)}
    if any(text.strip("+") == "" for text in counts):
        missing -= set("-–−")  # The negative class.
    if symbols := missing & {"Na", "Nd"}:
        others = [text for text in counts if text not in missing][:200]
        if sum(map(is_formula, others)) >= 0.3 * len(others):
            missing -= symbols
    return missing


def label_key(text: str) -> str:
    """Return what two spellings of one label share."""
    return _without_zeros(text).replace(" ", "").casefold()


def merged_labels(counts: Counter[str]) -> dict[str, str]:
    """Return the usual spelling of each label that is spelled otherwise. ``Co`` and ``CO`` stay apart."""
    spellings = defaultdict(list)
    for text, _ in counts.most_common():
        spellings[label_key(text)].append(text)
    if all(key in _TRUTHS for key in spellings):
        truths: dict[object, list[str]] = defaultdict(list)
        for key, texts in spellings.items():
            truths[_TRUTHS[key]] += texts
        if len(truths) == 2:
            return {text: texts[0] for texts in truths.values() for text in texts[1:]}
    usual = {}
    for key, texts in spellings.items():
        is_word = len(texts) == 1 or _OPPOSITES.get(key) in spellings
        chemical = [] if is_word else [text for text in texts if is_formula(text) or is_smiles(text)]
        for text in texts:
            same = [it for it in chemical if it.replace(" ", "") == text.replace(" ", "")]
            usual[text] = _without_zeros((same or chemical or texts)[0])
    return {text: label for text, label in usual.items() if text != label}


def _without_zeros(text: str) -> str:
    return text.rstrip("0").rstrip(".") if _TRAILING_ZEROS.fullmatch(text) else text
