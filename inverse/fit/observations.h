#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <vector>

#include "foucault/inverse/fit/fit.h"

namespace foucault::fit {

/// Complex values as pairs of real and imaginary parts.
using Vector = Eigen::VectorXd;
using Matrix = Eigen::MatrixXd;

inline Complex complex_at(const Vector& values, std::size_t row) {
  return {values[2 * row], values[2 * row + 1]};
}

/// The rows of one frequency and channel: what the defect adds along the scan, or the one row of the scan's
/// level, which is the sound metal's signal. They stay apart because the level is far the larger, and so
/// is a model's error in it.
struct Run {
  std::size_t frequency = 0;
  std::size_t channel = 0;
  bool is_level = false;
  std::size_t first = 0;
  std::vector<std::size_t> positions;  ///< Of each row, or those that a level is the mean of.
  double peak = 0;
  std::size_t parts = 2;  ///< Of each reading: 1 if only the real or the imaginary one is known.
  Complex coil_reading;   ///< A plain coil's whole impedance, in air if that is the reference; else 0.
  double wire_ohm = 0;    ///< Its resistance before any was taken out.

  [[nodiscard]] std::size_t size() const { return is_level ? 1 : positions.size(); }
  [[nodiscard]] bool is_scan() const { return size() > 1; }
  [[nodiscard]] std::size_t numbers() const { return parts * size(); }
  /// The runs of one channel and kind form a pool, which has one law for its errors.
  [[nodiscard]] std::size_t pool() const { return 2 * channel + (is_level ? 1 : 0); }
};

/// A constant that is fitted along with the model.
struct Offset {
  enum class Kind { zero_of_scan, zero_of_trace, resistance, inductance, wobble };

  Kind kind;
  std::size_t channel = 0;
  std::vector<std::size_t> entries;  ///< Of the real vector. Only wobble shares any with another offset.
  std::vector<double> shares;        ///< How much of it is in each.

  void add(std::size_t entry, double share = 1) {
    entries.push_back(entry);
    shares.push_back(share);
  }
  [[nodiscard]] Vector weighted_shares(const Vector& weights) const {
    return weights(entries).cwiseProduct(Vector::Map(shares.data(), std::ssize(shares)));
  }
  [[nodiscard]] bool is_resistance() const { return kind == Kind::resistance; }
};

/// What of one case is fitted, and how a model's readings are brought to the same form.
/// It refers to the signals and the options, which must outlive it.
class Observations {
 public:
  Observations(const Signals& signals, std::size_t case_index, const FitOptions& options,
               std::span<const ForwardModel* const> candidates);

  [[nodiscard]] const Signals& signals() const { return signals_; }
  [[nodiscard]] const FitOptions& options() const { return options_; }
  [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }
  [[nodiscard]] const std::vector<Offset>& offsets() const { return offsets_; }
  [[nodiscard]] const Vector& data() const { return data_; }
  /// 1 for each entry of the data that was read. The others are 0, here and in every prediction.
  [[nodiscard]] const Vector& is_read() const { return is_read_; }
  [[nodiscard]] std::size_t read_count() const { return static_cast<std::size_t>(is_read_.sum()); }
  /// Whether the data are a simulation's, with at most noise added.
  [[nodiscard]] bool is_ideal() const { return info_.is_simulated() && !info_.has_bench_errors(); }
  [[nodiscard]] bool is_whole() const { return is_whole_; }
  [[nodiscard]] std::size_t pool_count() const { return 2 * signals_.channels.size(); }
  /// The real numbers that are left for the unknowns and for telling the noise.
  [[nodiscard]] std::size_t free_count() const { return read_count() - offsets_.size(); }
  /// Whether a run's real entry is a resistance to which the wire adds its own, or its drift.
  [[nodiscard]] bool holds_wire(const Run& run) const;
  /// A measured whole reading surely holds the wire's resistance.
  [[nodiscard]] bool needs_wire_resistance() const {
    return info_.has_bench_errors() && !options_.is_change_from_air;
  }

  /// The place of a run's (frequency, channel).
  [[nodiscard]] std::size_t pair_index(const Run& run) const;

  /// What the data would be if the model's readings were true.
  [[nodiscard]] Vector predicted(const Readings& readings) const;
  /// The gains by (frequency, channel) that best lay the readings over the data.
  [[nodiscard]] std::vector<Complex> best_gains(const Readings& readings) const;

 private:
  void add_run(Run run, const Readings& measured, std::vector<Complex>& values);
  void set_peaks(const Readings& measured);
  void add_offsets(std::size_t unknown_count);
  void add_wobble();
  void add_zeros_of_traces(std::size_t unknown_count);
  void add_inductances(std::size_t unknown_count);
  [[nodiscard]] std::vector<Complex> values_of(const Run& run, const Readings& readings,
                                               bool with_base) const;
  [[nodiscard]] Complex best_gain(const Run& run, const std::vector<Complex>& values) const;

  const Signals& signals_;
  const CaseInfo& info_;
  const FitOptions& options_;
  bool is_whole_ = false;  ///< No reference tells the defect's signal from the sound metal's.
  std::vector<Run> runs_;
  std::vector<Offset> offsets_;
  Vector data_;
  Vector is_read_;
};

}  // namespace foucault::fit
