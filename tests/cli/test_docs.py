"""The manual stays true: its commands run, and its links lead somewhere."""
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]
PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]


def commands_of(page):
    """Blocks marked `sh`. Those marked `console` are slow, or need hardware or sudo."""
    return "".join(re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE))


@pytest.mark.parametrize("page", filter(commands_of, PAGES), ids=lambda page: page.name)
def test_the_commands_of_a_page_run(program, tmp_path, page):
    for folder in ("scenarios", "examples"):
        shutil.copytree(PROJECT / folder, tmp_path / folder)
    (tmp_path / "build").symlink_to(Path(program).parent)
    done = subprocess.run(["bash", "-exo", "pipefail", "-c", commands_of(page)], cwd=tmp_path, capture_output=True,
                          text=True, timeout=900, stdin=subprocess.DEVNULL,
                          env=os.environ | {"PATH": f"{Path(program).parent}:{os.environ['PATH']}"})
    assert done.returncode == 0, done.stderr[-3000:]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_of_a_page_lead_to_files(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
