"""The training jobs that are timed."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

import leafwise as lw
from leafwise.methods.base import Settings

BP = "papers/bp_294_smiles.csv", "boiling point"
LOGS = "papers/logs_1290_smiles.csv", "logS"
TC = "papers/supercon_stanev.csv", "Tc"
BLENDS = ("random-forest", "extra-trees", "adaboost", "gbm", "blend-uniform", "blend-linear", "blend-any")


@dataclass(frozen=True)
class Job:
    title: str
    file: str
    endpoint: str
    #: None is leave-one-out.
    folds: int | None
    #: The function of scripts.py that does the same.
    script: str = "dt_rf"
    methods: dict[str, Settings] = field(default_factory=lambda: {"dt-rf": {}})
    #: The script is timed on only this many folds, spread evenly, and the time of the rest is inferred.
    sampled: int | None = None
    above_zero: bool = False

    @property
    def plan(self) -> lw.Plan:
        return lw.Plan(folds=self.folds) if self.folds else lw.Plan("loo")

    @property
    def setup(self) -> lw.Setup:
        return lw.Setup(self.endpoint, filters=(lw.RowFilter(self.endpoint, ">", 0.0),) * self.above_zero)

    def arguments(self, data: Path, out: Path) -> list[str]:
        """Return the same job as a command."""
        words = ["train", str(data / self.file), "--target", self.endpoint, "--out", str(out), "--json"]
        words += ["--validation", f"kfold:{self.folds}" if self.folds else "loo"]
        words += ["--filter", f"{self.endpoint}>0"] * self.above_zero
        for key, settings in self.methods.items():
            words += ["--method", key, *(f"--set={key}.{name}={value}" for name, value in settings.items())]
        return words


JOBS = {
    "loo-bp": Job("DT-RF, leave-one-out, BP", *BP, None, sampled=40),
    "loo-logs": Job("DT-RF, leave-one-out, logS", *LOGS, None, sampled=12),
    "ten-logs": Job("DT-RF, ten-fold, logS", *LOGS, 10),
    "five-tc": Job("DT-RF, five-fold, Tc", *TC, 5, sampled=2, above_zero=True),
    "blends": Job(
        "Four tuned members and three blends, three-fold, BP",
        *BP,
        3,
        "blends",
        {key: {"tune": True} for key in BLENDS},
    ),
}
FORESTS = {
    "forest-bp": Job("BP", *BP, 5, "forest", {"random-forest": {}}),
    "forest-logs": Job("logS", *LOGS, 5, "forest", {"random-forest": {}}),
}
