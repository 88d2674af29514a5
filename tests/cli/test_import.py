"""The import command, on small files of our own and, where they are present, on real exports."""
import cmath
import csv
import math
import re
import subprocess
from pathlib import Path

import pytest

SAMPLES = sorted((Path(__file__).parents[1] / "data/formats").iterdir())
# Every sample holds this sweep of a coil of 2 ohms and 1 mH.
SWEEP = {f: complex(2, 2e-3 * math.pi * f) for f in (1000.0, 2000.0, 4000.0)}


def value(row, part="base"):
    return complex(float(row[part + "_re"]), float(row[part + "_im"]))


@pytest.fixture
def imported(foucault, tmp_path):
    """Imports files, or text as a file, and returns the rows of the signal table."""
    def run(source, *options, code=0):
        if isinstance(source, str):
            (tmp_path / "scan.csv").write_text(source)
            source = tmp_path / "scan.csv"
        done = foucault("import", source, *options, "-o", tmp_path / "out.csv", "--force", code=code)
        run.stderr = done.stderr
        return list(csv.DictReader((tmp_path / "out.csv").open())) if code == 0 else done.stderr
    return run


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_each_format_gives_the_same_sweep(imported, sample):
    rows = imported(sample)
    assert {float(row["frequency_hz"]) for row in rows} == set(SWEEP)
    for row in rows:
        assert value(row) == pytest.approx(SWEEP[float(row["frequency_hz"])], rel=1e-6)
        assert value(row, "delta") == 0
    assert rows[0]["origin"] == "measured" and sample.name in rows[0]["history"]


@pytest.mark.parametrize("header, numbers", [
    ("f (kHz),R (mohm),X (kOhm)", "1,3000,0.004"),
    ("Freq/Hz;Re(Z)/Ohm;-Im(Z)/Ohm", "1000;3,0;-4,0"),
    ("FREQUENCY [HZ]\t|Z| [Ω]\tθ [°]", f"1e3\t5\t{math.degrees(cmath.phase(3 + 4j))}"),
    ("Frequency (Hz)  Rs (ohm)  Ls (µH)", f"1000  3  {4e6 / (2000 * math.pi)}"),
    ("frequency_hz,l_mh,q", f"1000,{4e3 / (2000 * math.pi)},{4 / 3}"),
    ("Frequency in Hz,Rp in ohms,Lp in H", f"1000,{25 / 3},{25 / 4 / (2000 * math.pi)}"),
    ("Database record 7, 3 May\n\nFrequency,Resistance R,Reactance X,Note\nHz,ohm,ohm,", "1000,3,4,fine"),
    ("R and X , L or Q versus frequency\nR and X and L or Q versus frequency\nf (Hz),R (ohm),X (ohm)", "1000,3,4"),
    ("f (Hz),R (ohm),X (ohm);;", "1000;3,0;4"),
    ('"f (Hz),R (ohm),X (ohm)"', '"1000";"3,0";"4"'),
    ("f (Hz),R (ohm),X (ohm),depth (mm)", "1000,3,4,n/a"),
    ("# f (Hz), R (ohm), X (ohm)", "1000, 3, 4"),
])
def test_units_and_quantities_come_from_the_headings(imported, header, numbers):
    [row] = imported(f"{header}\n{numbers}\n")
    assert float(row["frequency_hz"]) == 1000 and value(row) == pytest.approx(3 + 4j, rel=1e-12)


def test_a_measured_change_has_no_base(imported, project):
    rows = imported(project / "examples/measured/team15-900hz.csv")
    assert len(rows) == 44 and rows[1]["base_re"] == "" and rows[1]["x_mm"] == "0.5"
    assert value(rows[1], "delta") == pytest.approx(complex(0.2, 2 * math.pi * 900 * 400e-6))


