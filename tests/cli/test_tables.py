"""Lab tables that are easy to misread: each gives the right readings, or a message with the cause."""
import cmath
import csv
import json
import math
import zipfile
from pathlib import Path

import pytest

TABLES = Path(__file__).parents[1] / "data/tables"
SWEEP = {1e3: 5 + 0.628319j, 1e4: 6 + 6.28319j, 1e5: 7 + 62.8319j}


@pytest.fixture
def read(foucault, tmp_path):
    """Imports a file or a text. Gives (case, frequency, x, channel, reading) for each row, or the refusal."""
    def run(source, *options, code=0):
        if isinstance(source, str):
            (tmp_path / "scan.csv").write_text(source)
            source = tmp_path / "scan.csv"
        (tmp_path / "out.csv").unlink(missing_ok=True)
        done = foucault("import", source, *options, "-o", tmp_path / "out.csv", code=code)
        run.said = done.stdout + done.stderr
        if code:
            assert source.name in done.stderr
            return done.stderr
        return [(row["case"], float(row["frequency_hz"]), float(row["x_mm"]), row["channel"],
                 complex(float(row["base_re"] or 0), float(row["base_im"])))
                for row in csv.DictReader((tmp_path / "out.csv").open())]
    return run


def readings(rows):
    return [row[-1] for row in rows]


@pytest.mark.parametrize("name", ["lock-in.csv", "lock-in-xy.csv"])
def test_a_lock_ins_r_is_its_magnitude(read, name):
    assert readings(read(TABLES / name, "--frequency", "1000", "--channel", "pickup.V")) == [3 + 4j, 6 + 8j, 5 + 12j]


@pytest.mark.parametrize("name, options", [
    ("smart-dotted.csv", []), ("prefixed-headings.csv", []), ("z60w.txt", []), ("dc-rows.txt", []),
    ("complex-cells.csv", []), ("closing-tag.par", ["--columns", "3=r_ohm,4=x_ohm"])])
def test_exports_of_one_sweep(read, name, options):
    assert {row[1]: row[-1] for row in read(TABLES / name, *options)} == SWEEP


@pytest.mark.parametrize("header, row, channel", [
    ("R (V),Theta (deg)", "5,53.1301", "p.V"),
    ("X (mV),R (mV),Theta", "3000,5000,0.927295", "p.V"),
    ("CH1 X (V),CH2 Y (V)", "3,4", "p.V"),
    ("Dev 1 Real (ohm),Dev 1 -Imag (ohm)", "3,-4", "coil"),
    ("I (V),Q (V)", "3,4", "p.V"),
    ("Coil voltage (V)", "3+4i", "p.V"),
    ("X (ohm),Y (ohm),R (ohm)", "3,4,5", "coil"),
    ("R (ohm),X (ohm),|Z| (ohm)", "8.33333,6.25,5.00000", "coil"),
    ("L (mH),R (ohm),Q", "0.994718,8.33333,1.33333", "coil"),
    ("L (mH),Rp (ohm)", "0.994718,8.33333", "coil"),
    ("Inductance Lp (mH),Resistance Rp (ohm)", "0.994718,8.33333", "coil"),
    ("Ls (mH),D", "0.636620,0.75", "coil"),
    ("Trace 1: Impedance: Magnitude (Ω),Trace 2: Impedance: Phase (°)", "5,53.1301", "coil"),
    ("Std R (ohm),Std X (ohm),Mean R (ohm),Mean X (ohm)", "1,2,3,4", "coil"),
    ("R (ohm),X (ohm),Amplitude (V),Notch x (mm)", "3,4,1,7", "coil"),
    ("Z (ohm)", "5∠53.1301°", "coil"),
    ("Z (ohm)", "(3,4)", "coil"),
    ("Z (ohm)", "30e-1+-.4E+1j", "conjugate"),
])
def test_further_columns_and_prefixes_tell_what_a_column_is(read, header, row, channel):
    [(_, _, x, _, value)] = read(f"f (Hz),{header}\n1000,{row}\n", "--channel", channel)
    assert x == 0 and value == pytest.approx(3 - 4j if channel == "conjugate" else 3 + 4j, rel=1e-5)
    assert "series" not in read.said


