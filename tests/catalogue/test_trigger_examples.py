"""The real catalogue's triggers, against code as users write it."""

import tomllib
from pathlib import Path

import pytest

from tfrepro.rules.scan import Search, scan
from tfrepro.workspace import Workspace

WORKSPACE = Workspace()
EXAMPLES = tomllib.loads(Path(__file__).with_name("trigger_examples.toml").read_text())
HEAD = "import tensorflow as tf\nfrom tensorflow import keras\n"


@pytest.mark.parametrize("slug", EXAMPLES)
def test_the_marked_lines_match_and_no_others(slug, tmp_path):
    for number, code in enumerate(EXAMPLES[slug].split("---\n")):
        (file := tmp_path / f"example{number}.py").write_text(HEAD + code)
        result = scan([file], Search({slug: WORKSPACE.issue(slug).triggers}))
        marked = {n for n, line in enumerate((HEAD + code).split("\n"), 1) if line.endswith("#!")}
        assert not result.unread
        assert {hit.place.line for hit in result.hits} == marked, code