@pytest.mark.parametrize("text, cause", [
    ("1000,3,4\n2000,3,8\n", "no headings"),
    ("f,R,X\n1000,3,4\n", "no known unit"),
    ("f (Hz),R (ohm),L\n1000,3,4\n", "'L' has no unit"),
    ("F (HZ),R (MOHM),X (OHM)\n1000,3,4\n", "ambiguous"),
    ("x (mm),R (ohm),X (ohm)\n0,3,4\n", "--frequency"),
    ("f (Hz),R (ohm),R (ohm),X (ohm)\n1000,3,3,4\n", "same quantity"),
    ("f (Hz),Delta R (ohm),L (mH)\n1000,3,4\n", "no pair"),
    ("f (Hz),R (ohm),X (ohm)\n1000,3,4\n2000,3\n", "scan.csv:3: 'X (ohm)' is empty"),
    ("f (Hz),R (ohm),X (ohm)\n1000,3,5,4,2\n", "decimal commas"),
    ("f (Hz);R (ohm);X (ohm)\n1.000;3,5;4\n", "decimals or thousands"),
    ("f (Hz),x (mm),y (mm),R (ohm),X (ohm)\n1,0,0,3,4\n1,1,0,3,4\n1,0,1,3,5\n1,1,1,3,5\n", "differ in 'y (mm)'"),
    ("f (Hz),pickup.Re (V),pickup.Im (T)\n1000,3,4\n", "different kinds"),
    ("x (mm);R 1,000 Hz (ohm);X 1,000 Hz (ohm)\n0;3;4\n", "is unclear"),
    ("R 1kHz (ohm),X 1kHz (ohm),R 2kHz (ohm)\n3,4,5\n", "no partner"),
    ("f (Hz),R 1kHz (ohm),X 1kHz (ohm)\n500,3,4\n", "a heading says 1000"),
    ("f (Hz),R (ohm),X (ohm),depth (mm)\n1000,3,4,1.5 mm\n", "'1.5 mm'; it must be a number"),
    ("BEGIN CH1_DATA\nFrequency(Hz), R(Ohm)-data, X(Ohm)-data\n1,2,3\n", "cut short"),
    ("# Hz S RI R 50\n1 0 0 0 0 0 0 0 0\n", "two-port"),
    ("Dear all,\nno numbers today.\n", "no table"),
    ("\0\1\2", "not a text file"),
])
def test_nothing_ambiguous_or_broken_is_guessed(imported, tmp_path, text, cause):
    message = imported(text, code=2)
    assert cause in message and "scan.csv" in message
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize("text, options", [
    ("7,1000,3,4\n", ["--columns=-,f,r,x"]),
    ("a,b,c\n1,3,-4\n", ["--columns", "frequency_khz,r_ohm,minus_x_ohm"]),
    ("Ch A (ohm),Ch B,x (mm)\n3,4,0\n", ["--columns", "Ch A=r,2=x_ohm", "--frequency", "1000"]),
    ("f (Hz);R (ohm);X (ohm)\n1.000;3,0;4\n", ["--decimal", "comma"]),
    ("case;frequency_hz;x_mm;channel;base_re;base_im;delta_re;delta_im\na;1.000;0;Z;3,0;4;0;0\n", ["--decimal=comma"]),
    ("0,3,4\n", ["--columns", "x_mm,r_1kHz_ohm,x_1kHz_ohm"]),
    ("# Hz Z RI R 1\n1000 3,000 4\n", ["--decimal", "comma"]),
])
def test_options_say_what_the_file_does_not(imported, text, options):
    [row] = imported(text, *options)
    assert float(row["frequency_hz"]) == 1000 and value(row) == 3 + 4j


def test_two_coils_in_one_raster(imported):
    rows = imported("x (m),z (mm),a.R (ohm),a.X (ohm),b.R (ohm),b.X (ohm)\n0.0003,1,1,2,3,4\n", "--frequency", "5")
    assert [(r["x_mm"], r["z_mm"], r["channel"], value(r)) for r in rows] == [
        ("0.3", "1", "a.Z", 1 + 2j), ("0.3", "1", "b.Z", 3 + 4j)]


@pytest.mark.parametrize("form", [
    "{part} {khz}kHz [Ohm]", "{part} (ohm) @ {khz} kHz", "{part}_{khz}khz_ohm", "{khz} kHz {part} (Ω)",
    "{khz}kHz-{part} (ohm)",
    "{part} (Ohm, {hz} Hz)", "{part} ({khz} KHZ) / ohm", "{part} at {hz}Hz (ohm)", "{part} [ohm] (f = {khz} kHz)"])
def test_a_pair_of_columns_for_each_frequency(imported, form):
    header = ";".join(form.format(part=part, khz=khz, hz=hz)
                      for khz, hz in (("1,1", 1100), (300, 300000)) for part in "RX")
    rows = imported(f"Position [mm];{header}\n0;1;2;3;4\n0,5;5;6;7;9.9E37\n")
    assert [(r["frequency_hz"], r["x_mm"], value(r)) for r in rows] == [
        ("1100", "0", 1 + 2j), ("1100", "0.5", 5 + 6j), ("300000", "0", 3 + 4j)]


