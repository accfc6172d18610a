"""The three views of the data, with the commands for whatever is selected in them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLineEdit, QMenu, QStackedWidget, QTabBar

from leafwise.data.table import Finding
from leafwise_gui.pages.base import Page
from leafwise_gui.pages.data import edits
from leafwise_gui.pages.data.listings import ColumnListing, DescriptorListing
from leafwise_gui.pages.data.sheet import Sheet
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import button, column, counted, holder, label, row


class DataViews(Page):
    #: Asks for a filter on the named column.
    filter_wanted = Signal(str)

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.search = QLineEdit(placeholderText="Find a column", clearButtonEnabled=True)
        self.search.setMaximumWidth(170)
        self.sheet = Sheet(store)
        self.columns, self.descriptors = (
            ColumnListing(store, self.search),
            DescriptorListing(store, self.search),
        )
        self._part_words = label("", "muted")
        self.show_all = button("Show all rows", partial(self.sheet.show_rows, None), "link")
        self._part = holder(row(self._part_words, self.show_all, None))
        self.tabs, self._stack = QTabBar(expanding=False), QStackedWidget()
        table = holder(column(self._part, (self.sheet, 1), spacing=4))
        for title, view in (("Table", table), ("Columns", self.columns), ("Descriptors", self.descriptors)):
            self.tabs.addTab(title)
            self._stack.addWidget(view)

        self.role_menu, self.kind_menu, self.row_menu = (
            QMenu("Role", self),
            QMenu("Kind", self),
            QMenu("Rows", self),
        )
        self._fill_menus()
        self._buttons = [
            button("Role", role="menu", hint="Change what the selected columns are used for"),
            button("Kind", role="menu", hint="Change how the selected columns are read"),
            button("Rows", role="menu", hint="Exclude, include, filter or sort rows"),
        ]
        for each, menu in zip(self._buttons, (self.role_menu, self.kind_menu, self.row_menu), strict=True):
            each.setMenu(menu)
        self.setLayout(
            column(row(self.tabs, None, *self._buttons, self.search, spacing=6), (self._stack, 1), spacing=6)
        )

        for view in (self.sheet, self.columns.view):
            view.insertActions(view.actions()[0], [self.role_menu.menuAction(), self.kind_menu.menuAction()])
        self.sheet.insertAction(self.sheet.actions()[2], self.row_menu.menuAction())
        self.sheet.addAction(self.exclude)
        header = self.sheet.horizontalHeader()
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(self._show_header_menu)
        self.tabs.currentChanged.connect(self._switch)
        self.search.textChanged.connect(self._find_column)
        self.sheet.rows_changed.connect(self._describe_rows)
        self.columns.view.row_activated.connect(self._jump_to_column)
        self.follow(self._start_afresh, store.opened)
        self.follow(self._refresh, store.data_changed)

    def point_at(self, finding: Finding) -> None:
        self.tabs.setCurrentIndex(0)
        self.sheet.point_at(finding.columns, finding.rows)

    def _refresh(self) -> None:
        project = edits.current(self.store)
        self.sheet.set_table(project.table)
        dataset = project.dataset
        mesogen = project.setup.descriptor_set == "mesogen" and not (dataset and dataset.source == "own")
        self.sheet.set_use(self.store.roles, dataset.rows if dataset else None, mesogen=mesogen)

    def _start_afresh(self) -> None:
        self.search.clear()
        self.sheet.clear()
        self.tabs.setCurrentIndex(0)

    def _switch(self, place: int) -> None:
        self._stack.setCurrentIndex(place)
        for each, shown in zip(self._buttons, (place < 2, place < 2, place == 0), strict=True):
            each.setVisible(shown)
        self.search.setPlaceholderText("Find a descriptor" if place == 2 else "Find a column")

    def _selected_names(self) -> list[str]:
        return (self.columns if self.tabs.currentIndex() else self.sheet).selected_names()

    def _fill_menus(self) -> None:
        def add(menu: QMenu, words: str, call: Callable[[], object]) -> QAction:
            action = menu.addAction(words)
            action.triggered.connect(lambda: call())
            return action

        def on_columns(change: Callable[..., object], value: object) -> None:
            if names := self._selected_names():
                change(self.store, names, value)

        def on_first(call: Callable[[str], object]) -> None:
            call(next(iter(self.sheet.selected_names()), self.sheet.table.columns[0].name))

        self._captions = [menu.addAction("") for menu in (self.role_menu, self.kind_menu)]
        self.roles = {
            role: add(self.role_menu, words, partial(on_columns, edits.set_role, role))
            for role, words in [*edits.ROLES.items(), (None, "As guessed")]
        }
        self.kinds = {
            kind: add(self.kind_menu, words, partial(on_columns, edits.set_kind, kind))
            for kind, words in edits.KINDS.items()
            if kind != "empty"
        }
        rows, sheet = self.row_menu, self.sheet
        self.exclude = add(
            rows, "Exclude selected rows", lambda: edits.exclude_rows(self.store, sheet.selected_rows())
        )
        self.exclude.setShortcut("Del")
        self.exclude.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.include = add(
            rows, "Include selected rows", lambda: edits.include_rows(self.store, sheet.selected_rows())
        )
        add(rows, "Filter…", partial(on_first, self.filter_wanted.emit))
        rows.addSeparator()
        add(
            rows,
            "Sort by this column, lowest first",
            partial(on_first, partial(sheet.sort_by, descending=False)),
        )
        add(
            rows,
            "Sort by this column, highest first",
            partial(on_first, partial(sheet.sort_by, descending=True)),
        )
        add(rows, "Show all rows in the file's order", partial(sheet.show_rows, None))
        for menu in (self.role_menu, self.kind_menu):
            menu.aboutToShow.connect(self._fit_menus)

    def _fit_menus(self) -> None:
        names = self._selected_names()
        for action in (*self.roles.values(), *self.kinds.values()):
            action.setEnabled(bool(names))
        self.roles["endpoint"].setEnabled(len(names) == 1)
        for caption in self._captions:
            caption.setText(
                f"For {counted(len(names), 'selected column')}" if names else "Select columns first"
            )
            caption.setEnabled(False)

    def _show_header_menu(self, point: QPoint) -> None:
        header = self.sheet.horizontalHeader()
        if (place := header.logicalIndexAt(point)) < 0:
            return
        if place not in self.sheet.selected_places()[1]:
            self.sheet.selectColumn(place)
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions([each.menuAction() for each in (self.role_menu, self.kind_menu, self.row_menu)])
        menu.popup(header.mapToGlobal(point))

    def _find_column(self, text: str) -> None:
        if self.tabs.currentIndex() == 0 and (words := text.strip().casefold()):
            names = [each.name for each in self.sheet.table.columns if words in each.name.casefold()]
            self.sheet.point_at(sorted(names, key=len)[:1])

    def _jump_to_column(self, place: int) -> None:
        self.point_at(Finding("", "", columns=(str(self.columns.view.grid.rows[place][0]),)))

    def _describe_rows(self) -> None:
        shown, every = len(self.sheet.shown_rows), len(self.sheet.table)
        self._part_words.setText(f"Showing {shown:,} of {counted(every, 'row')}.")
        self._part.setVisible(shown < every)
