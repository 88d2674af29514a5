#pragma once

#include <cstdint>

#include "foucault/detection/model/scan_reader.h"
#include "foucault/detection/pod.h"
#include "foucault/inverse/bench/disturber.h"

namespace foucault::detection {

/// One series' responses to many scans of each flaw, and of sound specimens.
struct Responses {
  std::vector<std::vector<double>> of_flaws;
  std::vector<double> sound;  ///< Rising.

  /// The response that this share of the sound scans exceed.
  [[nodiscard]] double threshold(double false_calls) const;
};

/// Scans simulated flaws, and the same specimens without them, again and again.
class Campaign {
 public:
  /// `clean` must outlive it. Each of its cases is a flaw.
  Campaign(const Signals& clean, double false_calls, std::uint64_t seed);

  /// For each channel of each frequency in turn. The random draws are the same in every call.
  [[nodiscard]] std::vector<Responses> run(const MeasurementEffects& effects) const;
  [[nodiscard]] const ScanReader& reader(std::size_t series) const { return readers_[series]; }

 private:
  const Signals& clean_;
  inverse::Disturber disturber_;
  std::vector<ScanReader> readers_;
  std::size_t scans_per_flaw_;
  std::size_t sound_scans_;
  std::uint64_t seed_;
};

/// `flaws` with the share of each one's scans that lie above the threshold.
Trials shares_called(Trials flaws, const Responses& responses, double threshold);

/// Those of the trials that a curve is fitted to, with weights that say how well each one knows its share.
/// Throws NoBound if they give no curve.
Trials trials_to_fit(const Trials& shares, Scale scale);

}  // namespace foucault::detection
