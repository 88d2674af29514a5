"""simulate under mpirun, started directly and by scripts."""
import os
import shutil
import subprocess

import h5py
import numpy as np
import pytest

pytestmark = pytest.mark.skipif(not shutil.which("mpirun"), reason="there is no mpirun")
CASES = 12


@pytest.fixture
def launch(program, foucault, project, tmp_path):
    """Runs mpirun in a folder with voids.toml, and checks that the named outputs together hold every case."""
    setup = (project / "tests/data/cases/magnetic-plate.toml").read_text().split("[[case]]")[0]
    (tmp_path / "voids.toml").write_text("tolerance = 1e-2\n" + setup + f"""
        [[case]]
        count = {CASES}
        defects = [{{ shape = "ellipse", x_mm = 20, top_mm = {{ min = 1, max = 4 }}, width_mm = 4, height_mm = 3 }}]
        """)
    foucault("simulate", "voids.toml", "-o", "whole.h5", cwd=tmp_path)

    def run(*arguments, outputs):
        done = subprocess.run(["mpirun", "--allow-run-as-root", "--oversubscribe", *arguments], cwd=tmp_path,
                              capture_output=True, text=True, timeout=300,
                              env={**os.environ, "FOUCAULT": program, "ASAN_OPTIONS": "detect_leaks=0"})
        assert done.returncode == 0, done.stderr
        with h5py.File(tmp_path / "whole.h5") as whole:
            expected = whole["delta"][:]
        for parts in outputs:
            found = np.concatenate([h5py.File(tmp_path / part)["delta"][:] for part in parts.split()])
            np.testing.assert_allclose(found, expected, atol=1e-9 * abs(expected).max())
        assert not list(tmp_path.glob(".*")) + list(tmp_path.glob("*.partial"))
        return done
    return run


def test_ranks_share_the_cases_only_with_those_that_have_the_same_shard(launch):
    script = 'n=$((1 + OMPI_COMM_WORLD_RANK / 2)); exec "$FOUCAULT" simulate voids.toml --shard $n/2 -o $n.h5'
    done = launch("-n", "3", "sh", "-c", script, outputs=["1.h5 2.h5"])
    assert done.stdout.count(f"{CASES // 2} simulated cases") == 2 and "alone" not in done.stderr


def test_each_rank_of_a_script_solves_its_own_shards(launch):
    script = """for i in 1 3; do
                  n=$((i + OMPI_COMM_WORLD_RANK))
                  [ $n = 4 ] || "$FOUCAULT" simulate voids.toml --shard $n/3 -o $n.h5 || exit
                done"""
    launch("-n", "2", "sh", "-c", script, outputs=["1.h5 2.h5 3.h5"])


@pytest.mark.parametrize("ranks, first", [("1", ""), ("2", ""), ("2", "--mpi")])
def test_a_launched_script_may_simulate_twice(launch, ranks, first):
    script = f"""set -e
                 "$FOUCAULT" simulate voids.toml -o a.h5 {first}; test -s a.h5
                 "$FOUCAULT" simulate voids.toml -o b.h5; test -s b.h5"""
    done = launch("-n", ranks, "sh", "-c", script, outputs=["a.h5", "b.h5"])
    assert not first or (done.stdout.count("a.h5") == 1 and "a.h5" not in done.stderr)
