#include "foucault/study/inversion/probe_errors.h"

#include <algorithm>
#include <cmath>

#include "foucault/inspection/problem/probe_geometry.h"
#include "foucault/inverse/fit/forward_model.h"

namespace foucault {
namespace {

// Standard deviations among probes that were wound and connected with care. The fit widens any of them that
// the data contradict.

/// Enamel, glue and a wear film, and more of each on a larger coil.
constexpr double usual_lift_off_mm = 0.026;
constexpr double usual_lift_off_of_radius = 0.006;
/// A former is right to a hundredth or two, and the wire lies less exactly than that across the winding.
constexpr double usual_radius_percent = 1.5;
constexpr double usual_winding_width_percent = 4;
constexpr double usual_height_percent = 2;
/// Ferrites are sold with a permeability of ±25 %.
constexpr double usual_permeability_percent = 15;
/// An impedance goes with the square of the turns, which are seldom right to better than 2 %.
constexpr double usual_gain_percent = 4;
/// An analyzer's basic accuracy in phase, and what it and its cables add at the highest frequency.
constexpr double usual_phase_deg = 0.1;
constexpr double usual_delay_deg = 0.05;
constexpr double usual_roll_off_percent = 0.15;
/// Half a metre of leads, and a fixture's effect on the coil itself.
constexpr double usual_leads_uh = 0.5;
constexpr double usual_inductance_share = 0.005;
/// A short cable. Nobody works so near resonance that it would change the reactance by more than the share.
constexpr double usual_capacitance_pf = 30;
constexpr double largest_resonance_share = 0.02;

/// The readings are roughly linear over a tenth of the coil's size, and over a small angle.
constexpr double linear_reach_percent = 10;
constexpr double linear_reach_deg = 20;
/// A fit goes no further than to half or twice a size.
constexpr double least_size_percent = -50;
constexpr double most_size_percent = 100;
/// A drawing is never this wrong, but a conductivity that is off by half makes the coil seem so.
constexpr double unbelievable_radius_percent = 25;

double factor_of(double percent) { return 1 + percent / 100; }

/// The probe with its unknowns elsewhere than in the middle of their ranges.
Probe other_probe(const Scenario& scenario) {
  const std::vector<Range>& ranges = scenario.families().front().ranges;
  return scenario.realise(0, fit::values_at(ranges, fit::Point(ranges.size(), 0.25))).inspection.setup.probe;
}

/// Whether a number of the coils is one of the scenario's unknowns.
bool is_fitted(const Scenario& scenario, double Coil::*number) {
  return !std::ranges::equal(scenario.setup().probe.coils, other_probe(scenario).coils, {}, number, number);
}

/// Likewise of the cores.
template <class Number>
bool is_fitted_in_cores(const Scenario& scenario, const Number& number) {
  return !std::ranges::equal(scenario.setup().probe.cores, other_probe(scenario).cores, {}, number, number);
}

/// The least and the most by which the rings round a tube's axis can be scaled before they meet its wall.
std::pair<double, double> room_to_scale(const Setup& setup) {
  std::pair<double, double> room{factor_of(least_size_percent), factor_of(most_size_percent)};
  const std::vector<double> gaps = gaps_of(setup);
  for (std::size_t i = 0; const ProbePiece& piece : pieces_of(setup)) {
    const double gap = gaps[i++];
    if (piece.is_coaxial && piece.is_beyond) room.first = std::max(room.first, 1 - gap / piece.inner_radius);
    if (piece.is_coaxial && !piece.is_beyond)
      room.second = std::min(room.second, 1 + gap / piece.outer_radius);
  }
  return room;
}

/// All parts alike, so that none runs into another. Those beyond flat layers keep their gap.
void scale_probe(Setup& setup, double scale) {
  const std::vector<ProbePiece> pieces = pieces_of(setup);
  const double near_underside = -least_lift_off(setup);
  const double far_face = -setup.probe.lift_off - setup.specimen.wall_thickness() - clearances_of(setup)[1];
  auto piece = pieces.begin();
  const auto move = [&](Placement& place) {
    const double fixed = piece->is_coaxial ? 0 : piece->is_beyond ? far_face : near_underside;
    place = {scale * place.x, fixed + scale * (place.y - fixed), scale * place.z, place.around};
    ++piece;
  };
  const auto scale_ring = [&](auto& ring) {
    for (double* size : {&ring.inner_radius, &ring.outer_radius, &ring.height}) *size *= scale;
    move(ring.place);
  };
  for (Coil& coil : setup.probe.coils) {
    scale_ring(coil);
    coil.straight = {scale * coil.straight[0], scale * coil.straight[1]};
  }
  std::ranges::for_each(setup.probe.cores, scale_ring);
  for (Sensor& sensor : setup.probe.sensors) {
    sensor.width *= scale;
    sensor.height *= scale;
    move(sensor.place);
  }
}

}  // namespace

double least_lift_off(const Setup& setup) {
  double least = 0;
  for (const ProbePiece& piece : pieces_of(setup))
    if (!piece.is_beyond) least = std::max(least, -piece.place.y);
  return least;
}

ProbeErrors::ProbeErrors(const Scenario& scenario, const Situation& situation)
    : highest_hz_(situation.frequencies_hz.empty() ? infinity : std::ranges::max(situation.frequencies_hz)) {
  add_sizes(scenario, situation);
  add_electrical(scenario, situation);
}

void ProbeErrors::add(Kind kind, fit::ProbeError error, std::size_t channel) {
  error.family = static_cast<std::size_t>(kind);
  places_[{kind, channel}] = list_.size();
  list_.push_back(std::move(error));
}

void ProbeErrors::add_sizes(const Scenario& scenario, const Situation& situation) {
  const Setup& setup = scenario.setup();
  const double radius = std::ranges::max(setup.probe.coils, {}, &Coil::outer_radius).outer_radius;
  if (situation.has_stated_lift_off && !std::ranges::all_of(pieces_of(setup), &ProbePiece::is_coaxial))
    add(Kind::lift_off,
        {.key = "lift_off_mm",
         .deviation = std::hypot(usual_lift_off_mm, usual_lift_off_of_radius * radius / millimetre),
         .reach = linear_reach_percent / 100 * radius / millimetre,
         .min = (least_lift_off(setup) - setup.probe.lift_off) / millimetre});
  if (!setup.probe.cores.empty()) return add_cores(scenario);
  const auto add_size = [&](Kind kind, const char* key, double deviation) {
    add(kind, {key, 0, deviation, linear_reach_percent * deviation / usual_radius_percent, least_size_percent,
               most_size_percent});
  };
  if (!is_fitted(scenario, &Coil::inner_radius) && !is_fitted(scenario, &Coil::outer_radius)) {
    const auto [least, most] = room_to_scale(setup);
    add(Kind::radius, {"radius_percent", 0, usual_radius_percent, linear_reach_percent, 100 * (least - 1),
                       100 * (most - 1)});
    add_size(Kind::winding_width, "winding_width_percent", usual_winding_width_percent);
  }
  if (!is_fitted(scenario, &Coil::height)) add_size(Kind::height, "height_percent", usual_height_percent);
}

// A core sets the field's shape, and leaves its winding little say and no room.
void ProbeErrors::add_cores(const Scenario& scenario) {
  const auto sizes = [](const Core& core) { return std::array{core.inner_radius, core.outer_radius}; };
  if (!is_fitted_in_cores(scenario, sizes) && !is_fitted(scenario, &Coil::outer_radius)) {
    const auto [least, most] = room_to_scale(scenario.setup());
    add(Kind::size,
        {"size_percent", 0, usual_radius_percent, linear_reach_percent, 100 * (least - 1), 100 * (most - 1)});
  }
  const auto permeability = [](const Core& core) { return core.material.relative_permeability; };
  if (permeability(std::ranges::max(scenario.setup().probe.cores, {}, permeability)) > 1 &&
      !is_fitted_in_cores(scenario, permeability))
    add(Kind::permeability, {"core_permeability_percent", 0, usual_permeability_percent,
                             2 * usual_permeability_percent, least_size_percent, most_size_percent});
}

void ProbeErrors::add_electrical(const Scenario& scenario, const Situation& situation) {
  const std::vector<Channel> channels = channels_of(scenario.setup());
  const std::size_t highest =
      std::ranges::max_element(situation.frequencies_hz) - situation.frequencies_hz.begin();
  const double omega = angular_frequency(highest_hz_);
  const bool has_stated_turns = !is_fitted(scenario, &Coil::turns);
  for (const std::size_t i : situation.channels) {
    const std::string& name = channels[i].name;
    if (has_stated_turns) add(Kind::gain, {name + ".gain_percent", 0, usual_gain_percent, infinity}, i);
    if (channels[i].quantity != Channel::Quantity::impedance || omega == 0) continue;
    const double reactance = std::abs(situation.air.at(highest * channels.size() + i));
    add(Kind::inductance,
        {name + ".inductance_uh", 0,
         std::hypot(usual_leads_uh, usual_inductance_share * 1e6 * reactance / omega), infinity},
        i);
    const double resonant_pf = 1e12 / (omega * reactance);
    if (situation.has_stray_capacitance)
      add(Kind::capacitance,
          {name + ".capacitance_pf", 0, std::min(usual_capacitance_pf, largest_resonance_share * resonant_pf),
           linear_reach_percent / 100 * resonant_pf},
          i);
  }
  if (situation.frequencies_hz.empty()) return;  // a pulse has no phase
  add(Kind::phase, {"phase_deg", 0, usual_phase_deg, linear_reach_deg});
  if (situation.frequencies_hz.size() == 1) return;
  add(Kind::delay, {"delay_deg", 0, usual_delay_deg, linear_reach_deg});
  add(Kind::roll_off, {"roll_off_percent", 0, usual_roll_off_percent, linear_reach_percent});
}

double ProbeErrors::value(Kind kind, std::span<const double> values, std::size_t channel) const {
  const auto found = places_.find({kind, channel});
  return found == places_.end() || values.empty() ? 0 : values[found->second];
}

void ProbeErrors::deform(Setup& setup, std::span<const double> values) const {
  if (values.empty()) return;
  Probe& probe = setup.probe;
  probe.lift_off =
      std::max(probe.lift_off + value(Kind::lift_off, values) * millimetre, least_lift_off(setup));
  if (!probe.cores.empty()) {
    const auto [least, most] = room_to_scale(setup);
    if (const double percent = value(Kind::size, values); percent != 0)
      scale_probe(setup, std::clamp(factor_of(percent), least, most));
    for (Core& core : probe.cores)
      core.material.relative_permeability =
          1 + (core.material.relative_permeability - 1) * factor_of(value(Kind::permeability, values));
    return;
  }
  const double scale = factor_of(value(Kind::radius, values));
  const double bore = setup.specimen.tube_inner_radius;
  const double outside = bore + setup.specimen.wall_thickness();
  const std::vector<ProbePiece> drawn = pieces_of(setup);
  for (std::size_t i = 0; Coil & coil : probe.coils) {
    const double widening =
        (coil.outer_radius - coil.inner_radius) / 2 * value(Kind::winding_width, values) / 100;
    coil.inner_radius = std::max(scale * (coil.inner_radius - widening), 0.0);
    coil.outer_radius = scale * (coil.outer_radius + widening);
    coil.height *= factor_of(value(Kind::height, values));
    // It stays out of the wall.
    const ProbePiece& piece = drawn[i++];
    if (piece.is_coaxial) {
      const double fit = piece.is_beyond ? std::max(outside / coil.inner_radius, 1.0)
                                         : std::min(bore / coil.outer_radius, 1.0);
      coil.inner_radius *= fit;
      coil.outer_radius *= fit;
    } else if (piece.is_beyond) {
      coil.place.y -= 2 * (pieces_of(setup)[i - 1].half_sizes()[1] - piece.half_sizes()[1]);
    }
  }
}

Complex ProbeErrors::shown(Complex reading, std::size_t channel, double frequency_hz,
                           std::span<const double> values) const {
  const Complex j_omega(0, angular_frequency(frequency_hz));
  Complex z = factor_of(value(Kind::gain, values, channel)) * reading +
              j_omega * 1e-6 * value(Kind::inductance, values, channel);
  z /= 1.0 + j_omega * 1e-12 * value(Kind::capacitance, values, channel) * z;
  const double share = frequency_hz > 0 ? frequency_hz / highest_hz_ : 0;
  const double phase_deg = value(Kind::phase, values) + share * value(Kind::delay, values);
  return z * factor_of(-share * value(Kind::roll_off, values)) * std::polar(1.0, phase_deg * degree);
}

bool ProbeErrors::is_beyond_belief(std::span<const double> values) const {
  return std::abs(value(Kind::radius, values) + value(Kind::size, values)) > unbelievable_radius_percent;
}

}  // namespace foucault
