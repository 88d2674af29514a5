#pragma once

#include "foucault/fem/nonlinear/system/layout.h"
#include "foucault/support/dense/products.h"

namespace foucault::nonlinear {

/// What is asked of one drive frequency.
struct Task {
  double drive_hz = 0;
  std::vector<int> wanted;  ///< The orders of the harmonics.
  section::Accuracy accuracy;
  bool is_small_signal = false;  ///< The drive is taken to vanish beside the bias.

  /// Readings have a row for each order up to this.
  [[nodiscard]] int highest_order() const { return std::max(std::ranges::max(wanted), 1); }
};

/// Flux linkages and flux densities at one position, by order and port.
struct Readings {
  ComplexRows base;    ///< Without the defects.
  ComplexRows signal;  ///< What they add; the base itself where there are none.
};

/// The peaks of a scan so far, which errors are measured by: one for each harmonic of each coil or sensor.
class Yardstick {
 public:
  Yardstick(const Task& task, const Layout& layout);

  [[nodiscard]] Yardstick including(const Readings& readings) const;
  /// The wanted readings' errors, each over its peak; 0 for the others.
  [[nodiscard]] RealRows shares(const RealRows& errors) const;
  [[nodiscard]] double measure(const RealRows& errors) const { return shares(errors).maxCoeff(); }
  /// The least of the wanted peaks over their base readings.
  [[nodiscard]] double faintness() const;

 private:
  [[nodiscard]] double scale(int order, int part) const;

  const Task* task_;
  std::vector<int> parts_;
  RealRows signals_;
  RealRows bases_;
};

}  // namespace foucault::nonlinear
