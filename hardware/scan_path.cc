#include "foucault/hardware/scan_path.h"

#include <algorithm>
#include <map>

#include "foucault/support/error.h"

namespace foucault {
namespace {

constexpr std::array scan_axis_names{'x', 'z'};

bool is_on_leg(StagePoint position, const ScanJournal::Leg& leg) {
  constexpr double tolerance_mm = 0.05;
  // A restarted controller reads 0 wherever it stands, so that proves nothing unless the stage rested there.
  if (position == StagePoint{0, 0}) return leg.from == position && leg.to == position;
  return distance(leg.from, position) + distance(position, leg.to) <
         distance(leg.from, leg.to) + tolerance_mm;
}

bool holds(Travel travel, Travel part) {
  constexpr double rounding_mm = 1e-6;
  return part.low >= travel.low - rounding_mm && part.high <= travel.high + rounding_mm;
}

Travel overlap(Travel a, Travel b) { return {std::max(a.low, b.low), std::min(a.high, b.high)}; }

/// The way to the first point and back counts too.
Travel span_of(const std::vector<StagePoint>& path, int axis) {
  Travel span;
  for (const StagePoint& point : path)
    span = {std::min(span.low, point[axis]), std::max(span.high, point[axis])};
  return span;
}

/// What the user's word that the stage was homed makes of the controller's `limits`.
std::optional<Travel> homed_travel(int axis, std::optional<Travel> limits, const Stage::State& state,
                                   const ScanJournal& journal, const AcquireOptions& options) {
  if (!options.is_homed && options.origin != AcquireOptions::Origin::kept) return std::nullopt;
  if (!state.axes[axis].doubt.empty()) limits.reset();
  if (!journal.free_way()) return limits;
  // A repeated command still says --homed after a restart, so what held for the first run must hold too.
  const Travel earlier = (*journal.free_way())[axis];
  const bool may_have_restarted =
      options.origin == AcquireOptions::Origin::here && state.position == StagePoint{0, 0};
  return limits && !may_have_restarted ? overlap(*limits, earlier) : earlier;
}

}  // namespace

std::vector<StagePoint> scan_path(const Scan& scan) {
  std::vector<StagePoint> path;
  for (std::size_t p = 0; p < scan.x_mm.size(); ++p)
    path.push_back({scan.x_mm[p], scan.z_mm.empty() ? 0 : scan.z_mm[p]});
  return path;
}

StagePoint scan_origin(const ScanJournal& journal, const Stage::State& state, AcquireOptions::Origin choice) {
  if (!journal.origin() || choice == AcquireOptions::Origin::here) return state.position;
  const StagePoint offset = journal.has_displayed_positions() ? state.display_offset : StagePoint{0, 0};
  const bool is_where_left =
      journal.last_leg() &&
      is_on_leg({state.position[0] + offset[0], state.position[1] + offset[1]}, *journal.last_leg());
  const bool is_homed_again = choice == AcquireOptions::Origin::kept && !state.has_restarted;
  if (is_where_left || is_homed_again)
    return {state.axes[0].nearest_step((*journal.origin())[0] - offset[0]),
            state.axes[1].nearest_step((*journal.origin())[1] - offset[1])};
  throw InputError(
      "{}: {}, so the scan's zero is in doubt. Either home the stage and add --origin kept, or put the probe "
      "back at the scan's zero and add --origin here",
      journal.file().string(),
      state.has_restarted  ? "the controller has restarted, and was not homed since"
      : journal.last_leg() ? "the stage is not where this scan left it"
                           : "the stage lost its position during this scan");
}

std::vector<StagePoint> on_whole_steps(const std::vector<StagePoint>& path, const Stage::State& state,
                                       const Progress& progress) {
  std::vector<StagePoint> stepped = path;
  double most_shift = 0;
  for (const int axis : {0, 1}) {
    std::map<double, double> asked_at;
    for (StagePoint& point : stepped) {
      const double asked = point[axis];
      point[axis] = state.axes[axis].nearest_step(asked);
      most_shift = std::max(most_shift, std::abs(point[axis] - asked));
      if (const double other = asked_at.try_emplace(point[axis], asked).first->second; other != asked)
        throw InputError(
            "the stage moves in steps of {:g} mm, and cannot tell {} = {:g} from {:g} mm; nothing has moved. "
            "Use a "
            "coarser pitch",
            1 / state.axes[axis].steps_per_mm, scan_axis_names[axis], other, asked);
    }
  }
  if (constexpr double noticeable_mm = 1e-6; most_shift > noticeable_mm)
    progress.warn(
        fmt::format("the stage's steps miss the scan's points by up to {:.2g} mm; readings are stored where "
                    "it really stands",
                    most_shift));
  return stepped;
}

FreeWay checked_free_way(const std::vector<StagePoint>& path, StagePoint origin, const Stage::State& state,
                         const ScanJournal& journal, const AcquireOptions& options) {
  FreeWay way{};
  for (const int axis : {0, 1}) {
    const Travel span = span_of(path, axis);
    if (span.low == span.high) continue;
    const StageAxis& described = state.axes[axis];
    const std::string need =
        fmt::format("the scan runs from {} = {:g} to {:g} mm", scan_axis_names[axis], span.low, span.high);
    const std::string option = fmt::format("--travel-{}-mm", scan_axis_names[axis]);
    std::optional<Travel> limits = described.limits;
    if (limits) limits = {limits->low - origin[axis], limits->high - origin[axis]};
    const std::optional<Travel> known =
        options.travel[axis] ? options.travel[axis] : homed_travel(axis, limits, state, journal, options);
    if (!known)
      throw InputError(
          "{}, and the stage's travel is unknown, as {}; nothing has moved. State the free way round the "
          "probe with {}=LOW:HIGH{}",
          need, described.doubt.empty() ? "its controller cannot tell whether it was homed" : described.doubt,
          option,
          described.doubt.empty() ? " or, if you have homed it since it was switched on, add --homed" : "");
    if (!holds(*known, span))
      throw InputError(
          "{}, and the stage can travel only from {:g} to {:g} mm; nothing has moved. Start elsewhere or, if "
          "these "
          "limits are wrong, give {}",
          need, known->low, known->high, option);
    way[axis] = described.enforces_limits ? overlap(*known, *limits) : *known;
    if (!holds(way[axis], span))
      throw InputError(
          "{}, and the controller's soft limits allow only {:g} to {:g} mm; nothing has moved. Home it, or "
          "start elsewhere",
          need, limits->low, limits->high);
  }
  return way;
}

std::vector<StagePoint> moves_between(StagePoint from, StagePoint to, const Stage::State& state,
                                      const FreeWay& way) {
  const auto steps = [&](int axis) { return std::abs(state.axes[axis].steps_in(to[axis] - from[axis])); };
  if (steps(0) == 0 && steps(1) == 0) return {};
  if (steps(0) >= state.axes[0].fewest_steps || steps(1) >= state.axes[1].fewest_steps) return {to};
  const int axis = steps(0) > 0 ? 0 : 1;
  const double shortest = state.axes[axis].fewest_steps / state.axes[axis].steps_per_mm;
  const double forwards = std::copysign(shortest, to[axis] - from[axis]);
  // Backing off comes first, as the probe then arrives from the usual side, with the usual backlash.
  for (const double turn : {from[axis] - forwards, to[axis] + forwards}) {
    StagePoint detour = to;
    detour[axis] = turn;
    if (holds(way[axis], {turn, turn})) return {detour, to};
  }
  throw InputError(
      "the controller drops moves under {:g} mm, and the travel leaves no room to reach {} = {:g} mm by a "
      "detour; use a coarser pitch",
      shortest, scan_axis_names[axis], to[axis]);
}

}  // namespace foucault
