#include "foucault/inverse/masks.h"

#include <fmt/core.h>

#include "foucault/cli/commands.h"
#include "foucault/cli/console.h"
#include "foucault/hardware/read.h"
#include "foucault/signals/storage/database.h"

namespace foucault::cli {
namespace {

std::optional<inverse::PixelAxis> pixels_of(const Arguments& arguments, const std::string& name) {
  if (!arguments.has(name)) return {};
  const std::vector<double> numbers = arguments.numbers(name, "FROM:TO:STEP");
  return inverse::pixels_between(numbers[0], numbers[1], numbers[2]);
}

/// A database's readings stay on the disk.
Signals cases_in(const std::string& file, const Progress& progress) {
  if (!hdf5::is_hdf5(file)) return read_signals(file, progress);
  const DatabaseReader reader(file);
  Signals signals = reader.header();
  signals.cases = reader.read_cases(0, reader.case_count());
  return signals;
}

int run_masks(const Arguments& arguments) {
  const std::string output = arguments.required("output");
  const Signals signals = cases_in(arguments.operands[0], console_progress(arguments));
  const inverse::MaskGrid grid =
      inverse::mask_grid(signals, pixels_of(arguments, "x-mm"), pixels_of(arguments, "depth-mm"));
  inverse::write_masks(output, signals, grid);
  fmt::print("{}: {} masks, {} pixels deep and {} wide\n", output, signals.cases.size(), grid.depth.count,
             grid.x.count);
  return 0;
}

}  // namespace

Command masks_command() {
  return {
      "SIGNALS",
      "Draws each case's defects on a grid, as the share of each pixel that they fill: the targets for a\n"
      "network of your own.",
      "foucault masks signals.h5 -o masks.h5 --x-mm -16:16:0.25 --depth-mm 0:16:0.25",
      {{"output,o", "FILE", "the masks, as HDF5", Product::masks},
       {"x-mm", "FROM:TO:STEP", "the pixels' edges along the scan (default: round all defects)"},
       {"depth-mm", "FROM:TO:STEP", "their edges in depth (default: from the surface to the deepest)"}},
      run_masks};
}

}  // namespace foucault::cli
