#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "foucault/detection/pod.h"
#include "foucault/inspection/scenario.h"
#include "foucault/signals/signals.h"

// Detection curves from simulated scans, read as a bench with its errors would give them.
namespace foucault::detection {

struct ModelAssistedOptions {
  std::string size;           ///< A number of the cases, or the end of its key.
  double false_calls = 0.01;  ///< The share of sound scans that may be called.
  Scale size_scale = Scale::log;
  /// By default each is tried. A channel may name a difference, such as "lead-trail".
  std::optional<std::string> channel;
  std::optional<double> frequency_hz;
  /// In place of the scenario that the signals record: its ranges, seed and [study.effects].
  std::optional<Scenario> scenario;
  std::optional<double> noise;  ///< In the channel's unit, in place of the scenario's.
  std::optional<double> wobble_mm;
};

/// One channel at one frequency.
struct Setting {
  ChannelInfo channel;
  double frequency_hz = 0;
  double a90 = not_a_number;  ///< NaN if it gives no curve.
};

/// What one uncertain number, or one effect of the measurement, does to detection.
struct Cost {
  std::string name;
  double a90_without = 0;  ///< Were the number always at its best value, or the effect absent.
  std::optional<double> best_value;
  std::optional<double> worst_value;
  std::optional<double> a90_at_worst;
};

/// The inspection at another threshold.
struct OperatingPoint {
  double false_calls = 0;
  double threshold = 0;
  double a90 = not_a_number;
  std::vector<double> pods;  ///< At the result's `sample_sizes`.
};

struct ModelAssistedPod {
  PodCurve curve;
  Trials trials;                  ///< Each simulated flaw, with the share of its scans that were called.
  std::vector<double> responses;  ///< Of one scan of each.
  Scale size_scale = Scale::log;
  Setting setting;                ///< The best one, which all figures are for.
  std::vector<Setting> settings;  ///< All that were tried.
  bool is_across_lift_off = false;
  bool subtracts_features = false;
  double false_calls = 0;
  double threshold = 0;
  std::size_t scans_per_flaw = 0;
  std::size_t sound_scans = 0;
  std::string effects;      ///< In words.
  std::vector<Cost> costs;  ///< The dearest first.
  std::vector<double> sample_sizes;
  std::vector<OperatingPoint> operating_points;
};

/// Refuses, before anything is solved, options that the scenario's signals could not serve.
void check_request(const Scenario& scenario, const ModelAssistedOptions& options);

/// Throws NoBound where no channel and frequency gives an a90/95.
ModelAssistedPod model_assisted_pod(Signals simulated, const ModelAssistedOptions& options,
                                    const Progress& progress = {});

}  // namespace foucault::detection
