#pragma once

#include "foucault/fem/drives/mode_fit.h"
#include "foucault/inspection/problem/inspection.h"

namespace foucault::drives {

/// A few complex frequencies, and the weights that turn a flux's answers to them into its course in time.
/// They lie on a hyperbola, as for an inverse Laplace transform, and the weights are fitted to the waveform.
struct TimeTransform {
  /// What it serves.
  struct Request {
    Pulse pulse;
    double accuracy = 0;       ///< Of each reading, over the range of the flux's answers.
    bool needs_values = true;  ///< Without them, the slopes alone are right.
    double settling_time = 0;  ///< Of the slowest eddy currents, roughly.
    bool operator==(const Request&) const = default;
  };

  explicit TimeTransform(Request wanted);

  /// The frequencies to solve at.
  [[nodiscard]] std::vector<Frequency> frequencies(Frequency::Shared shared) const;
  [[nodiscard]] Eigen::Index times() const { return std::ssize(request.pulse.times_s); }

  Request request;
  std::vector<Complex> nodes;  ///< By rising size. If `has_static`, the first stands for s = 0.
  bool has_static = false;
  /// As ModeFit's, with a row for each of the pulse's times, then one for a little after each.
  RealRows values;
  RealRows slopes;         ///< The same for the derivative in time.
  Eigen::ArrayXd elapsed;  ///< Since the waveform's last corner, for each of those rows.
  double largest = 0;      ///< Of the waveform.

 private:
  double shortest_ = infinity;
  double longest_ = 0;
};

/// Rounded up to a power of 4, so that similar specimens share a transform.
double settling_time(const Inspection& inspection);

}  // namespace foucault::drives