@pytest.mark.parametrize("header, row, cause", [
    ("X (V),Y (V),R (V)", "3.00,4.00,7.00", "'R (V)' is 7 on line 2, where 'X (V)' and 'Y (V)' give 5"),
    ("R (ohm),X (ohm),Phase (deg)", "3.00,4.00,-53.13", "contradict"),
    ("Ls (mH),Rs (ohm),Q", "10.00,1.000,50.00", "contradict"),
    ("Trace 1 R (ohm),Trace 1 X (ohm),Trace 2 R (ohm),Trace 2 X (ohm)", "3.000,4.000,3.010,4.010", "contradict"),
    ("X (V),Y,R (V)", "3,4,5", "'Y' has no unit"),
    ("R (ohm),Phase (deg)", "5,53.13", "no pair"),
    ("L (mH),Widerstand (ohm)", "1,2", "no pair"),
    ("Lp (mH),Rs (ohm)", "1,2", "no pair"),
    ("Fit R (ohm),Fit X (ohm)", "3,4", "no pair"),
    ("Left R (ohm),Left X (ohm),Right R (ohm),Right X (ohm)", "1,2,3,4", "under both 'left' and 'right'"),
    ("Z (ohm)", "3+4i\n2000,3+4", "scan.csv:3: 'Z (ohm)' is '3+4'"),
    ("x (mm)", "0", "--tank-capacitance-pf"),
])
def test_columns_that_disagree_or_say_too_little_are_refused(read, header, row, cause):
    assert cause in read(f"f (Hz),{header}\n1000,{row}\n", code=2)


def test_the_user_settles_a_contradiction(read):
    table = "f (Hz),R (ohm),X (ohm),Phase (deg)\n1000,3.00,-4.00,53.13\n"
    assert readings(read(table, "--columns", "3=minus_x_ohm")) == [3 + 4j]
    assert readings(read(table, "--columns", "4=-")) == readings(read(table, "--columns", "2=r,3=x")) == [3 - 4j]


def test_numbered_prefixes_are_channels(read):
    rows = read("f (Hz),Ch1 R (ohm),Ch1 X (ohm),Ch2 R (ohm),Ch2 X (ohm)\n1000,1,2,3,4\n")
    assert [row[3:] for row in rows] == [("ch1.Z", 1 + 2j), ("ch2.Z", 3 + 4j)]


def test_a_parallel_circuit_is_not_read_as_series(read):
    assert "only if they are in parallel" in read(TABLES / "parallel-circuit.csv", code=2)
    rows = read(TABLES / "parallel-circuit.csv", "--columns", "f,lp_h,rp_ohm")
    assert readings(rows) == pytest.approx([14.7 + 2.356j * khz for khz in (1, 2, 4, 10)], rel=1e-3)
    high_q = "".join(f"{f},1,{(2e-3 * math.pi * f) ** 2 / 2}\n" for f in (1e4, 2e4, 4e4))
    assert "only if they are in parallel" in read("f (Hz),L (mH),R (ohm)\n" + high_q, code=2)
    assert readings(read("f (Hz),L (mH),R (ohm)\n1000,1,2\n")) == pytest.approx([2 + 2j * math.pi])
    assert "taken to be in series" in read.said and "a series circuit assumed" in read.said


def test_a_text_cell_cannot_change_the_separator(read, tmp_path):
    assert readings(read(TABLES / "notes-column.csv")) == [1 + 2j, 1 + 4j]
    assert readings(read('label,f (Hz),R (ohm),X (ohm)\n"slot 1 by 2 by 3 mm",1000,1,2\n')) == [1 + 2j]
    assert readings(read("a,b,c,note\n1000,1,2,1;2;3;4;5\n", "--columns", "f,r,x")) == [1 + 2j]
    (tmp_path / "list.csv").write_text(f"file,label,note\n{TABLES / 'notes-column.csv'},gap 1 mm,run 2 of 3 mm\n")
    assert readings(read(Path("--quiet"), "--list", tmp_path / "list.csv")) == [1 + 2j, 1 + 4j]


def test_blanks_part_the_rows_under_any_header(read):
    for header in "% freq (Hz)    Coil impedance (Ω)", "% freq (Hz) Coil impedance (Ω)", "# f (Hz),Z (ohm)":
        assert readings(read(header + "\n1000   3 + 4i\n2000   3+8i\n")) == [3 + 4j, 3 + 8j]


def test_a_heading_of_two_words_moves_no_column(read):
    assert "4 cells and the table 5 columns" in read("Point no f/Hz R/ohm X/ohm\n1,1000,3,4\n", code=2)


def test_numpys_complex_table(read):
    text = "# f_hz z_ohm\n (1.0e+03+0.0e+00j)  (3.0e+00+4.0e+00j)\n (2.0e+03+0.0e+00j)  (nan+nanj)\n"
    assert [(row[1], row[-1]) for row in read(text)] == [(1000, 3 + 4j)]