def test_files_of_one_name_are_one_scan(imported, tmp_path):
    files = [tmp_path / f"{hz}.csv" for hz in (100, 200)]
    for file in files:
        file.write_text("f (Hz),x (mm),R (ohm),X (ohm)\n" + "".join(f"{file.stem},{x},{x},4\n" for x in (0, 1, 0, 1)))
    (tmp_path / "list.csv").write_text("file,case,label\n100.csv,pit,deep\n200.csv,pit,\n")
    for options in ([*files, "--name", "pit", "--label", "deep"], [Path("--list"), tmp_path / "list.csv"]):
        rows = imported(*options)
        assert len(rows) == 8 and {(r["case"], r["group"], r["label"], r["frequency_hz"]) for r in rows} == {
            (case, "pit", "deep", hz) for case in ("pit-1", "pit-2") for hz in ("100", "200")}
    assert "another label" in imported(*files, "--name", "pit", "--label", "a", "--label", "b", code=2)
    files[1].write_text(files[0].read_text().replace(",4", ",5"))
    assert "another reading" in imported(*files, "--name", "pit", code=2)


def test_overloads_are_left_out_and_a_negative_reactance_is_kept(imported):
    rows = imported("f (Hz),Z Real (ohm),Z Imag (ohm)\n1,3,-4\n2,9.9E+37,1\n3,1,-9.9E+37\n")
    assert [value(row) for row in rows] == [3 - 4j]
    assert "scan.csv:3" in imported.stderr and "reactance is negative" in imported.stderr


@pytest.mark.parametrize("mark", ["", "NaN", "n/a", "N/A", "#N/A", "---", "-", "#"])
def test_a_missing_reading_is_left_out_with_its_line(imported, mark):
    rows = imported(f"f (Hz),R (ohm),X (ohm)\n1,{mark},{mark}\n2,3,4\n3,{mark},4\n4,3,{mark}\n")
    assert [(row["frequency_hz"], value(row)) for row in rows] == [("2", 3 + 4j)]
    assert "scan.csv:2: a reading is missing" in imported.stderr and "lines: 4, 5" in imported.stderr


@pytest.mark.parametrize("end", [
    "2,0,1.2.3,4\n", "2,0,3,12x\n", ",0,3,4\n", "n/a,0,3,4\n", "2,,3,4\n", "2,NaN,3,4\n", "2,0,3\n3,0,3,4\n", "2,0,3",
    "2,0,3,", "2,0,3,-"])
def test_garbled_cells_missing_coordinates_and_cut_rows_are_errors(imported, end):
    assert "scan.csv:3: " in imported("f (Hz),x (mm),R (ohm),X (ohm)\n1,0,3,4\n" + end, code=2)


@pytest.mark.parametrize("mark", ["n/a", "9.9E37"])
def test_a_reading_left_out_moves_no_other_into_its_repeat(imported, mark):
    rows = imported(f"f (Hz),R (ohm),X (ohm)\n1,1,4\n2,{mark},4\n1,2,4\n2,2,4\n")
    assert [(row["case"], row["base_re"]) for row in rows] == [("scan-1", "1"), ("scan-2", "2"), ("scan-2", "2")]


def test_many_files_become_one_labelled_set_with_repeats_in_groups(imported, foucault, tmp_path):
    scan = "f (Hz),x (mm),R (ohm),X (ohm)\n" + "".join(f"1000,{x},{x},4\n" for x in (0, 1, 2, 2, 1, 0))
    for folder, text in (("crack", scan), ("pit", scan.replace("1000", "1000.001"))):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.csv").write_text(text)
    rows = imported(tmp_path / "crack/a.csv", tmp_path / "pit/a.csv", "--label-by-folder", "--grid", "0:2:0.5")
    assert {(r["case"], r["group"], r["label"]) for r in rows} == {
        ("a-1", "a", "crack"), ("a-2", "a", "crack"), ("pit-a-1", "pit-a", "pit"), ("pit-a-2", "pit-a", "pit")}
    assert len(rows) == 20 and value(rows[1]) == 0.5 + 4j
    (tmp_path / "list.csv").write_text("File;Label;Depth (mm)\ncrack/a.csv;=deep;1,5\npit/a.csv;shallow;0,5\n")
    rows = imported(Path("--quiet"), "--list", tmp_path / "list.csv")
    assert {(r["label"], r["depth_mm"]) for r in rows} == {("'=deep", "1.5"), ("shallow", "0.5")}
    assert "replace an input" in foucault("import", tmp_path / "pit/a.csv", "-o", tmp_path / "pit/a.csv", code=2).stderr


@pytest.mark.parametrize("header, row", [
    ("case,frequency_hz,x_mm,channel,base_re,base_im,delta_re,delta_im,note", "a,1000,{},Z,3,4,0,0,"),
    ("f (Hz),x (mm),R (ohm),X (ohm),note", "1000,{},3,4,")], ids=["signals", "plain"])
