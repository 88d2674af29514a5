"""The Python in the manual runs, and the tutorial sizes the measured slot."""
import re

import pytest


def run_page(project, name):
    """Returns its variables. PyTorch is too large for the tests to install."""
    blocks = re.findall(r"^```python\n(.*?)^```", (project / "docs" / name).read_text(), re.DOTALL | re.MULTILINE)
    variables = {}
    exec("".join(block for block in blocks if "import torch" not in block), variables)
    return variables


def test_the_tutorials_network_sizes_the_team15_slot(project):
    found = run_page(project, "tutorials/python.md")
    assert abs(found["length"] - 12.6) < found["errors"][0] < 2
    assert abs(found["depth"] - 5) < found["errors"][1] < 2
    length = found["fit"][0]["parameters"]["defects.0.length_mm"]
    assert length["low"] < 12.6 < length["high"]


def test_the_guide_runs_and_its_optimiser_sizes_that_slot(project):
    assert run_page(project, "guides/python.md")["best"].x == pytest.approx([12.6, 5], rel=0.06)
