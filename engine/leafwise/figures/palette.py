"""Colours that readers with any common colour blindness can tell apart, on paper and on a dark screen."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

#: The Okabe–Ito colours, in the order that series take them.
SERIES = ("blue", "orange", "green", "pink", "sky", "red", "yellow", "muted")
_HUES = {"orange": "#e69f00", "green": "#009e73", "pink": "#cc79a7", "yellow": "#d9c826"}
#: Even steps along the viridis scale, which also reads in greyscale.
_VALUES = ("#440154", "#472d7b", "#3b528b", "#2c728e", "#21918c", "#28ae80", "#5ec962", "#addc30", "#fde725")
_SHADES = ("#f3f8fc", "#c3dcee", "#76b2d8", "#2a7fb8", "#0b4577")
_DARK_SHADES = ("#2b3336", "#27485e", "#27689a", "#4fa3d9", "#b5ddf7")


@dataclass(frozen=True, eq=False)
class Theme:
    dark: bool
    colours: Mapping[str, str]

    def __getitem__(self, colour: str) -> str:
        return self.colours.get(colour) or colour.split("|")[-1 if self.dark else 0]


LIGHT = Theme(
    False,
    _HUES
    | {"blue": "#0072b2", "sky": "#56b4e9", "red": "#d55e00"}
    | {"paper": "#ffffff", "card": "#ffffff", "ink": "#1b1f24", "muted": "#5c6570"}
    | {"grey": "#b3bac2", "rule": "#e3e6ea", "accent": "#12715a"},
)
DARK = Theme(
    True,
    _HUES
    | {"blue": "#3f9fdc", "sky": "#a5d8f5", "red": "#f07b2a"}
    | {"paper": "#232827", "card": "#2b3130", "ink": "#e8eaed", "muted": "#a9b1ba"}
    | {"grey": "#66726e", "rule": "#3a4340", "accent": "#55c7a5"},
)


def series_colour(index: int) -> str:
    return SERIES[index % len(SERIES)]


def class_colours(classes: int, positive: int) -> list[str]:
    """Return a colour for each class. Of two, the positive one is orange in every figure."""
    if classes == 2:
        return ["orange" if index == positive else "blue" for index in range(2)]
    return [series_colour(index) for index in range(classes)]


def value_colour(position: float) -> str:
    """Return the colour of an endpoint value, at 0 to 1 along its scale."""
    return _along(_VALUES, position)


def shade(strength: float) -> str:
    """Return a blue that stands out further from the paper, from 0 to 1."""
    return f"{_along(_SHADES, strength)}|{_along(_DARK_SHADES, strength)}"


def ink_on(fill: str) -> str:
    """Return black or white, whichever reads better on ``fill``."""
    fills = np.array([_rgb(theme[fill]) for theme in (LIGHT, DARK)])
    luminances = (fills / 255) ** 2.2 @ (0.2126, 0.7152, 0.0722)
    return "|".join("#101317" if luminance > 0.22 else "#ffffff" for luminance in luminances)


def _rgb(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))


def _along(stops: tuple[str, ...], position: float) -> str:
    place = min(max(position, 0.0), 1.0) * (len(stops) - 1)
    step = min(int(place), len(stops) - 2)
    channels = zip(_rgb(stops[step]), _rgb(stops[step + 1]), strict=True)
    return "#" + bytes(round(below + (above - below) * (place - step)) for below, above in channels).hex()
