"""Every kind of report, opened in headless Chromium."""
import base64
import csv
import importlib
import json
import math
import re
import sys

import pytest

HOSTILE = "</script><script>document.title='run'</script><img src=x>"

# For each figure: how many data marks it drew, and whether its drawing is whole and within its box.
FIGURES = """[...document.querySelectorAll('figure')].map(figure => {
    const svg = figure.querySelector('svg');
    return svg && {title: figure.querySelector('h3').textContent,
                   marks: svg.querySelectorAll('.role-mark > path[d], .role-mark > line').length,
                   broken: /NaN|undefined|Infinity/.test(svg.outerHTML),
                   fits: svg.getBoundingClientRect().width <= figure.clientWidth};
})"""


@pytest.fixture(scope="module")
def browser(project):
    sys.path.insert(0, str(project / "bench"))
    with importlib.import_module("browser").Browser() as opened:
        yield opened


def check(browser, page, titles):
    """Opens the page as on a phone and on a desk, and returns its text."""
    for width in (360, 1140):
        browser.open(page, width)
        assert browser.problems == []
        assert browser.requests == [page.resolve().as_uri()]
        figures = browser.evaluate(FIGURES)
        for figure in figures:
            assert figure and figure["marks"] > 0 and figure["fits"] and not figure["broken"], figure
        assert browser.evaluate("document.documentElement.scrollWidth") <= width
        assert browser.evaluate("document.querySelectorAll('img, script:not([type])').length") == 1
    for title in titles:
        assert any(title in figure["title"] for figure in figures), title
    return browser.evaluate("document.querySelector('main').innerText")


@pytest.fixture(scope="module")
def hostile_scenario(project, tmp_path_factory):
    file = tmp_path_factory.mktemp("hostile") / "<b>.toml"
    text = (project / "scenarios/invert-tube.toml").read_text()
    file.write_text(text.replace("count = 4", "count = 2").replace('["near", "far"]', '"far"').replace(
        'name = "groove"', f'name = "{HOSTILE}"\nlabel = "=1+1"'))
    return file


def test_a_measured_scan_draws_and_prints(foucault, browser, project, tmp_path):
    foucault("report", project / "examples/measured/team15-900hz.csv", "-o", tmp_path / "r.html")
    assert "ΔX (Ω)" in check(browser, tmp_path / "r.html", ["resistance", "reactance", "impedance plane"])
    assert base64.b64decode(browser.call("Page.printToPDF")["data"]).startswith(b"%PDF")


def test_a_sweep(foucault, browser, project, tmp_path):
    foucault("report", project / "examples/measured/half-space.csv", "-o", tmp_path / "r.html")
    assert "frequency (Hz)" in check(browser, tmp_path / "r.html", ["plane"])


def test_a_raster(foucault, browser, tmp_path):
    rows = [f"a,1000,{x},{z},coil.Z,1,1,{1 / (4 + x * x + z * z)},{x / 100}"
            for z in range(-5, 6) for x in range(-9, 9)]
    header = "case,frequency_hz,x_mm,z_mm,channel,base_re,base_im,delta_re,delta_im"
    (tmp_path / "raster.csv").write_text("\n".join([header, *rows]))
    foucault("report", tmp_path / "raster.csv", "-o", tmp_path / "r.html")
    check(browser, tmp_path / "r.html", ["C-scan"])


def test_one_turn_of_a_rotating_probe_is_a_curve(foucault, browser, tmp_path):
    rows = [f"a,1000,0,{z},coil.Z,1,1,{1 / (4 + z * z)},{z / 100}" for z in range(-5, 6)]
    header = "case,frequency_hz,x_mm,z_mm,channel,base_re,base_im,delta_re,delta_im"
    (tmp_path / "turn.csv").write_text("\n".join([header, *rows]))
    foucault("report", tmp_path / "turn.csv", "-o", tmp_path / "r.html")
    text = check(browser, tmp_path / "r.html", ["reactance", "plane"])
    assert "probe position z (mm)" in text and "probe position x" not in text and "C-scan" not in text


def test_a_scenario(foucault, browser, hostile_scenario, tmp_path):
    foucault("report", hostile_scenario, "-o", tmp_path / "r.html")
    assert HOSTILE in check(browser, tmp_path / "r.html", ["Set-up", "Flux lines", "impedance plane"])


def test_a_scenario_shows_every_table(foucault, browser, project, tmp_path):
    text = (project / "scenarios/invert-voids.toml").read_text()
    (tmp_path / "voids.TOML").write_text(text.replace('name = "rectangle"', 'name = "rectangle"\ncount = 50'))
    foucault("report", tmp_path / "voids.TOML", "-o", tmp_path / "r.html")
    check(browser, tmp_path / "r.html", ["The defect of circle"])
    assert '"name":"circle"' in (tmp_path / "r.html").read_text()


REMOTE_FIELD = """
geometry = "tube"
frequencies_hz = [100]
tube.inner_radius_mm = 22.4
layer = [{ thickness_mm = 3, conductivity_s_per_m = 5e6, relative_permeability = 100 }]
scan.x_mm = { from = -80, to = 60, step = 10 }
case = [{ defects = [{ shape = "rectangle", side = "far", width_mm = 60, height_mm = 1.2 }] }]
[[probe.coil]]
name = "exciter"
inner_radius_mm = 16
outer_radius_mm = 20
height_mm = 20
turns = 500
current_a = 0.2
x_mm = -150
[[probe.coil]]
name = "detector"
inner_radius_mm = 18
outer_radius_mm = 20
height_mm = 5
turns = 2000
"""