def test_cells_that_a_spreadsheet_has_changed(read):
    assert "'#DIV/0!'" in read("f (Hz),Z (ohm)\n#DIV/0!,1+2i\n2000,1+4i\n", code=2)
    assert "decimals or thousands" in read("f (Hz);R (ohm);X (ohm)\n1.000;1;2\n", code=2)
    assert readings(read("f (Hz);R (ohm);X (ohm)\n1000;1.250;2.500\n")) == [1.25 + 2.5j]
    padded = "".join(line + ";;\n" for line in (TABLES / "smart-dotted.csv").read_text().splitlines())
    assert readings(read(padded)) == list(SWEEP.values())


def test_totals_and_footers_are_left_out(read):
    rows = read(TABLES / "total-row.csv")
    assert len(rows) == 6 and {row[:2] for row in rows} == {("notch one", 1000), ("pit two", 1000)}
    assert "total-row.csv:8: this row sums up" in read.said
    table = "f (Hz),x (mm),R (ohm),X (ohm)\n1000,0,1,4\n1000,1,2,5\n1000,2,3,7\n"
    for footer in "3000,3,6,16\n", "Mean,1,2,5.3\nMax,2,3,7\n", "\nPoints,3\nSaved 4 May, 10:00", "\x1a":
        assert readings(read(table + footer)) == [1 + 4j, 2 + 5j, 3 + 7j]
    assert "scan.csv:5: " in read(table + "probe re-seated\n1000,3,4,5\n", code=2)
    assert len(read("case,f (Hz),R (ohm),X (ohm)\na,1000,1,2\nTOTAL,1000,1,2\n")) == 1
    subtotals = ("a,1,0,1,2\na,1,1,3,4\na Total,2,1,4,6\nb,1,0,5,6\nb,1,1,7,8\nb Total,2,1,12,14\n"
                 "Grand Total,4,2,16,20\n")
    assert [row[0] for row in read("case,f (Hz),x (mm),R (ohm),X (ohm)\n" + subtotals)] == list("aabb")


def test_a_summarys_word_alone_loses_no_row(read):
    assert len(read("case,f (Hz),R (ohm),X (ohm)\nmin,1,1,2\nlow,1,2,3\nmean,1,3,4\nmax,1,5,6\n")) == 4
    assert len(read("x (mm),R (ohm),X (ohm),note\n0,1,2,\n1,2,3,\n2,5,6,max\n3,1,2,min\n", "--frequency", "1")) == 4


def test_a_scan_that_rests_is_one_scan(read):
    for options in [], ["--grid", "0:20:1"]:
        rows = read(TABLES / "encoder-rests.csv", "--frequency", "1000", *options)
        assert [row[:3] for row in rows] == [("encoder-rests", 1000, x) for x in range(21)]
        assert readings(rows)[::10] == pytest.approx([10.00015 + 50j, 11.0013 + 52j, 10.0024 + 50j], rel=1e-12)
    gappy = "x (mm),R (ohm),X (ohm)\n" + "".join(f"{x},1,2\n" for x in (0, 1, 2, 3, 17, 18, 19, 20))
    assert len(read(gappy, "--frequency", "1000", "--grid", "0:20:1")) == 8
    assert "between x = 3 and 17 mm" in read.said


def test_a_counted_frequency_leaves_one_scan(read):
    rows = read("x (mm),f (Hz),R (ohm),X (ohm)\n0,999.98,1,2\n1,1000.03,1,3\n2,1000.01,1,4\n")
    assert [row[1:3] for row in rows] == [(1000, 0), (1000, 1), (1000, 2)]
    assert len({row[1] for row in read("f (Hz),Rs (ohm),Ls (mH)\n1000,1,2\n1000.1,1,2\n1000.2,1,2\n")}) == 3


@pytest.mark.parametrize("name, options, hz, microhenries", [
    ("inductance-only.csv", ["--frequency", "2.6e6"], 2.6e6, [3.57, 3.61, 3.69, 3.61, 3.57]),
    ("tank-frequency.csv", [], 2.65e6, [3.57, 3.61, 3.69, 3.612, 3.571]),
    ("tank-frequency.csv", ["--frequency", "2.6e6"], 2.6e6, [3.57, 3.61, 3.69, 3.612, 3.571]),
    ("tank-frequency.csv", ["--columns", "x_mm,f", "--tank-capacitance-pf", "1000"], 2.65e6,
     [3.57, 3.61, 3.69, 3.612, 3.571])])
def test_an_inductance_chip_gives_one_scan_of_reactance(read, name, options, hz, microhenries):
    rows = read(TABLES / name, *options)
    assert [row[1:3] for row in rows] == [(hz, x) for x in range(-2, 3)] and "reactance alone" in read.said
    # The series inductance is the parallel one less 1 / Q^2 of it, and Q is 70.
    assert readings(rows) == pytest.approx([2e-6j * math.pi * hz * value for value in microhenries], rel=3e-4)


