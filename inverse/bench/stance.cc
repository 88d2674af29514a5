#include "foucault/inverse/bench/stance.h"

#include <algorithm>

#include "foucault/inspection/problem/channel_places.h"
#include "foucault/inspection/scenario.h"
#include "foucault/support/error.h"

namespace foucault::inverse {
namespace {

/// Of the underside at x = 0, per radian: the probe rocks on its lowest edge.
double rise_per_tilt(const std::vector<ProbePiece>& pieces, double direction) {
  const auto faces_surface = [](const ProbePiece& piece) { return !piece.is_coaxial && !piece.is_beyond; };
  double lowest = infinity;
  for (const ProbePiece& piece : pieces)
    if (faces_surface(piece)) lowest = std::min(lowest, piece.place.y);
  // Over the few degrees by which a hand tilts a probe, a part that is set back comes to bear too.
  constexpr double usual_tilt = 2 * degree;
  double rise = -infinity;
  for (const ProbePiece& piece : pieces) {
    const double corner = piece.axis == Axis::z ? piece.outer_radius : 0;
    if (faces_surface(piece))
      rise = std::max(rise, piece.half_sizes()[0] - corner - direction * piece.place.x -
                                (piece.place.y - lowest) / usual_tilt);
  }
  return std::isfinite(rise) ? rise : 0;
}

}  // namespace

Stance::Stance(const Signals& signals, const MeasurementEffects& effects) {
  const char* const key = effects.tilt_deg > 0 ? "tilt_deg" : "eccentricity_mm";
  if (signals.scenario.empty())
    throw InputError(
        "{}: effects.{} needs the probe's shape, which only a simulated database holds; simulate to an .h5 "
        "file",
        signals.source, key);
  const Scenario scenario = parse_scenario(signals.scenario, signals.source);
  const Setup& setup = scenario.setup();
  const std::vector<ProbePiece> pieces = pieces_of(setup);
  if (effects.eccentricity_mm > 0 && setup.specimen.geometry != Geometry::tube)
    throw InputError("{}: effects.eccentricity_mm needs a probe in or round a tube", signals.source);
  has_local_defects_ = scenario.is_3d();
  rocking_mm_ = {rise_per_tilt(pieces, -1) / millimetre, rise_per_tilt(pieces, 1) / millimetre};

  const std::vector<std::string> names = channel_names(setup);
  const std::vector<Placement> places = channel_places(setup);
  const std::vector<TimeSlot> slots = slots_of(setup);
  const std::vector<double> gaps = gaps_of(setup);
  for (const ChannelInfo& channel : signals.channels) {
    // One that was formed from others looks at the probe's middle.
    const std::size_t known = std::ranges::find(names, channel.name) - names.begin();
    const std::size_t coil = slots[known < names.size() ? known : 0].drive.front().index;
    const ProbePiece& piece = pieces[coil];
    // Within 20 % of the closed form for six bobbins of usual shapes in a wall many skin depths thick.
    constexpr double reach_per_distance = 0.58;
    const double reach =
        reach_per_distance * (gaps[coil] + (piece.outer_radius - piece.inner_radius + piece.height) / 2);
    levers_.push_back(
        {known < names.size() ? places[known] : Placement{}, piece.is_coaxial, reach / millimetre});
  }
}

Stance::Gaps Stance::gaps(std::size_t channel, double tilt, Complex eccentricity_mm) const {
  const Lever& lever = levers_[channel];
  const double lifted_mm = lever.place.x / millimetre * tilt;
  if (!lever.is_coaxial) {
    const double gap = lifted_mm + std::abs(tilt) * rocking_mm_[tilt > 0 ? 1 : 0] -
                       (eccentricity_mm * std::polar(1.0, -lever.place.around)).real();
    return {gap, gap};
  }
  // Round a bobbin the gap is g - e cos φ. Only its curvature is left in the mean.
  const Complex off_axis = eccentricity_mm + lifted_mm;
  const double mean = -std::norm(off_axis) / (4 * lever.reach_mm);
  return {has_local_defects_ ? -off_axis.real() : mean, mean};
}

}  // namespace foucault::inverse
