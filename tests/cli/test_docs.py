"""The manual stays true: its commands run, and its links lead somewhere."""
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]
INDEX = PROJECT / "docs/README.md"
MANUAL = sorted(PROJECT.glob("docs/**/*.md"))
PAGES = [PROJECT / "README.md", PROJECT / "CHANGELOG.md", *MANUAL]


def name_of(page):
    return str(page.relative_to(PROJECT))


def commands_of(page):
    """Blocks marked `sh`. Those marked `console` are slow, or need hardware or sudo."""
    return "".join(re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE))


@pytest.mark.parametrize("page", filter(commands_of, PAGES), ids=name_of)
def test_the_commands_of_a_page_run(program, tmp_path, page):
    for folder in ("scenarios", "examples"):
        shutil.copytree(PROJECT / folder, tmp_path / folder)
    (tmp_path / "build").symlink_to(Path(program).parent)
    done = subprocess.run(["bash", "-exo", "pipefail", "-c", commands_of(page)], cwd=tmp_path, capture_output=True,
                          text=True, timeout=900, stdin=subprocess.DEVNULL,
                          env=os.environ | {"PATH": f"{Path(program).parent}:{os.environ['PATH']}"})
    assert done.returncode == 0, done.stderr[-3000:]


def links_of(page):
    """Each link's file and heading. The heading is empty where the link is to a whole file."""
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())
    return [((page.parent / file).resolve() if file else page, heading) for file, heading in links]


def headings_of(page):
    """As GitHub spells them in a link."""
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_links_of_a_page_lead_to_files_and_headings(page):
    assert [f"{file}#{heading}" for file, heading in links_of(page)
            if not file.exists() or (heading and heading not in headings_of(file))] == []


def test_the_index_lists_every_page():
    listed = {INDEX} | {file for file, _ in links_of(INDEX)}
    assert [name_of(page) for page in MANUAL if page not in listed] == []
