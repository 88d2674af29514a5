"""Has CMake build the extension modules for pip.

CMAKE_ARGS adds options for CMake. FOUCAULT_BUILD names a finished build for the same Python, to take them from instead.
"""
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

PROJECT = Path(__file__).resolve().parent
OWN_BUILD = "build-pip"


def build_with_cmake(folder: Path) -> None:
    try:
        subprocess.run(["cmake", "-S", str(PROJECT), "--preset", "release", "-B", str(folder), "-DBUILD_TESTING=OFF",
                        f"-DPython3_EXECUTABLE={sys.executable}", *shlex.split(os.environ.get("CMAKE_ARGS", ""))],
                       check=True)
    except (FileNotFoundError, subprocess.CalledProcessError):
        packages = re.findall(r"^build (\S+)", (PROJECT / "scripts/packages.txt").read_text(), re.MULTILINE)
        sys.exit(f"CMake could not set up the build. On Debian, first run: sudo apt install {' '.join(packages)}")
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(len(os.sched_getaffinity(0)))
    subprocess.run(["cmake", "--build", str(folder), "--parallel", jobs, "--target", "python_core", "python_solver"],
                   check=True)


class BuildWithCMake(build_ext):
    def build_extensions(self) -> None:
        folder = Path(os.environ.get("FOUCAULT_BUILD", PROJECT / OWN_BUILD))
        if "FOUCAULT_BUILD" not in os.environ:
            build_with_cmake(folder)
        for extension in self.extensions:
            target = Path(self.get_ext_fullpath(extension.name))
            target.parent.mkdir(parents=True, exist_ok=True)
            self.copy_file(str(folder / "python/foucault" / target.name), str(target))


setup(version=re.findall(r"project\(foucault VERSION (\S+)", (PROJECT / "CMakeLists.txt").read_text())[0],
      ext_modules=[Extension("foucault._core", []), Extension("foucault._solver", [])],
      cmdclass={"build_ext": BuildWithCMake}, options={"build": {"build_base": OWN_BUILD}})
