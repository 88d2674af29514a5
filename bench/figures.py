#!/usr/bin/python3
"""Saves figures of a report as a picture, for results/.

    figures.py report.html                              lists the figures
    figures.py report.html out.png                      the whole page
    figures.py report.html out.png "Set-up" 3           figures by a part of their title, or by number
    figures.py report.html out.svg "Set-up"             one drawing, without its title and caption
"""
import argparse
import json
from pathlib import Path
from typing import Sequence

from browser import Browser

TITLES = "[...document.querySelectorAll('figure')].map(figure => figure.querySelector('h3')?.textContent ?? '')"


def figure_number(titles: list[str], wanted: str | int) -> int:
    if isinstance(wanted, int):
        return wanted
    for number, title in enumerate(titles):
        if wanted in title:
            return number
    raise SystemExit(f"no figure has '{wanted}' in its title; there are {titles}")


def keep_only(browser: Browser, numbers: list[int]) -> None:
    browser.evaluate(f"""(() => {{
        const figures = document.querySelectorAll('figure');
        document.querySelector('main').replaceChildren(...{json.dumps(numbers)}.map(number => figures[number]));
        document.body.style.background = 'white';
    }})()""")


def save_figures(page: Path, output: Path, wanted: Sequence[str | int] = (), width: int = 1140,
                 scale: float = 1) -> None:
    """Saves the wanted figures side by side, in that order, or else the whole page."""
    with Browser() as browser:
        browser.open(page, width)
        if wanted:
            titles = browser.evaluate(TITLES)
            keep_only(browser, [figure_number(titles, each) for each in wanted])
        output.parent.mkdir(parents=True, exist_ok=True)
        if output.suffix == ".svg":
            output.write_text(browser.evaluate(
                "new XMLSerializer().serializeToString(document.querySelector('figure svg'))"))
        else:
            output.write_bytes(browser.picture("figure" if wanted else "body", scale))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("page", type=Path)
    parser.add_argument("output", type=Path, nargs="?")
    parser.add_argument("figures", nargs="*", type=lambda text: int(text) if text.isdigit() else text)
    parser.add_argument("--width", type=int, default=1140, help="of the browser's window, in pixels")
    parser.add_argument("--scale", type=float, default=1, help="pixels of the picture per pixel of the page")
    options = parser.parse_args()
    if options.output:
        save_figures(options.page, options.output, options.figures, options.width, options.scale)
        return
    with Browser() as browser:
        browser.open(options.page)
        for number, title in enumerate(browser.evaluate(TITLES)):
            print(number, title)


if __name__ == "__main__":
    main()