def series_of(page, title):
    data = re.search(re.escape(title) + r'.*?<script type="application/json">(.*?)</script>', page.read_text(), re.S)
    return json.loads(data[1])["series"]


def test_a_remote_field_probe(foucault, browser, tmp_path):
    (tmp_path / "remote.toml").write_text(REMOTE_FIELD)
    page = tmp_path / "r.html"
    foucault("report", tmp_path / "remote.toml", "-o", page)
    text = check(browser, page, ["phase", "log amplitude"])
    assert text.index("detector.V at") < text.index("exciter.Z at")
    assert "0.2\t-150" in text
    # A plane wave would gain a radian and a neper for each skin depth of metal lost.
    skin_depths = 1.2 / 2.25
    assert max(series_of(page, "Hz: phase")[0]["y"]) == pytest.approx(math.degrees(skin_depths), rel=0.35)
    assert max(series_of(page, "Hz: log amplitude")[0]["y"]) == pytest.approx(skin_depths, rel=0.35)
    assert any(abs(x) < 10 and -10 < y < -1 for line in series_of(page, "Flux lines")
               for x, y in zip(line["x"], line["y"]))


def test_a_study_draws_its_own_channels_and_says_what_varies(foucault, browser, tmp_path):
    (tmp_path / "study.toml").write_text(REMOTE_FIELD.replace("22.4", "{ min = 22, max = 23 }").replace(
        "[{ defects", "[{ count = 12, defects").replace("1.2 }", "{ min = 0.5, max = 2 } }")
        + '[study]\nchannels = ["detector.V"]\n')
    foucault("run", tmp_path / "study.toml", "-o", tmp_path / "study")
    text = check(browser, tmp_path / "study/report.html", ["detector.V at"])
    assert "exciter.Z at" not in text
    assert "One of the 12 cases is drawn" in text and "tube.inner_radius_mm ranges from 22 to 23" in text


def test_a_database_and_its_fit(foucault, browser, hostile_scenario, tmp_path):
    foucault("simulate", hostile_scenario, "-o", tmp_path / "s.h5")
    foucault("report", tmp_path / "s.h5", "-o", tmp_path / "r.html")
    text = check(browser, tmp_path / "r.html", ["Set-up", "impedance plane"])
    assert HOSTILE in text and "=1+1" in text
    foucault("invert", hostile_scenario, tmp_path / "s.h5", "-o", tmp_path / "fit.html", "--tolerance", 0.01)
    assert HOSTILE in check(browser, tmp_path / "fit.html", ["The defect found", "residual"])


def test_a_formula_stays_text_in_csv(foucault, hostile_scenario, tmp_path):
    foucault("simulate", hostile_scenario, "-o", tmp_path / "s.csv")
    with open(tmp_path / "s.csv", newline="") as file:
        row = next(csv.DictReader(file))
    assert row["case"].startswith(HOSTILE)
    assert "=1+1" in row["label"] and not row["label"].startswith("=")


def test_the_fit_of_a_sweep(foucault, browser, project, tmp_path):
    foucault("invert", project / "scenarios/invert-conductivity.toml", project / "examples/measured/half-space.csv",
             "-o", tmp_path / "r.html")
    assert "conductivity (S/m)" in check(browser, tmp_path / "r.html", ["impedance plane", "residual"])


def test_a_comparison(foucault, browser, project, tmp_path):
    foucault("compare", project / "scenarios/team15-900hz.toml", project / "examples/measured/team15-900hz.csv",
             "-o", tmp_path / "r.html")
    check(browser, tmp_path / "r.html", ["plane"])


def test_a_study(foucault, browser, project, tmp_path):
    text = (project / "scenarios/magnetic-plate.toml").read_text()
    (tmp_path / "study.toml").write_text(text.replace('label = "square"', f'label = "{HOSTILE}"'))
    foucault("run", tmp_path / "study.toml", "-o", tmp_path / "study")
    assert HOSTILE in check(browser, tmp_path / "study/report.html", ["Set-up", "Flux lines"])


def test_a_foreign_file_leaves_the_earlier_report(foucault, tmp_path):
    (tmp_path / "junk.csv").write_bytes(bytes(range(256)))
    (tmp_path / "r.html").write_text("earlier")
    assert "junk.csv" in foucault("report", tmp_path / "junk.csv", "-o", tmp_path / "r.html", "--force",
                                  code=2).stderr
    assert (tmp_path / "r.html").read_text() == "earlier"


def test_a_reactance_alone_is_drawn_without_a_resistance(foucault, project, browser, tmp_path):
    table = project / "tests/data/tables/inductance-only.csv"
    foucault("import", table, "--frequency", 1e6, "-o", tmp_path / "x.h5")
    for command, kinds in (["report"], ["reactance"]), (["compare", tmp_path / "x.h5"], ["reactance", "residual"]):
        foucault(*command, tmp_path / "x.h5", "-o", tmp_path / "r.html")
        assert "real part" not in check(browser, tmp_path / "r.html", [])
        assert [figure["title"].rpartition(": ")[2] for figure in browser.evaluate(FIGURES)] == kinds
