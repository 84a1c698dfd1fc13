"""The census's files."""

import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tfrepro.census.facts import MISSING, Fact
from tfrepro.census.store import Census, Column, write_census
from tfrepro.census.updating import due
from tfrepro.errors import BadInput
from tfrepro.workspace import Workspace

NAMES = ["tf", "tf.a", "tf.a.b", "tf.b", "tf.A().b", "tf.get().a"]
TEXTS = st.lists(st.sampled_from(["a b", "c", "1", "1 2"]), max_size=3).map(tuple)
FACTS = st.builds(
    Fact,
    how=st.sampled_from(["a", "ai", "i"]),
    signature=st.sampled_from(["", "|", "x|y=1|**"]),
    now=st.sampled_from(["", "tf.b", "1"]),
    members=TEXTS,
    instance=TEXTS,
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.dictionaries(st.sampled_from(NAMES), FACTS), min_size=1, max_size=5))
def test_each_stack_is_read_as_it_was_written(tmp_path_factory, tables):
    folder = tmp_path_factory.mktemp("census")
    columns = [Column(f"s{n}", "lock", f"s{n // 2}" if n else None) for n in range(len(tables))]
    write_census(folder, zip(columns, tables, strict=True))
    census = pickle.loads(pickle.dumps(Census(folder)))
    for column, table in zip(columns, tables, strict=True):
        assert dict(census.facts(column.id)) == table
        assert [census.fact(n, column.id) for n in NAMES] == [table.get(n, MISSING) for n in NAMES]


def test_another_format_is_refused(tmp_path):
    (tmp_path / "stacks.txt").write_text("# census format 2\n")
    with pytest.raises(BadInput, match="newer tfrepro"):
        assert Census(tmp_path).columns


def test_the_shipped_census_has_every_cpu_stack_in_5_mb():
    workspace = Workspace()
    assert not due(workspace.census, workspace.stacks)
    assert sum(path.stat().st_size for path in workspace.census.folder.iterdir()) < 5_000_000
