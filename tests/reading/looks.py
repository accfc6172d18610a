"""Short views of a table, for assertions."""

from leafwise.data.reading import clean_grid


def contents(table):
    grid = clean_grid(table)
    return [list(grid.headers), *map(list, grid.rows)]


def values(table, name):
    names, *rows = contents(table)
    return [row[names.index(name)] for row in rows]


def found(table, code):
    (finding,) = (finding for finding in table.findings if finding.code == code)
    return finding
