#include "foucault/jobs/jobs.h"
#include "foucault/support/parallel.h"

namespace foucault::jobs {
namespace {

std::optional<inverse::PixelAxis> pixels_of(const Request& request, const std::string& name) {
  if (!request.has(name)) return {};
  const std::vector<double> numbers = request.numbers(name, "FROM:TO:STEP");
  return inverse::pixels_between(numbers[0], numbers[1], numbers[2]);
}

/// A database's readings stay where they are.
Signals cases_in(const Request& request, const std::string& input) {
  const std::unique_ptr<DatabaseReader> reader = request.database(input);
  if (!reader) return request.signals(input);
  Signals signals = reader->header();
  signals.cases = reader->read_cases(0, reader->case_count());
  return signals;
}

}  // namespace

Masks masks(const Request& request) {
  Masks result{cases_in(request, request.operands.at(0))};
  result.grid =
      inverse::mask_grid(result.signals, pixels_of(request, "x-mm"), pixels_of(request, "depth-mm"));
  return result;
}

NamedArrays Masks::arrays() const {
  const std::size_t pixels = grid.depth.count * grid.x.count;
  std::vector<std::string> names(signals.cases.size());
  std::vector<float> shares(names.size() * pixels);
  parallel_for(names.size(), [&](std::size_t i) {
    names[i] = signals.cases[i].name;
    std::ranges::copy(inverse::mask_of(signals.cases[i].outlines, grid), &shares[i * pixels]);
  });
  return {{owning_array("mask", {"case", "depth_mm", "x_mm"},
                        {signals.cases.size(), grid.depth.count, grid.x.count}, std::move(shares)),
           scale_array("case", std::move(names)), scale_array("depth_mm", pixel_centres(grid.depth)),
           scale_array("x_mm", pixel_centres(grid.x))}};
}

}  // namespace foucault::jobs
