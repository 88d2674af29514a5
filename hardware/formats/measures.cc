#include "foucault/hardware/formats/measures.h"

#include <cmath>
#include <vector>

namespace foucault {
namespace {

/// Of a series circuit its reactance, and of a parallel one its susceptance.
double reactive_part(Measure measure, double value, double omega) {
  switch (measure) {
    case Measure::inductance:
    case Measure::parallel_capacitance:
      return omega * value;
    case Measure::capacitance:
    case Measure::parallel_inductance:
      return -1 / (omega * value);
    case Measure::parallel_reactance:
      return -1 / value;
    default:
      return value;
  }
}

/// Likewise its resistance or its conductance.
double lossy_part(Measure measure, double value, double reactive) {
  switch (measure) {
    case Measure::quality:
      return std::abs(reactive / value);
    case Measure::dissipation:
      return std::abs(reactive * value);
    case Measure::parallel_resistance:
      return 1 / value;
    default:
      return value;
  }
}

}  // namespace

std::span<const MeasurePair> measure_pairs() {
  static const auto pairs = [] {
    using enum Measure;
    std::vector<MeasurePair> all{
        {real, imaginary}, {real, inductance}, {magnitude, phase}, {real, capacitance}};
    for (const Measure loss : {quality, dissipation})
      for (const Measure store : {inductance, imaginary, capacitance}) all.push_back({loss, store});
    for (const Measure loss : {parallel_resistance, conductance, quality, dissipation})
      for (const Measure store : {parallel_inductance, parallel_reactance, susceptance, parallel_capacitance})
        all.push_back({loss, store});
    return all;
  }();
  return pairs;
}

bool is_of_parallel_circuit(Measure measure) {
  return measure >= Measure::parallel_resistance && measure <= Measure::susceptance;
}

Complex phasor_from(MeasurePair pair, double first, double second, double omega) {
  if (pair[1] == Measure::phase) return first < 0 ? Complex(not_a_number) : std::polar(first, second);
  const double reactive = reactive_part(pair[1], second, omega);
  const Complex sum(lossy_part(pair[0], first, reactive), reactive);
  return is_of_parallel_circuit(pair[1]) ? 1.0 / sum : sum;
}

double measure_of(Measure measure, Complex phasor, double omega) {
  const Complex inverse = 1.0 / phasor;
  switch (measure) {
    case Measure::phasor:
    case Measure::real:
      return phasor.real();
    case Measure::imaginary:
      return phasor.imag();
    case Measure::magnitude:
      return std::abs(phasor);
    case Measure::phase:
      return std::arg(phasor);
    case Measure::inductance:
      return phasor.imag() / omega;
    case Measure::capacitance:
      return -1 / (omega * phasor.imag());
    case Measure::quality:
      return std::abs(phasor.imag() / phasor.real());
    case Measure::dissipation:
      return std::abs(phasor.real() / phasor.imag());
    case Measure::parallel_resistance:
      return 1 / inverse.real();
    case Measure::parallel_reactance:
      return -1 / inverse.imag();
    case Measure::parallel_inductance:
      return -1 / (omega * inverse.imag());
    case Measure::parallel_capacitance:
      return inverse.imag() / omega;
    case Measure::conductance:
      return inverse.real();
    case Measure::susceptance:
      return inverse.imag();
    case Measure::admittance:
      return std::abs(inverse);
  }
  return not_a_number;
}

}  // namespace foucault