def test_a_reactance_alone_is_compared_with_the_reactance(foucault, tmp_path):
    def change(x):
        return (5 + 2j) * math.exp(-x * x / 4)
    places = range(-10, 11)
    (tmp_path / "model.csv").write_text("f (MHz),x (mm),dR (ohm),dX (ohm)\n"
                                        + "".join(f"1,{x},{change(x).real},{change(x).imag}\n" for x in places))
    henries = [(60 + 1.25 * change(x).imag) / (2e6 * math.pi) for x in places]
    (tmp_path / "chip.csv").write_text("x (mm),f (Hz)\n" + "".join(
        f"{x},{1 / (2 * math.pi * math.sqrt(value * 2.6e-9))}\n" for x, value in zip(places, henries)))
    command = ["compare", "model.csv", "chip.csv", "--frequency", "1e6", "--tank-capacitance-pf", "2600",
               "--baseline", "--json"]
    result = json.loads(foucault(*command, cwd=tmp_path).stdout)
    assert result["peak_error"] == pytest.approx(-0.2) and result["phase_error_deg"] is None
    assert result["quantity"] == "reactance's change"
    result = json.loads(foucault(*command, "--fit", "gain", cwd=tmp_path).stdout)
    assert result["rms_of_peak"] < 1e-9 and result["fitted"] == pytest.approx({"Z.gain": 1.25})
    assert "phase" not in foucault(*command[:-1], cwd=tmp_path).stdout
    assert "no phase" in foucault(*command, "--fit", "phase", cwd=tmp_path, code=2).stderr


def test_labview_channels_must_share_their_axis(read):
    text = (TABLES / "two-axes.lvm").read_text()
    options = "--frequency", "1000", "--columns", "x_mm,r,x"
    assert "X0 is '0' for 'R' and '5' for 'X'" in read(text, *options, code=2)
    assert "Delta_X is" in read(text.replace("0\t5", "0\t0.0"), *options, code=2)
    rows = read(text.replace("0\t5", "5\t5").replace("Delta_X\t1", "Delta_X\t2"), *options)
    assert [(row[2], row[-1]) for row in rows] == [(5, 1 + 2j), (7, 3 + 4j)]


def test_the_4294as_columns_are_found_by_their_headings(read):
    rows = read(TABLES / "4294a-five-columns.txt")
    assert readings(rows) == pytest.approx([1.976390e-2 + 5.641327e-3j] * 2, rel=1e-6)
    assert "trace math" in read((TABLES / "4294a-five-columns.txt").read_text().replace("2.055326", "1.055326"), code=2)


def touchstone(head, port, power_waves=False):
    z = 30 + 40j
    s = (z - (port.conjugate() if power_waves else port)) / (z + port)
    row = f"{abs(s)} {math.degrees(cmath.phase(s))}\n! Gamma ! 0 1\n! Port Impedance{port.real} {port.imag}\n"
    return f"{head}\n1000 {row}2000 {row}"


@pytest.mark.parametrize("text", [
    touchstone("# Hz S MA", 75 + 0j),
    touchstone("# Hz S MA R 50", 50 + 0j),
    touchstone("!Data is not renormalized\n# Hz S MA R 50", 20 - 5j),
    touchstone("! Data is not renormalized\n! S-parameter uses the power definition\n# Hz S MA R", 20 - 5j, True),
    "# Hz S RI R 50\n0 1 0\n1000 0 0.5\n2000 0 0.5\n"])
def test_touchstone_port_impedances_and_direct_current(read, text):
    assert [(row[1], row[-1]) for row in read(text)] == [(hz, pytest.approx(30 + 40j)) for hz in (1000, 2000)]


def test_touchstone_with_two_references_or_one_missing_is_refused(read):
    assert "the reference is 50 ohm, but" in read(touchstone("# Hz S MA R 50", 75 + 0j), code=2)
    assert "lacks its '! Port Impedance'" in read(touchstone("# Hz S MA", 75 + 0j) + "3000 0 0\n", code=2)


@pytest.mark.parametrize("name, content, words", [
    ("a.mat", b"MATLAB 5.0 MAT-file" + bytes(120), ["MATLAB", "writetable"]),
    ("a.dat", b"\x93NUMPY\x01\x00v\x00{'descr': '<c16'}", [".npy", "numpy.savetxt"]),
    ("a.zip", "xl/workbook.xml", ["Excel workbook", "as CSV"]),
    ("a.npz", "z.npy", [".npz", "numpy.savetxt"])])
def test_a_file_that_is_not_text_is_named_with_its_way_in(read, tmp_path, name, content, words):
    if isinstance(content, bytes):
        (tmp_path / name).write_bytes(content)
    else:
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr(content, "")
    message = read(tmp_path / name, code=2)
    assert all(word in message for word in words)
