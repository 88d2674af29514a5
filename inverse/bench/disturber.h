#pragma once

#include <cstdint>
#include <optional>

#include "foucault/inspection/measurement_effects.h"
#include "foucault/signals/signals.h"
#include "foucault/support/random.h"

namespace foucault::inverse {

/// The part of a disturbance that is stated in the channel's own unit.
double in_unit_of(const ChannelInfo& channel, const Disturbance& disturbance);

class Stance;

/// Draws the scans that a bench would have measured of some clean signals, which must outlive it.
class Disturber {
 public:
  enum class Defects { kept, removed };

  explicit Disturber(const Signals& clean);

  /// One scan for each of `originals`, with exactly these effects. Their `repeats` play no part.
  [[nodiscard]] Signals measure(const std::vector<std::size_t>& originals, const MeasurementEffects& effects,
                                std::uint64_t seed, Defects defects = Defects::kept) const;

  /// In the unit of one frequency's channel; `pair` counts the channels of each frequency in turn.
  [[nodiscard]] double size_of(const Disturbance& disturbance, std::size_t pair) const;
  /// Whether the signals say how lift-off changes them. If not, its effect is guessed from the base.
  [[nodiscard]] bool knows_lift_off() const;

 private:
  /// What the training cases have in common at one frequency and channel.
  struct Series {
    std::size_t frequency = 0;
    std::size_t channel = 0;
    double usual_peak = 0;
    double width_mm = 0;  ///< Of a usual defect's signal.
    std::optional<Complex> usual_slope;
  };
  /// The positions that lie in line along one axis.
  using Lines = std::vector<std::vector<std::size_t>>;
  struct ScanErrors;

  [[nodiscard]] Series survey(std::size_t frequency, std::size_t channel) const;
  [[nodiscard]] ScanErrors draw_errors(const CaseInfo& info, const MeasurementEffects& effects,
                                       Random& random) const;
  [[nodiscard]] std::vector<Complex> displaced(std::vector<Complex> values, const ScanErrors& errors) const;
  [[nodiscard]] std::vector<Complex> at_true_places(std::size_t original, const Series& series,
                                                    const ScanErrors& errors, Defects defects) const;
  [[nodiscard]] Complex change_with_size(std::size_t original, const Series& series,
                                         std::size_t position) const;
  [[nodiscard]] Complex lift_off_slope(std::size_t original, const Series& series, Random& random) const;
  void add_probe_errors(std::vector<Complex>& values, std::size_t original, const Series& series,
                        const ScanErrors& errors, Random& random) const;
  void add_stance_errors(std::vector<Complex>& values, std::size_t original, const Series& series,
                         const ScanErrors& errors, const Stance& stance, Random& random) const;
  void add_instrument_errors(std::vector<Complex>& values, std::size_t pair, const ScanErrors& errors,
                             Random& random) const;

  const Signals& clean_;
  bool is_whole_;
  double step_mm_ = 0;
  std::vector<double> path_mm_;  ///< How far the probe has travelled at each position.
  Lines along_x_;
  Lines along_z_;
  std::vector<std::size_t> bridgeable_;  ///< The positions whose loss `infer` would bridge.
  std::vector<Series> series_;
};

}  // namespace foucault::inverse
