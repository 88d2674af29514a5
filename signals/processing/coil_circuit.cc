#include <algorithm>
#include <cmath>

#include "foucault/signals/corrections.h"
#include "foucault/signals/known.h"
#include "foucault/signals/processing/match.h"
#include "foucault/signals/processing/scans.h"
#include "foucault/support/error.h"
#include "foucault/support/line_fit.h"

namespace foucault {
namespace {

struct SweepPoint {
  double omega;
  Complex impedance;

  [[nodiscard]] Complex without(double capacitance) const {
    return impedance / (1.0 - Complex(0, omega * capacitance) * impedance);
  }
};

std::vector<SweepPoint> mean_sweep(const Signals& air) {
  if (std::ranges::count_if(air.channels, is_impedance) != 1)
    throw InputError("{}: a coil's circuit is fitted to exactly one impedance channel", air.source);
  const std::size_t channel = std::ranges::find_if(air.channels, is_impedance) - air.channels.begin();
  const Signals mean = mean_of_cases(air);
  std::vector<SweepPoint> sweep;
  for (std::size_t f = 0; f < mean.frequencies_hz.size(); ++f)
    if (const Complex value = whole_reading(mean, mean.index(0, f, 0, channel));
        is_known(value) && value != 0.0)
      sweep.push_back({angular_frequency(mean.frequencies_hz[f]), value});
  if (sweep.empty())
    throw InputError("{}: it holds changes; a coil's circuit needs whole impedances", air.source);
  std::ranges::sort(sweep, {}, &SweepPoint::omega);
  return sweep;
}

/// 1/L_apparent = 1/L - ω²C, a line in ω². The resistance may vary freely, as skin effect makes it do.
LineFit<double> inverse_inductance_line(const std::vector<SweepPoint>& sweep, double capacitance,
                                        bool is_first_guess) {
  LineFit<double> line;
  for (const SweepPoint& point : sweep) {
    const Complex z = point.without(capacitance);
    if (std::abs(z.imag()) < std::abs(z.real())) continue;  // the reactance is lost in the resistance
    // The admittance stays smooth through resonance, where the reactance does not.
    const double inverse_inductance =
        is_first_guess ? -point.omega * (1.0 / z).imag() : point.omega / z.imag();
    line.add(point.omega * point.omega, inverse_inductance, std::pow(std::norm(z.imag()) / std::norm(z), 4));
  }
  return line;
}

}  // namespace

double CoilCircuit::resonance_hz() const { return 1 / (2 * pi * std::sqrt(inductance * capacitance)); }

CoilCircuit fit_coil_circuit(const Signals& air) {
  const std::vector<SweepPoint> sweep = mean_sweep(air);
  CoilCircuit circuit;
  LineFit<double> line;
  for (int pass = 0; pass < 8; ++pass) {
    line = inverse_inductance_line(sweep, circuit.capacitance, pass == 0);
    circuit.capacitance -= line.slope();
  }
  constexpr double clear_in_standard_errors = 5;
  if (line.count() >= 4 && line.at(0) > 0 &&
      circuit.capacitance > clear_in_standard_errors * line.slope_error()) {
    circuit.inductance = 1 / line.at(0);
  } else {
    circuit.capacitance = 0;
    line = inverse_inductance_line(sweep, 0, false);
    circuit.inductance =
        line.count() > 0 ? 1 / line.mean() : sweep.back().impedance.imag() / sweep.back().omega;
  }
  LineFit<double> lowest_octave;
  for (const SweepPoint& point : sweep)
    if (point.omega <= 2 * sweep.front().omega)
      lowest_octave.add(point.omega, point.without(circuit.capacitance).real());
  circuit.resistance = lowest_octave.mean();
  return circuit;
}

}  // namespace foucault
