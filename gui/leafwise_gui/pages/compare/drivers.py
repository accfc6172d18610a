"""The tabs on what a run rests on: its descriptors, its members and its settings."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from leafwise.explain.disagreement import disagreement
from leafwise.figures.importance import blend_figure, held_out_figure, runs_importance_figure
from leafwise.progress import Progress
from leafwise.reports import tables
from leafwise.tabular import Grid, format_cell
from leafwise.validation.permutation import with_held_out_importance
from leafwise.validation.run import Part, Run
from leafwise_gui.pages.compare.analysis import Analysis
from leafwise_gui.pages.compare.topic import Content, Gather, Listing, Topic
from leafwise_gui.widgets.basics import column, row

#: More charts than this do not fit side by side.
_MOST_RUNS = 5


class ImportancesTopic(Topic):
    title = "Importances"
    hint = "The descriptors that each run relies on"
    shows_compounds = False

    def build(self) -> None:
        self.note, self.side_by_side, self.held_out = self.words("muted"), self.figure(), self.figure()
        self.analysis = Analysis(
            self.store,
            "held_out_importance",
            "Held-out importances",
            "Shuffles each descriptor, and measures how much worse unseen compounds are predicted. Unlike "
            "the model's own importances, this does not favour descriptors with many values. The model is "
            "trained again for each fold.",
            "Measure",
            lambda: with_held_out_importance,
        )
        figures = row((self.side_by_side, 10), (self.held_out, 6), (self.analysis, 3))
        self.setLayout(column(self.note, (figures, 1), spacing=6))

    def gather(self, run: Run, part: Part) -> Gather:
        self.analysis.setVisible(run.held_out_importance is None)
        return partial(_importances, run, self.store.runs)


def _importances(run: Run, runs: Sequence[Run], _: Progress) -> Sequence[Content]:
    alike = [
        each for each in runs if each.dataset.endpoint == run.dataset.endpoint and each.model.importances()
    ]
    shown = sorted(alike, key=lambda each: each is not run)[:_MOST_RUNS]
    note = "" if run in alike else f"{run.name} gives no importances of its own. "
    if len(shown) < len(alike):
        note += f"These are {len(shown)} of {len(alike)} runs. Select another in the table to bring it in."
    return note, runs_importance_figure([each for each in alike if each in shown], 10), held_out_figure(run)


class BlendTopic(Topic):
    title = "Blend"
    hint = "The members' weights, and the compounds on which they disagree"

    @staticmethod
    def applies(run: Run, runs: Sequence[Run]) -> bool:
        return bool(run.model.blend_members())

    def build(self) -> None:
        self.note, self.weights, self.differences = self.words(), self.figure(), self.table()
        self.setLayout(column(self.note, (row((self.weights, 3), (self.differences, 8)), 1), spacing=6))

    def gather(self, run: Run, part: Part) -> Gather:
        def contents(_: Progress) -> Sequence[Content]:
            found = disagreement(run)
            assert found is not None
            return found.sentence, blend_figure(run), Listing(found.grid, found.rows, found.part)

        return contents


class SettingsTopic(Topic):
    title = "Settings"
    hint = "What the run was given, and what its tuning chose"
    shows_compounds = False

    def build(self) -> None:
        self.given, self.chosen = self.table(), self.table()
        self.given.view.horizontalHeader().setStretchLastSection(True)
        self.setLayout(row((self.given, 3), (self.chosen, 2)))

    def gather(self, run: Run, part: Part) -> Gather:
        return lambda _: (
            Listing(
                _as_text(tables.settings_grid(run, chosen=False)), meanings=tables.settings_meanings(run)
            ),
            _as_text(tables.chosen_grid(run)),
        )


def _as_text(grid: Grid) -> Grid:
    """A column of words and numbers reads best flush left."""
    return replace(grid, rows=[list(map(format_cell, cells)) for cells in grid.rows])
