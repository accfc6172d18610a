"""Made-up samples, and a short way to fit a method to them."""

import numpy as np

from leafwise.methods.base import Fitting, Sample
from leafwise.methods.fitting import fit_method
from leafwise.methods.registry import METHODS, resolve_settings


def smooth(classes=0, count=120, seed=0, noise=0.4):
    """Five complete numeric descriptors, of which the first three matter."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(count, 5)).astype(np.float32)
    y = 2 * X[:, 0] + np.sin(2 * X[:, 1]) + 0.5 * X[:, 2] + random.normal(0, noise, count)
    if classes:
        y = np.digitize(y, {2: [0.5], 3: [-1, 1]}[classes])
    return Sample(X, y.astype(float), np.arange(count), np.zeros(5, np.int32), classes, int(classes > 0))


def fit(key, sample, fitting=None, **given):
    settings = resolve_settings(METHODS[key], "classification" if sample.classes else "regression", given)
    return fit_method(METHODS[key], sample, settings, fitting or Fitting())
