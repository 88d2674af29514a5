"""The installed tree, the CMake, Debian and pip packages, made from the build that holds the program."""
import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def build(program):
    folder = Path(program).resolve().parent
    if not (folder / "CMakeCache.txt").exists():
        pytest.skip("the program is not in a build folder")
    return folder


def has_module(build):
    return (build / "python/foucault").is_dir()


def check_module(folder, program, project):
    """Away from the checkout, the module in that folder gives what the program does."""
    scenario = project / "scenarios/lap-joint.toml"
    run(program, "simulate", scenario, "-o", folder / "scan.h5")
    run(sys.executable, "-c", f"""
import foucault, numpy, pathlib
assert pathlib.Path("{folder}/foucault/py.typed").samefile(pathlib.Path(foucault.__file__).with_name("py.typed"))
numpy.testing.assert_allclose(foucault.simulate("{scenario}").delta, foucault.read("{folder}/scan.h5").delta, 1e-9)
""", cwd=folder.parent, env=os.environ | {"PYTHONPATH": str(folder)})


def test_an_outside_program_builds_against_the_installed_library(build, project, tmp_path):
    prefix = tmp_path / "moved"
    run("cmake", "--install", build, "--prefix", tmp_path / "installed")
    (tmp_path / "installed").rename(prefix)
    assert not any(str(project) in file.read_text() for file in prefix.rglob("*.cmake"))
    if has_module(build):
        check_module(*prefix.glob("lib/python3.*/site-packages"), prefix / "bin/foucault", project)
    sanitizers = re.findall(r"-fsanitize=\S+", (build / "CMakeCache.txt").read_text())
    run("cmake", "-S", prefix / "share/foucault/examples/library", "-B", tmp_path / "outside", "-G", "Ninja",
        f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_CXX_FLAGS={' '.join(sanitizers)}")
    run("cmake", "--build", tmp_path / "outside")

    case = project / "tests/data/cases/thin-skin-slots"
    scan = [complex(*map(float, pair)) for pair in
            re.findall(r"\((.+),(.+)\)", run(tmp_path / "outside/scan", case.with_suffix(".toml")))]
    with open(case.with_suffix(".csv"), newline="") as file:
        reference = [complex(float(row["delta_re"]), float(row["delta_im"])) for row in csv.DictReader(file)][:11]
    assert scan == pytest.approx(reference, abs=6e-4 * max(map(abs, reference)))


def test_the_debian_package_declares_its_libraries_and_runs_the_main_job(build, project, tmp_path):
    run("cpack", "--config", build / "CPackConfig.cmake", "-B", tmp_path, cwd=tmp_path)
    [package] = tmp_path.glob("foucault_*.deb")
    depends = run("dpkg-deb", "--field", package, "Depends")
    assert "libdeal.ii" in depends and "-dev" not in depends
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    usr = tmp_path / "root/usr"
    run(usr / "bin/foucault", "run", usr / "share/foucault/scenarios/magnetic-plate.toml", "-o", "study", cwd=tmp_path)
    assert (tmp_path / "study/report.html").stat().st_size > 100_000
    assert (usr / "share/bash-completion/completions/foucault").exists()
    if has_module(build):
        assert "python3-xarray" in depends
        check_module(usr / "lib/python3/dist-packages", usr / "bin/foucault", project)


def test_pip_installs_the_module(build, program, project, tmp_path):
    if not has_module(build):
        pytest.skip("the build has no Python module")
    # pip writes into the folder that it builds. It takes the finished extension modules, to spare a second build.
    source = shutil.copytree(project / "python", tmp_path / "source/python").parent
    for name in ("pyproject.toml", "setup.py", "CMakeLists.txt"):
        shutil.copy(project / name, source)
    run(sys.executable, "-m", "pip", "install", "--no-build-isolation", "--no-deps", "--no-index", "--target",
        tmp_path / "site", source, env=os.environ | {"FOUCAULT_BUILD": str(build)})
    check_module(tmp_path / "site", program, project)
