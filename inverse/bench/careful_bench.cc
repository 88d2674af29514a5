#include "foucault/inverse/bench/careful_bench.h"

#include <algorithm>

#include "foucault/inverse/bench/disturber.h"
#include "foucault/inverse/bench/roughness.h"
#include "foucault/inverse/inputs.h"
#include "foucault/signals/corrections.h"
#include "foucault/signals/known.h"

namespace foucault::inverse {
namespace {

/// For the changes that defects cause. The errors of the probe and of the defect's size were set with the
/// measured TEAM 15 scans in view. Those lie 3 to 4 % in gain and up to 2° in phase from their simulations,
/// and the slots that fit them best are 3 and 6 % too short.
const MeasurementEffects careful_changes{
    .noise = {.of_peak = 0.005},
    .offset = {.of_peak = 0.01},
    .drift = {.of_peak = 0.01},
    .gain = 0.01,
    .phase_deg = 1,
    .shift_mm = 0.1,
    .jitter_mm = 0.01,
    .wobble_mm = 0.01,
    .missing_share = 0.005,
    .defect_size = 0.04,
    .probe = {.lift_off_mm = 0.03, .size = 0.02, .gain = 0.04, .phase_deg = 3, .shape = 0.008}};

/// A whole reading is hundreds of times a defect's signal, so the instrument's errors are an impedance
/// analyzer's. A wound coil's inductance is still some per cent off its drawing.
const MeasurementEffects careful_whole_readings{
    .noise = {.of_peak = 2e-4},
    .offset = {.of_peak = 5e-4},
    .gain = 0.002,
    .phase_deg = 0.05,
    .shift_mm = 0.1,
    .jitter_mm = 0.01,
    .wobble_mm = 0.01,
    .probe = {.lift_off_mm = 0.03, .size = 0.015, .gain = 0.03, .phase_deg = 0.1}};

/// A pulse's amplifier and converter are far rougher than an analyzer, and it has no phase to get wrong.
const MeasurementEffects careful_pulses{.noise = {.of_peak = 0.003},
                                        .offset = {.of_peak = 0.002},
                                        .gain = 0.002,
                                        .shift_mm = 0.1,
                                        .jitter_mm = 0.01,
                                        .wobble_mm = 0.01,
                                        .probe = {.lift_off_mm = 0.03, .gain = 0.03}};

/// No bench is this quiet, as a share of a scan's swing.
constexpr double least_real_noise = 2e-4;

void fill_in(double& stated, double usual) {
  if (stated == 0) stated = usual;
}

}  // namespace

bool is_computed(const Signals& signals, std::size_t case_index) {
  if (const Origin origin = signals.cases[case_index].origin; origin != Origin::unknown)
    return origin == Origin::simulated;
  std::vector<Complex> values;
  double widest_swing = 0;
  double noise = 0;
  for (std::size_t c = 0; c < signals.channels.size(); ++c, values.clear()) {
    for (std::size_t p = 0; p < signals.x_mm.size(); ++p)
      if (const std::size_t i = signals.index(case_index, 0, p, c); is_known(signals.delta[i]))
        values.push_back(signals.delta[i] + (is_known(signals.base[i]) ? signals.base[i] : 0));
    if (std::ssize(values) < fewest_points_for_noise) continue;
    const Eigen::Map<const Eigen::RowVectorXcd> scan(values.data(), std::ssize(values));
    for (const learning::Row& part : {learning::Row(scan.real()), learning::Row(scan.imag())})
      if (const double swing = part.maxCoeff() - part.minCoeff(); swing > widest_swing) {
        widest_swing = swing;
        noise = white_noise_of(part, 8);
      }
  }
  return noise < least_real_noise * widest_swing;
}

Bench bench_for(const Signals& signals, const MeasurementEffects& stated) {
  const auto bench = static_cast<Bench>(place_of(bench_names, stated.bench));
  if (bench != Bench::automatic) return bench;
  std::size_t smooth = 0;
  for (std::size_t i = 0; i < signals.cases.size(); ++i) {
    if (signals.cases[i].origin == Origin::simulated) return Bench::careful;
    smooth += is_computed(signals, i) ? 1 : 0;
  }
  // One strong signal among measured ones may hide its noise.
  return 4 * smooth > signals.cases.size() ? Bench::careful : Bench::automatic;
}

MeasurementEffects on_careful_bench(const Signals& signals, MeasurementEffects stated) {
  const MeasurementEffects& usual = !is_absolute(signals)    ? careful_changes
                                    : signals.is_over_time() ? careful_pulses
                                                             : careful_whole_readings;
  stated.bench = bench_names[static_cast<int>(Bench::careful)];
  using Effects = MeasurementEffects;
  for (const auto size : {&Effects::noise, &Effects::offset, &Effects::drift}) {
    const auto is_spared = [&](const ChannelInfo& channel) { return in_unit_of(channel, stated.*size) == 0; };
    if (std::ranges::any_of(signals.channels, is_spared))
      fill_in((stated.*size).of_peak, (usual.*size).of_peak);
  }
  for (const auto size : {&Effects::gain, &Effects::phase_deg, &Effects::shift_mm, &Effects::jitter_mm,
                          &Effects::wobble_mm, &Effects::missing_share, &Effects::defect_size})
    fill_in(stated.*size, usual.*size);
  for (const auto size : {&WrongProbe::lift_off_mm, &WrongProbe::size, &WrongProbe::gain,
                          &WrongProbe::phase_deg, &WrongProbe::shape})
    fill_in(stated.probe.*size, usual.probe.*size);
  return stated;
}

std::size_t careful_draws(std::size_t scans, std::size_t specimens, std::size_t values_per_scan) {
  // Up to 300 scans, validation holds out every specimen in turn, and the intervals of a few need them all.
  const std::size_t wanted = specimens <= 40 ? 300 : 3000;
  constexpr std::size_t most_values = 2'000'000;  // training stays a matter of seconds
  return std::max<std::size_t>(std::min(wanted, most_values / values_per_scan) / scans, 1);
}

}  // namespace foucault::inverse
