#pragma once

#include <cstddef>
#include <span>

#include "foucault/support/numbers.h"

namespace foucault::section {

/// The potential A of the sound specimen at one frequency, for a unit source in the place of each channel.
/// It is the same at every probe position, which is all that the solver knows of the probe's field.
class IncidentField {
 public:
  virtual ~IncidentField() = default;

  /// A at one depth and several distances along x from the probe.
  virtual void evaluate(std::size_t channel, double depth, std::span<const double> distances,
                        std::span<Complex> values) = 0;

  /// What a channel reads over the sound specimen with all coils driven: a flux linkage or a mean B.
  [[nodiscard]] virtual Complex reading(std::size_t channel) const = 0;
};

}  // namespace foucault::section
