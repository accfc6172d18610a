"""The parts of pyinstaller.spec."""

#: One line of PyInstaller's tables: the name in the bundle, the source, and the kind.
Entry = tuple[str, str, str]
