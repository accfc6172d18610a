"""What a report is about."""

from __future__ import annotations

from dataclasses import dataclass, replace

from leafwise.cached import cached_property
from leafwise.data.table import Finding
from leafwise.explain.nodes import NodeSummary, summarise_leaves
from leafwise.reports.document import Paragraph
from leafwise.reports.summary import summary
from leafwise.validation.run import Run


@dataclass(frozen=True, eq=False)
class Subject:
    """The run that a report describes, among the project's others."""

    run: Run
    runs: tuple[Run, ...]
    #: The ids of the runs whose data have since changed.
    outdated: frozenset[str]

    @cached_property
    def leaves(self) -> tuple[NodeSummary, ...]:
        return summarise_leaves(self.run)

    @cached_property
    def summary(self) -> list[Paragraph]:
        return summary(self.run, self.runs)

    @property
    def peers(self) -> list[Run]:
        """The runs on the same data, this one first."""
        alike = (run for run in self.runs if run.fingerprint == self.run.fingerprint and run is not self.run)
        return [self.run, *alike]

    @property
    def findings(self) -> list[Finding]:
        """Warnings first. Those about a separate test file say so."""
        run = self.run
        found = [*run.dataset.table.findings, *run.dataset.findings]
        later = list(run.findings)
        if run.test_set is not None and not run.plan.split_column:
            about_test = [*run.test_set.table.findings, *run.test_set.findings]
            later = [finding for finding in later if finding not in about_test]
            later += [replace(each, message=f"Test set: {each.message}") for each in about_test]
        return sorted(dict.fromkeys(found + later), key=lambda finding: finding.level != "warning")
