#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "foucault/support/numbers.h"

namespace foucault {

/// What is known of one scanned specimen.
struct CaseInfo {
  std::string name;
  std::string label;     ///< Its class; may be empty.
  std::string group;     ///< Cases of one specimen share it and stay on one side of a split; may be empty.
  bool is_test = false;  ///< Kept out of training and tuning.
  std::map<std::string, double> numbers;  ///< Such as "depth_mm" or "probe.lift_off_mm".
  bool operator==(const CaseInfo&) const = default;
};

/// Readings over (case, frequency, position, channel), simulated or measured.
struct Signals {
  enum class Origin { unknown, simulated, measured };

  std::vector<CaseInfo> cases;
  std::vector<double> frequencies_hz;
  std::vector<double> x_mm;
  std::vector<double> z_mm;  ///< Empty for a line; for a raster, one per x.
  std::vector<std::string> channels;
  std::vector<Complex> base;   ///< The reading over the sound specimen; NaN where it is not known.
  std::vector<Complex> delta;  ///< What the defect adds; NaN where nothing was read.

  Origin origin = Origin::unknown;
  std::string scenario;                 ///< The resolved scenario as TOML, if there was one.
  std::map<std::string, double> probe;  ///< The probe's fixed numbers by scenario key, if recorded.
  std::vector<std::string> history;     ///< Each import and correction, in order.
  std::string source;                   ///< The file that messages should name; not stored.

  [[nodiscard]] std::size_t values_per_case() const {
    return frequencies_hz.size() * x_mm.size() * channels.size();
  }
  [[nodiscard]] std::size_t index(std::size_t case_index, std::size_t frequency, std::size_t position,
                                  std::size_t channel) const {
    return ((case_index * frequencies_hz.size() + frequency) * x_mm.size() + position) * channels.size() +
           channel;
  }
};

/// The given cases alone, in that order.
Signals select_cases(const Signals& signals, const std::vector<std::size_t>& chosen);

}  // namespace foucault
