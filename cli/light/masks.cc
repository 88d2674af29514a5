#include <fmt/core.h>

#include "foucault/cli/commands.h"
#include "foucault/cli/requests.h"

namespace foucault::cli {
namespace {

int run_masks(const Arguments& arguments) {
  const std::string output = arguments.required("output");
  const auto [signals, grid] = jobs::masks(request_of(arguments));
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
