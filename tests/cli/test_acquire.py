"""acquire against the virtual bench, over a real socket and a real pseudo-terminal."""
import csv
import json
import os
import resource
import select
import signal
import socket
import subprocess
import time
from contextlib import ExitStack

import pytest

PROBE = """geometry = "plate"
frequencies_hz = [1000.0, 5000.0]
[[layer]]
thickness_mm = 5
conductivity_s_per_m = 3e7
[probe]
lift_off_mm = 1
[[probe.coil]]
name = "coil"
inner_radius_mm = 2
outer_radius_mm = 4
height_mm = 2
turns = 100
current_a = 0.01
[scan]
"""


def truth(frequency, x, z=0):
    """Steep enough that a reading 0.001 mm off its place fails; large enough that a cut exponent does."""
    return complex(200 + 10 * x + z, frequency + 3 * z)


class Lab:
    def __init__(self, program, folder, stack):
        self.program, self.folder, self.stack = program, folder, stack
        self.output, self.journal = folder / "scan.csv", folder / "scan.csv.journal.csv"
        self.scan("x_mm = { from = -2, to = 3, step = 1 }")
        (folder / "specimen.csv").write_text("f (Hz),x (mm),z (mm),R (ohm),X (ohm)\n" + "".join(
            f"{f},{x},{z},{truth(f, x, z).real},{truth(f, x, z).imag}\n"
            for f in (1000, 5000) for x in range(-5, 6) for z in (0, 1, 2)))

    def scan(self, text):
        (self.folder / "scan.toml").write_text(PROBE + text)

    def start(self, *arguments, **options):
        process = self.stack.enter_context(subprocess.Popen(
            [self.program, *map(str, arguments)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options))
        self.stack.callback(process.kill)
        return process

    def bench(self, *options, pace=20, specimen="specimen.csv"):
        self.server = self.start("virtual-bench", self.folder / specimen, "--pace", pace, *options)
        self.addresses = self.server.stdout.readline().split()
        assert len(self.addresses) >= 4, self.server.stderr.read()

    def begin(self, *options, **pipes):
        return self.start("acquire", self.folder / "scan.toml", *self.addresses, "-o", self.output,
                          "--settle-s", 0, *options, **pipes)

    def acquire(self, *options, code=0):
        process = self.begin(*options)
        message = process.communicate(timeout=60)[1]
        assert process.returncode == code, message
        return message

    def stored(self, file=None):
        """The number of readings in the file, each of which must be right."""
        lines = [line for line in (file or self.output).read_text().splitlines() if not line.startswith("#")]
        rows = list(csv.DictReader(lines))
        for row in rows:
            place = float(row["frequency_hz"]), float(row["x_mm"]), float(row.get("z_mm", 0))
            assert complex(float(row["base_re"]), float(row["base_im"])) == pytest.approx(truth(*place), abs=2e-3)
        return len(rows)

    def wait_for(self, text):
        deadline = time.monotonic() + 30
        while not (self.journal.exists() and text in self.journal.read_text()):
            assert time.monotonic() < deadline
            time.sleep(0.005)

    def tell_stage(self, line, wanted):
        """Speaks to the controller as an operator's terminal would."""
        terminal = os.open(self.addresses[3].split(":")[1], os.O_RDWR | os.O_NOCTTY)
        try:
            os.write(terminal, line)
            reply = b""
            while wanted not in reply:
                assert select.select([terminal], [], [], 20)[0], reply
                reply += os.read(terminal, 4096)
            return reply[reply.rfind(wanted):].decode()
        finally:
            os.close(terminal)


@pytest.fixture
def lab(program, tmp_path):
    with ExitStack() as stack:
        yield Lab(program, tmp_path, stack)


@pytest.mark.parametrize("options", [
    "--acknowledge none", "--acknowledge space", "--acknowledge line --stage marlin", "--analyzer e4980a",
    "--fault split,late@2", "--acknowledge space --fault split,late@2",
    "--analyzer e4980a --stage marlin --fault split,late@2",
    "--fault invalid@1,overload@4,negative-overload@7",
    "--analyzer e4980a --fault invalid@1,overload@4,negative-overload@7"])
def test_a_scan_is_right_in_every_dialect(lab, options):
    lab.bench(*options.split())
    lab.acquire()
    assert lab.stored() == 12 and not lab.journal.exists()
    assert "would replace a scan of the virtual bench" in lab.acquire(code=2)


@pytest.mark.parametrize("stage", ["grbl", "marlin"])
def test_a_raster_with_repeats_returns_to_its_start(lab, stage):
    lab.scan("x_mm = [-1, 1]\nz_mm = [0, 2]")
    lab.bench("--stage", stage)
    for _ in range(2):
        lab.acquire("--repeats", 2, "--label", "pit", "--level-a", 0.01)
        assert lab.stored() == 16
        assert {(r["case"], r["group"], r["label"]) for r in csv.DictReader(lab.output.open())} == {
            ("scan-1", "scan", "pit"), ("scan-2", "scan", "pit")}
        lab.output.unlink()


def test_a_sweep_needs_no_stage_and_a_manual_one_prompts(lab):
    lab.scan("x_mm = [0]")
    lab.bench()
    del lab.addresses[2:]
    lab.acquire()
    assert lab.stored() == 2
    lab.output.unlink()
    lab.scan("x_mm = [0, 1.5]")
    process = lab.begin("--stage", "manual", stdin=subprocess.PIPE)
    message = process.communicate("\n", timeout=60)[1]
    assert process.returncode == 1 and "Move the probe to x = 1.5 mm" in message and lab.stored(lab.journal) == 2


@pytest.mark.parametrize("options, cause", [
    ("--fault silence@5", "no reply"), ("--fault late@5", "no reply"), ("--fault cut@5", "broke off"),
    ("--acknowledge space --fault cut@5", "broke off"), ("--fault drop@5", "link is lost"),
    ("--analyzer e4980a --stage marlin --fault cut@5", "broke off"),
    ("--analyzer e4980a --fault drop@5", "link is lost")])
def test_a_broken_link_keeps_the_readings_and_the_scan_resumes(lab, options, cause):
    lab.bench(*options.split())
    assert cause in lab.acquire("--timeout-s", 0.8, code=1)
    assert lab.stored(lab.journal) == 4 and not lab.output.exists()
    assert "other settings" in lab.acquire("--level-v", 0.1, code=2)
    assert "resuming: 4 of 12" in lab.acquire()
    assert lab.stored() == 12


def test_a_full_disk_keeps_whole_readings_and_the_scan_resumes(lab):
    lab.bench()
    lab.output = lab.folder / "scan.h5"
    lab.journal = lab.folder / "scan.h5.journal.csv"
    process = lab.begin(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10)))
    assert "File too large" in process.communicate(timeout=60)[1] and not lab.journal.exists()
    for room, said in ((600, "of 12 readings are in"), (5000, "12 of 12 readings are in")):  # the journal, the output
        process = lab.begin(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
        message = process.communicate(timeout=60)[1]
        assert process.returncode == 1 and "File too large" in message and said in message
        assert lab.journal.read_text().endswith("\n") and lab.stored(lab.journal) > 0 and not lab.output.exists()
    assert "resuming: 12 of 12" in lab.acquire()


def test_a_point_that_stays_invalid_is_left_out_and_tried_again(lab):
    lab.bench("--fault", "overload@3-5")
    assert "left out" in lab.acquire(code=1)
    assert lab.stored() == 11
    lab.acquire()
    assert lab.stored() == 12


@pytest.mark.parametrize("options, cause", [
    ("--fault alarm@3", "ALARM:1"), ("--fault reset@3", "was reset"), ("--stage marlin --fault alarm@3", "halted"),
    ("--stage marlin --fault reset@3", "was reset"), ("--fault stall@3", "no reply"),
    ("--stage marlin --fault stall@3", "no reply")])
def test_a_stage_fault_ends_the_scan_without_a_wrong_point(lab, options, cause):
    lab.bench(*options.split())
    assert cause in lab.acquire("--timeout-s", 0.8, code=1)
    assert lab.stored(lab.journal) == 4


@pytest.mark.parametrize("stage", ["grbl", "marlin"])
def test_after_a_reset_the_scan_resumes_from_a_stated_zero(lab, stage):
    lab.bench("--stage", stage, "--fault", "reset@4")  # on leaving x = 0
    lab.acquire(code=1)
    assert "lost its position" in lab.acquire(code=2)
    lab.acquire("--origin", "here")
    assert lab.stored() == 12


def test_after_an_alarm_the_scan_resumes_only_once_its_zero_is_sure(lab):
    lab.bench("--fault", "alarm@3", pace=100)
    lab.acquire(code=1)
    assert "limit alarm; home it" in lab.acquire("--timeout-s", 0.5, code=1)
    lab.tell_stage(b"\x18$H\n", b"ok")
    assert "--origin kept" in lab.acquire(code=2)
    lab.acquire("--origin", "kept", "--feed-mm-per-s", 100)
    assert lab.stored() == 12


@pytest.mark.parametrize("stage", ["grbl", "marlin"])
def test_sigkill_in_mid_scan_loses_nothing(lab, foucault, stage):
    lab.bench("--stage", stage, pace=1)
    process = lab.begin()
    lab.wait_for(",0,0,coil.Z")
    assert "another" in lab.acquire("--timeout-s", 1, code=1)
    process.kill()
    process.wait()
    kept = lab.stored(lab.journal)
    foucault("import", lab.journal, "-o", lab.folder / "part.h5")
    with lab.journal.open("a") as journal:
        journal.write("scan,5000,3,0,coil.Z,23")  # as a power cut may leave it
    assert f"resuming: {kept} of 12" in lab.acquire()
    assert lab.stored() == 12


@pytest.mark.parametrize("stage, question, mark, target", [
    ("grbl", b"?", b"MPos:", -202), ("marlin", b"M114\n", b"\nX:", 198)])
def test_ctrl_c_stops_the_stage_on_its_way(lab, stage, question, mark, target):
    lab.bench("--stage", stage, pace=1)
    process = lab.begin("--feed-mm-per-s", 0.2)
    lab.wait_for(f"to {target}")
    time.sleep(0.3)
    process.send_signal(signal.SIGINT)
    assert "interrupted" in process.communicate(timeout=8)[1] and process.returncode == 1
    first = lab.tell_stage(b"M400\n" + question if stage == "marlin" else question, mark)[:13]
    time.sleep(0.2)
    assert lab.tell_stage(b"M400\n" + question if stage == "marlin" else question, mark)[:13] == first
    assert f"{target}.00" not in first
    lab.acquire(*(["--origin", "kept"] if stage == "marlin" else []), "--feed-mm-per-s", 50)
    assert lab.stored() == 12


@pytest.mark.parametrize("bench, options", [
    ("--travel-mm 5", []), ("--travel-mm 5 --stage marlin", []), ("--travel-mm 50", ["--travel-x-mm=-1:9"])])
def test_a_path_beyond_the_travel_is_refused_before_any_move(lab, bench, options):
    lab.bench(*bench.split(), "--fault", "alarm@1")
    assert "nothing has moved" in lab.acquire(*options, code=2)
    assert not lab.journal.exists()


@pytest.mark.parametrize("stage", ["grbl", "marlin"])
def test_a_stage_moves_only_within_a_known_or_stated_travel(lab, stage):
    lab.bench("--stage", stage, "--unhomed")
    if stage == "grbl":
        lab.tell_stage(b"$X\n$20=0\n", b"ok\r\nok")
    message = lab.acquire(code=2)
    assert "nothing has moved" in message and "--travel-x-mm" in message
    lab.acquire("--travel-x-mm=-2:3")
    assert lab.stored() == 12


def test_a_stock_marlin_is_reached_at_250000_baud(lab):
    lab.bench("--stage", "marlin", "--baud", 250000)
    assert lab.addresses[-2:] == ["--baud", "250000"]
    del lab.addresses[-2:]
    assert "--baud 250000" in lab.acquire("--timeout-s", 0.5, code=1)
    lab.acquire("--baud", 250000)
    assert lab.stored() == 12


def test_the_analyzers_corrections_are_kept_recorded_and_held_to(lab):
    def switch_short_correction(state):
        with socket.create_connection(("127.0.0.1", int(lab.addresses[1].rsplit(":", 1)[1]))) as analyzer:
            analyzer.sendall(f":CORR:SHOR:STAT {state}\n*IDN?\n".encode())
            analyzer.recv(100)
    lab.bench("--analyzer", "e4980a", "--fault", "drop@5")
    switch_short_correction("OFF")
    lab.acquire(code=1)
    switch_short_correction("ON")
    assert "open correction on and short correction off, and now" in lab.acquire(code=2)
    switch_short_correction("OFF")
    lab.acquire()
    assert lab.stored() == 12
    assert {(row["analyzer_open"], row["analyzer_short"]) for row in csv.DictReader(lab.output.open())} == {
        ("yes", "no")}


def test_a_file_system_without_locks_is_not_another_scan(lab):
    source, library = lab.folder / "no_locks.c", lab.folder / "no_locks.so"
    source.write_text("#include <errno.h>\nint flock(int file, int how) { errno = ENOLCK; return -1; }\n")
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", library], check=True)
    lab.bench()
    process = lab.begin(env={**os.environ, "LD_PRELOAD": str(library), "ASAN_OPTIONS": "verify_asan_link_order=0"})
    assert process.communicate(timeout=60)[1] == "" and lab.stored() == 12


@pytest.mark.parametrize("analyzer", ["wk6500b", "e4980a"])
def test_a_setting_that_the_analyzer_does_not_take_is_an_error(lab, analyzer):
    lab.bench("--analyzer", analyzer)
    assert "refuses the set-up" in lab.acquire("--level-v", 5, code=1)
    (lab.folder / "scan.toml").write_text(PROBE.replace("1000.0", "10.0") + "x_mm = [0]")
    assert "refuses the frequency 10 Hz" in lab.acquire(code=1)


def test_there_is_no_default_address(lab, foucault):
    scenario = lab.folder / "scan.toml"
    assert "--analyzer is missing" in foucault("acquire", scenario, "-o", lab.output, code=2).stderr
    assert "HOST:PORT" in foucault("acquire", scenario, "--analyzer", "wk6500b://", "-o", lab.output, code=2).stderr


def test_a_virtual_scan_goes_through_infer_and_finds_its_defect(lab, foucault, project):
    folder = lab.folder
    setup = PROBE.replace('"plate"', '"planar"').replace(", 5000.0", "") + "x_mm = { from = -20, to = 20, step = 1 }\n"
    case = '[[case]]\nname = "{0}"\nlabel = "{0}"\ncount = {1}\ndefects = [{{ shape = "rectangle", x_mm = {2}, ' \
           'side = "{0}", width_mm = 1, height_mm = 2.5 }}]\n'
    (folder / "known.toml").write_text(setup + "".join(
        case.format(side, 20, "{ min = -5, max = 5 }") for side in ("near", "far")))
    (folder / "scan.toml").write_text(setup + case.format("far", 1, 2.3))
    foucault("simulate", folder / "known.toml", "-o", folder / "known.h5")
    foucault("train", folder / "known.h5", "--baseline", "offset", "-o", folder / "model.h5")
    lab.bench("--noise-ohm", 1e-3, specimen="scan.toml")
    lab.acquire()
    [answer] = json.loads(foucault("infer", folder / "model.h5", lab.output, "--json").stdout)
    assert answer["label"] == "far" and answer["x_mm"] == pytest.approx(2.3, abs=0.3)
    with lab.output.open() as signals:
        (folder / "bare.csv").write_text("".join(
            "{x_mm},{base_re},{base_im}\n".format(**row) for row in csv.DictReader(signals)))
    assert "foucault import --columns" in foucault("info", folder / "bare.csv", code=2).stderr
    [bare] = json.loads(foucault("infer", folder / "model.h5", folder / "bare.csv", "--columns", "x_mm,r_ohm,x_ohm",
                                 "--frequency", 1000, "--json").stdout)
    assert bare["x_mm"] == answer["x_mm"]
