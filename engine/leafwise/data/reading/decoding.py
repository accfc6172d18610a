"""From bytes to lines of text."""

import codecs
import io
import locale
import re
import sys
from collections.abc import Iterator

from charset_normalizer import from_bytes

from leafwise.errors import InputError

#: Offered to the user, who may also name any other that Python knows.
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp932": "Japanese (Shift-JIS)",
    "gb18030": "Simplified Chinese (GB18030)",
    "cp950": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
    "mac-roman": "Western European (Mac)",
}
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")


def encoding_of(name: str, data: bytes) -> str:
    """Return the first of UTF-8, UTF-16 and this PC's Windows code page that fits the bytes."""
    allowed = ["utf_8", "utf_16", locale.getencoding() if sys.platform == "win32" else "cp1252"]
    # SMILES and numbers look like garbled prose to the library, so its score for that is given no say.
    matches = from_bytes(data, cp_isolation=allowed, threshold=100)
    if not matches:
        raise InputError(
            f"{name} is not text in UTF-8 or in this computer's own encoding. Choose the encoding that "
            "it was saved in, such as Shift-JIS for Japanese, or save it again as “CSV UTF-8”."
        )
    return codecs.lookup(min((match.encoding for match in matches), key=lambda it: "utf" not in it)).name


def text_lines(name: str, data: bytes, encoding: str) -> Iterator[str]:
    """Yield the lines with their ends, whichever system wrote them."""
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
        start = text.read(4000)
        if len(_CONTROL.findall(start)) > max(3, 0.08 * len(start)):
            raise InputError(f"{name} is damaged, or is not a table. If it is text, choose its encoding.")
        yield from io.StringIO(start.removeprefix("\ufeff") + text.readline(), newline="")
        yield from text
    except LookupError:
        raise InputError(
            f"“{encoding}” is not an encoding. Choose one such as utf-8, cp1252 or shift_jis."
        ) from None
    except UnicodeError:
        raise InputError(f"{name} is not text in the encoding {encoding}. Choose another encoding.") from None
