#pragma once

#include <optional>

#include "foucault/support/numbers.h"

namespace foucault {

/// What a solver takes for a frequency: its fields vary in time as exp(s t).
///
/// A pulse is a weighted sum of the answers at several complex s, in which all but a trace may cancel. Their
/// errors must cancel too, so they share one discretisation: it may depend on every member here but `s`.
struct Frequency {
  /// How a shared discretisation is chosen. The solver then judges no error, and its caller does.
  struct Shared {
    int level = 0;  ///< 1 usually meets the solver's tolerance; 0 is coarser, and each next one finer.
    /// The relative error allowed where it does vary with s, as that of an iteration or a low-rank basis.
    double noise = 0;
    bool operator==(const Shared&) const = default;
  };

  Complex s;          ///< jω for a sinusoid. Else its argument is from 0 to `widest_angle`.
  double lowest_hz;   ///< The mesh serves the fields of this frequency, which reach furthest,
  double highest_hz;  ///< and all up to this one, whose skin is thinnest.
  std::optional<Shared> shared;

  static constexpr double widest_angle = 120 * degree;

  /// A sinusoid, on a mesh of its own.
  Frequency(double hz = 0) : s(0, angular_frequency(hz)), lowest_hz(hz), highest_hz(hz) {}
  bool operator==(const Frequency&) const = default;
};

}  // namespace foucault
