#pragma once

#include <array>
#include <span>

#include "foucault/support/numbers.h"

namespace foucault {

/// The numbers that instruments give of one phasor: an impedance, a voltage or a flux density.
enum class Measure {
  phasor,  ///< All of it, in a complex cell.
  real,
  imaginary,
  magnitude,
  phase,
  inductance,
  capacitance,
  quality,
  dissipation,
  parallel_resistance,
  parallel_reactance,
  parallel_inductance,
  parallel_capacitance,
  conductance,
  susceptance,
  admittance,  ///< Its magnitude.
};

using MeasurePair = std::array<Measure, 2>;

/// The pairs that fix a phasor, from the most direct on.
std::span<const MeasurePair> measure_pairs();

/// From two values in SI units. It is NaN if they can be of no phasor.
Complex phasor_from(MeasurePair pair, double first, double second, double omega);

/// The reverse. Q and D have no sign.
double measure_of(Measure measure, Complex phasor, double omega);

bool is_of_parallel_circuit(Measure measure);

}  // namespace foucault
