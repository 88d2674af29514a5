"""Includes go one way."""
import re
from collections import defaultdict
from graphlib import TopologicalSorter

import pytest


@pytest.fixture(scope="module")
def included(project):
    """For each folder of the sources, the other folders that it includes."""
    sources = project / "src/foucault"
    folders = defaultdict(set)
    for file in [*sources.rglob("*.cc"), *sources.rglob("*.h")]:
        own = file.parent.relative_to(sources).as_posix()
        folders[own] |= set(re.findall(r'#include "foucault/(.+)/[^/]+"', file.read_text())) - {own}
    return folders


def test_no_folders_include_each_other(included):
    assert next(TopologicalSorter(included).static_order()) == "support"


def test_a_library_includes_only_the_rows_above_its_own_in_the_architecture(project, included):
    table = (project / "docs/architecture.md").read_text().split("## Libraries")[1].split("\n## ")[0]
    rows = [re.findall(r"`(\w+)`", line.split("|")[1]) for line in table.splitlines() if line.startswith("| `")]
    row_of = {library: i for i, row in enumerate(rows) for library in row}
    for folder, others in included.items():
        library = folder.split("/")[0]
        for other in {other.split("/")[0] for other in others} - {library}:
            assert row_of[other] < row_of[library], f"{folder} includes {other}"