def test_a_table_is_not_held_in_memory(program, tmp_path, header, row):
    """The peak is read while the command waits for the end of a pipe, by which time 100 MB have gone in."""
    with subprocess.Popen([program, "import", "/dev/stdin", "-o", tmp_path / "out.h5"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, text=True) as process:
        def peak_mb():
            return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) / 1000
        process.stdin.write(header + "\n")
        for x in range(10000):
            process.stdin.write(row.format(x) + "n" * 10000 + "\n")
            if x == 1000:
                early_mb = peak_mb()
        growth_mb = peak_mb() - early_mb
        assert "positions 10000" in process.communicate()[0]
    assert growth_mb < 30 or "asan" in subprocess.getoutput(f"ldd {program}")  # which holds freed memory back


def test_real_exports_give_their_known_readings(imported, shared):
    for expected in csv.DictReader((shared / "formats/expected.csv").open()):
        rows = imported(shared / "formats" / expected["file"])
        assert len(rows) == int(expected["points"]), expected["file"]
        for end in ("first", "last"):
            [row] = [r for r in rows if math.isclose(float(r["frequency_hz"]), float(expected[end + "_frequency_hz"]))]
            wanted = complex(float(expected[end + "_re_ohm"]), float(expected[end + "_im_ohm"]))
            assert abs(value(row) - wanted) <= 1e-9 * abs(wanted), expected["file"]


def test_real_files_that_do_not_say_enough(imported, shared):
    folder = shared / "formats"
    assert "two-port" in imported(folder / "two-port-s-db.s2p", code=2)
    for name, options, count, index, x, reading in [
        ("plain-no-header.csv", ["f,r,x"], 66, 0, 0, 0.0494998978 - 0.0204386985j),
        ("labview-decimal-comma.lvm", ["x_mm,r,x", "--frequency=1"], 10, 1, 3.90625e-5, 0.537321 + 1.208403j),
        ("labview-comments-latin1.lvm", ["x_mm,r,-,x", "--frequency=1"], 9, 8, 9.723275, 1.717152 + 89.8217j),
        ("labview-multi-x.lvm", ["x_mm,r_ohm,x_ohm", "--frequency=1"], 3, 2, 3.90625e-5, -0.034191 + 0.467541j),
    ]:
        assert "--columns" in imported(folder / name, code=2)
        rows = imported(folder / name, "--columns", *options)
        assert len(rows) == count and float(rows[index]["x_mm"]) == x
        assert value(rows[index]) == pytest.approx(reading, rel=1e-8)


def test_real_sweeps_keep_their_repeats_and_show_the_stray_capacitance(imported, shared):
    folder = shared / "measured/conductivity-standards"
    for file in folder.iterdir():
        rows = imported(file)
        assert len(rows) == sum(line[:1].isdigit() for line in file.read_text().splitlines())
        assert {row["group"] for row in rows} == {file.stem} and len({row["case"] for row in rows}) > 5
    air = folder / "small-coil-air.csv"
    imported(air)
    assert "resonates at 3.9" in imported.stderr
    rows = imported(air, "--air", air, "--stray-capacitance-pf", "fit")
    inductance = {float(r["frequency_hz"]): value(r).imag / float(r["frequency_hz"]) for r in rows}
    assert inductance[1e6] == pytest.approx(inductance[1e4], rel=2e-3)


def test_an_older_code_page_gives_its_numbers_and_units_but_no_guessed_labels(foucault, tmp_path):
    table = "f (Hz);L (µH);R (Ohm);T (°C);label\n1000;250,5;3,5;20;{}\n2000;250,25;3,75;20;{}\n"
    for encoding in "utf-8-sig", "cp1252":
        (tmp_path / "sweep.csv").write_text(table.format("Riss", "Riss"), encoding=encoding)
        foucault("import", "sweep.csv", "-o", f"{encoding}.csv", cwd=tmp_path)
    readings = [[row.split(",")[:9] for row in (tmp_path / f"{encoding}.csv").read_text().splitlines()]
                for encoding in ("utf-8-sig", "cp1252")]
    assert readings[0] == readings[1] and float(readings[0][1][5]) == pytest.approx(2e3 * math.pi * 250.5e-6)
    for encoding, message in ("cp1252", "sweep.csv:2: "), ("utf-16", "UTF-16"):
        (tmp_path / "sweep.csv").write_text(table.format("Riß", "Riß"), encoding=encoding)
        said = foucault("import", "sweep.csv", "-o", "out.csv", cwd=tmp_path, code=2).stderr
        assert message in said and "as CSV in UTF-8" in said
