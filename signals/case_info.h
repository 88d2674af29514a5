#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "foucault/support/numbers.h"

namespace foucault {

/// The virtual bench's readings are simulated, but they are kept as carefully as the real bench's.
enum class Origin { unknown, simulated, virtual_bench, measured };

/// What a case's `delta` is the change from, and so what its `base` holds.
enum class Reference {
  none,         ///< As simulated or as read: the sound specimen, a whole reading, or a change alone.
  air,          ///< So `delta` holds the sound metal's signal too.
  sound_metal,  ///< A reading over it.
  baseline      ///< The straight line through each scan's ends.
};

/// How a case came by its group.
enum class GroupKind {
  stated,   ///< From the user or the scenario.
  repeats,  ///< It is named after the case whose repeats it holds.
  partial   ///< Likewise, but those of one file or copies only: other groups may be of the same specimen.
};

/// A real 2 x 2 map of the complex plane, as z -> direct z + mirrored conj(z).
struct PlaneMap {
  Complex direct;
  Complex mirrored;
  bool operator==(const PlaneMap&) const = default;
  Complex operator()(Complex z) const { return direct * z + mirrored * std::conj(z); }
};

/// What is known of one series along the scan: a case's channel at one frequency.
struct SeriesInfo {
  /// How `base` changes with the probe's gap, per mm. Simulations know it.
  std::optional<Complex> lift_off_slope;
  std::optional<double> drift_ohm;    ///< Taken out of `delta`.
  std::optional<Complex> notch_gain;  ///< `delta` was multiplied by it, to be as a simulation's.
  std::optional<PlaneMap> mix;        ///< Of the reading at the channel's auxiliary frequency.
  std::optional<double> rotation;     ///< Anticlockwise, in radians.
  bool operator==(const SeriesInfo&) const = default;

  /// A derived channel's value, from its `plus` less its `minus` at this frequency and at the auxiliary one.
  [[nodiscard]] Complex derive(Complex primary, Complex auxiliary = 0) const {
    return std::polar(1.0, rotation.value_or(0)) * (mix ? primary - (*mix)(auxiliary) : primary);
  }
  /// What it becomes when its readings are turned by `angle`.
  [[nodiscard]] SeriesInfo rotated(double angle) const;
  /// Likewise when `map` of the readings of `auxiliary` is taken from them.
  [[nodiscard]] SeriesInfo mixed(const PlaneMap& map, const SeriesInfo& auxiliary) const;
};

/// The corners of a defect's section, each as its x in the scan and its depth.
using OutlineMm = std::vector<std::array<double, 2>>;

/// What is known of one scanned specimen.
struct CaseInfo {
  std::string name;
  std::string label;     ///< Its class; may be empty.
  std::string group;     ///< Cases of one specimen share it and stay on one side of a split; may be empty.
  bool is_test = false;  ///< Kept out of training and tuning.
  std::map<std::string, double> numbers;  ///< Such as "depth_mm" or "probe.lift_off_mm".

  Origin origin = Origin::unknown;
  std::optional<double> wall_mm;  ///< The thickness of the metal that holds its defects, if known.
  GroupKind group_kind = GroupKind::stated;
  Reference reference = Reference::none;
  double baseline_ends = 0;  ///< The share of the scan, at each end, that a baseline went through.
  std::optional<double> stray_capacitance_pf;  ///< Taken out of its impedances.
  std::optional<double> wire_resistance_ohm;   ///< Likewise.
  std::optional<bool> analyzer_open;  ///< Whether the analyzer applied its own open correction, if known.
  std::optional<bool> analyzer_short;
  std::optional<bool> is_disturbed;  ///< Whether a bench's errors, other than noise, were added to it.
  /// By the channel's name and the frequency, which is 0 on a time axis. Read it with `Signals::series_info`.
  std::map<std::pair<std::string, double>, SeriesInfo> series;
  std::vector<OutlineMm> outlines;  ///< Of its defects, if they are known.

  bool operator==(const CaseInfo&) const = default;

  [[nodiscard]] bool is_simulated() const {
    return origin == Origin::simulated || origin == Origin::virtual_bench;
  }
  [[nodiscard]] bool is_measured() const { return origin == Origin::measured; }
  /// Whether it is known to have the errors of a real probe and instrument.
  [[nodiscard]] bool has_bench_errors() const { return is_measured() || is_disturbed.value_or(false); }
};

}  // namespace foucault
