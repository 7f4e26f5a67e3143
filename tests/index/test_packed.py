import random

import pytest

from hayoo.index.format.packed import PackedTable, write_packed_table


@pytest.mark.parametrize("count", [0, 1, 3, 4, 5, 9001])
def test_every_string_comes_back_by_its_number_and_by_its_key(tmp_path, count):
    rng, pieces = random.Random(count), [b"", b"\t", b"\r", b"\0", b"plum jam", "größe".encode()]
    items = [b"".join(rng.choices(pieces, k=rng.randrange(20))) for _ in range(count)]
    keys = [2 * key << 20 for key in sorted(rng.sample(range(1, 100_000), count))]
    write_packed_table(path := str(tmp_path / "table"), iter(items), keys=keys)
    table = PackedTable(path)
    assert [table[number] for number in range(len(table))] == items
    assert list(map(table.get, keys)) == items
    assert {table.get(key + 1) for key in [-1, *keys]} == {None}
