"""Opens the files of a type index. That is done at once, since a later build may remove them."""

from os.path import isdir, join

from hayoo.index.format.amendments import AMENDED
from hayoo.index.format.packed import PackedTable
from hayoo.index.format.tables import KeyedTable, Table


class RowTables:
    def __init__(self, folder: str) -> None:
        self.rows, self.groups = PackedTable(join(folder, "rows")), Table(join(folder, "groups"))
        self.postings = KeyedTable(join(folder, "postings"))


class TypeTables:
    def __init__(self, folder: str, revision: int) -> None:
        self.whole = RowTables(folder)
        self.amended = RowTables(join(folder, AMENDED)) if isdir(join(folder, AMENDED)) else None
        is_packed = revision > 6
        self.meanings = (PackedTable if is_packed else Table)(join(folder, "meanings"))
        self.instances = (PackedTable if is_packed else KeyedTable)(join(folder, "instances"))
        self.names = Table(join(folder, "names"))
        self.supertypes = KeyedTable(join(folder, "supertypes")) if revision > 3 else None
