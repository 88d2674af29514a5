#!/usr/bin/python3
"""Time the import of lab tables and signal tables at two sizes, beside numpy.loadtxt on the same files."""
import sys
import tempfile
from multiprocessing import Process
from pathlib import Path

import numpy as np

from common import FOUCAULT, timed


def write_lab_table(file: Path, rows: int) -> None:
    values = np.random.default_rng(1).normal(100, 1, (rows, 2))
    np.savetxt(file, np.column_stack([np.full(rows, 900), np.arange(rows) / 100, values]), fmt="%.8g", delimiter=",",
               header="Frequency (Hz),x (mm),R (ohm),L (mH)", comments="")


def write_signal_table(file: Path, rows: int) -> None:
    scan = "".join(f"@,450000,{x / 5 - 10:g},coil.Z,12.06505123456789,101.0273412345678,{re},{im},slot\n"
                   for x, (re, im) in enumerate(np.random.default_rng(1).normal(size=(101, 2)).tolist()))
    with file.open("w") as table:
        table.write("case,frequency_hz,x_mm,channel,base_re,base_im,delta_re,delta_im,label\n")
        for case in range(rows // 101):
            table.write(scan.replace("@", f"case-{case}"))


def main() -> None:
    print("table   rows       to HDF5 (s)  peak (MB)  to CSV (s)  numpy.loadtxt (s)")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "table.csv")
        for name, write, sizes, columns in (("lab", write_lab_table, (100_000, 1_000_000), None),
                                            ("signal", write_signal_table, (505_000, 5_050_000), (1, 2, 4, 5, 6, 7))):
            for rows in sizes:
                # In a process of its own, as a command's peak memory starts from that of its parent.
                writer = Process(target=write, args=(file, rows))
                writer.start()
                writer.join()
                hdf5, csv = (timed(FOUCAULT, "import", file, "-o", Path(folder, out), "--force")
                             for out in ("out.h5", "out.csv"))
                numpy = timed(sys.executable, "-c", "import numpy, time; start = time.process_time(); "
                              f"numpy.loadtxt({str(file)!r}, delimiter=',', skiprows=1, usecols={columns}); "
                              "print(time.process_time() - start)")
                print(f"{name:<8}{rows:<11}{hdf5.cpu_s:<13.2f}{hdf5.peak_mb:<11.0f}{csv.cpu_s:<12.2f}"
                      f"{float(numpy.stdout):.2f}")


if __name__ == "__main__":
    main()
