#include "foucault/hardware/scan_path.h"

#include <algorithm>

#include "foucault/support/error.h"

namespace foucault {
namespace {

bool is_on_leg(StagePoint position, const ScanJournal::Leg& leg) {
  constexpr double tolerance_mm = 0.05;
  // A restarted controller reads 0 wherever it stands, and an unhindered move ends at its target.
  if (position == StagePoint{0, 0}) return distance(position, leg.to) < tolerance_mm;
  return distance(leg.from, position) + distance(position, leg.to) <
         distance(leg.from, leg.to) + tolerance_mm;
}

}  // namespace

std::vector<StagePoint> scan_path(const Scan& scan) {
  std::vector<StagePoint> path;
  for (std::size_t p = 0; p < scan.x_mm.size(); ++p)
    path.push_back({scan.x_mm[p], scan.z_mm.empty() ? 0 : scan.z_mm[p]});
  return path;
}

StagePoint scan_origin(const ScanJournal& journal, StagePoint position, AcquireOptions::Origin choice) {
  if (!journal.origin() || choice == AcquireOptions::Origin::here) return position;
  if (choice == AcquireOptions::Origin::kept ||
      (journal.last_leg() && is_on_leg(position, *journal.last_leg())))
    return *journal.origin();
  throw InputError(
      "{}: {}, so the scan's zero is in doubt. Either home the stage and add --origin kept, or put the probe "
      "back at the scan's zero and add --origin here",
      journal.file().string(),
      journal.last_leg() ? "the stage is not where this scan left it"
                         : "the stage lost its position during this scan");
}

void check_travel(const std::vector<StagePoint>& path, StagePoint origin, const Stage::State& state,
                  const AcquireOptions& options) {
  for (const int axis : {0, 1}) {
    const char name = axis == 0 ? 'x' : 'z';
    double low = 0;  // the way to the first point and back counts too
    double high = 0;
    for (const StagePoint& point : path) {
      low = std::min(low, point[axis]);
      high = std::max(high, point[axis]);
    }
    if (low == high) continue;
    const Travel& reported = state.travel[axis];
    const Travel travel = options.travel[axis].value_or(
        Travel{reported.low - origin[axis], reported.high - origin[axis], reported.length});
    constexpr double rounding_mm = 1e-6;
    if (low < travel.low - rounding_mm || high > travel.high + rounding_mm)
      throw InputError(
          "the scan runs from {0} = {1} to {2} mm, and the stage can travel only from {3:g} to {4:g} mm; "
          "nothing has moved. Start elsewhere or, if these limits are wrong, give --travel-{0}-mm",
          name, low, high, travel.low, travel.high);
    if (high - low > travel.length)
      throw InputError("the scan spans {} mm along {}, and the stage's travel is {} mm; nothing has moved",
                       high - low, name, travel.length);
    if (std::isinf(travel.high - travel.low))
      options.progress.warn(fmt::format(
          "the controller does not know where its travel along {0} ends; the scan needs {1} to {2} mm, "
          "which --travel-{0}-mm would check",
          name, low, high));
  }
}

}  // namespace foucault
