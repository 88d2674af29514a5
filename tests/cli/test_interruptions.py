"""A command that is stopped leaves no draft, and a study's folder stays of one run."""
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

NOTCHES = (Path(__file__).parents[1] / "data/history/notch.toml").read_text() + "count = 12\n[study]\nmethod = 'elm'\n"


def wait_for(found, process):
    while not found():
        assert process.poll() is None, "it ended too soon"
        time.sleep(0.001)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_draft_stays_behind(program, foucault, tmp_path, number):
    rows = "".join(f"a,1000,{x},Z,1,2,3,4\n" for x in range(100))
    (tmp_path / "in.csv").write_text("case,frequency_hz,x_mm,channel,base_re,base_im,delta_re,delta_im\n" + rows)
    line = [program, "import", "in.csv", "--grid", "0:99:0.0002", "-o", "out.csv"]
    with subprocess.Popen(line, cwd=tmp_path,
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        wait_for(lambda: any(tmp_path.glob(".*.draft")), process)
        process.send_signal(number)
    assert process.returncode == -number
    if number == signal.SIGKILL:
        foucault("import", "in.csv", "-o", "out.csv", cwd=tmp_path)
    assert {file.name for file in tmp_path.iterdir()} <= {"in.csv", "out.csv"}


def test_a_stopped_study_leaves_the_earlier_one_whole_and_a_second_run_is_told(program, foucault, tmp_path):
    def results():
        return {file.name: file.read_bytes() for file in (tmp_path / "study").iterdir() if file.is_file()}

    (tmp_path / "first.toml").write_text(NOTCHES)
    (tmp_path / "second.toml").write_text(NOTCHES.replace("turns = 100", "turns = 50"))
    foucault("run", "first.toml", "-o", "study", cwd=tmp_path)
    earlier, waiting = results(), tmp_path / "study/signals.h5.partial/signals.h5"
    with subprocess.Popen([program, "run", "second.toml", "-o", "study"], cwd=tmp_path) as process:
        wait_for(waiting.exists, process)
        os.kill(process.pid, signal.SIGSTOP)  # with its signals made, and its model not yet
        try:
            second = foucault("run", "first.toml", "-o", "study", cwd=tmp_path, code=2)
        finally:
            process.terminate()
            os.kill(process.pid, signal.SIGCONT)
    assert "another study is running in this folder" in second.stderr
    assert results() == earlier
    simulated = waiting.stat().st_ino
    foucault("run", "second.toml", "-o", "study", cwd=tmp_path)
    assert sorted(file.name for file in (tmp_path / "study").iterdir()) == sorted(earlier)
    assert (tmp_path / "study/signals.h5").stat().st_ino == simulated
    for file in "signals.h5", "model.h5":
        assert "turns = 50" in foucault("info", tmp_path / "study" / file).stdout
