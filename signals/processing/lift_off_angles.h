#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "foucault/signals/signals.h"

namespace foucault {

/// The angles that lay lift-off flat, from readings over sound metal at growing gaps. Those may be of several
/// probes and specimens, told apart by their cases' numbers, and each has angles of its own.
class LiftOffAngles {
 public:
  /// `lift_off` must outlive this.
  explicit LiftOffAngles(const Signals& lift_off);

  /// In radians, by (frequency, channel). Cases of one probe get the same vector. It is an InputError if the
  /// lift-off readings lack this case's probe, or if the case does not say which of them it is.
  const std::vector<double>& of_case(const Signals& signals, std::size_t case_index);

 private:
  using Cases = std::vector<std::size_t>;

  void split_by(const std::string& key);
  [[nodiscard]] double number_of(const Cases& setup, const std::string& key) const;
  [[nodiscard]] std::vector<std::size_t> setups_for(const Signals& signals, std::size_t case_index) const;
  [[nodiscard]] Complex direction(const std::vector<std::size_t>& setups, std::size_t frequency,
                                  std::size_t channel) const;
  [[nodiscard]] std::vector<double> angles_over(const std::vector<std::size_t>& setups) const;

  const Signals& lift_off_;
  std::vector<Cases> setups_;      ///< The cases that differ in nothing but the gap.
  std::vector<std::string> keys_;  ///< The numbers that tell those apart.
  std::map<std::vector<std::size_t>, std::vector<double>> angles_;
};

}  // namespace foucault
