#pragma once

#include <optional>
#include <string>
#include <vector>

#include "foucault/detection/trials.h"
#include "foucault/support/error.h"
#include "foucault/support/numbers.h"

// The probability of detection against size, after MIL-HDBK-1823A.
namespace foucault::detection {

enum class Scale { linear, log };

inline double on_scale(double value, Scale scale) { return scale == Scale::log ? std::log(value) : value; }
inline double from_scale(double value, Scale scale) { return scale == Scale::log ? std::exp(value) : value; }

struct PodOptions {
  Scale size_scale = Scale::log;
  // For responses. One at the floor or the ceiling is censored: it says only that it was no higher, or lower.
  Scale response_scale = Scale::linear;
  std::optional<double> threshold;
  std::optional<double> floor;
  std::optional<double> ceiling;
};

/// The trials are sound as a table, but bound no size.
class NoBound : public InputError {
 public:
  using InputError::InputError;
};

/// A test of one of the fit's assumptions.
struct Check {
  std::string assumption;
  double p_value = 1;  ///< How often data that keep it would look as bad.

  /// Several checks are made, so each may cry wolf only once in a hundred.
  [[nodiscard]] bool holds() const { return p_value >= 0.01; }
};

/// response = intercept + slope × size + scatter × a normal deviate, each on its scale.
struct ResponseLine {
  double intercept = 0;
  double slope = 0;
  double scatter = 0;
};

struct PodCurve {
  /// The size at which a share of flaws is found, and its upper confidence bound; NaN where it has none.
  struct Point {
    double pod = 0;
    double size = 0;
    double bound = 0;
  };

  double a50 = 0;
  double a90 = 0;
  double a90_95 = 0;
  std::optional<double>
      a90_95_wald;  ///< For responses: the handbook's, which holds only for very many flaws.
  std::optional<ResponseLine> line;
  std::vector<Point> points;
  std::vector<Check> checks;
  std::optional<double> false_calls;  ///< The share of the unflawed sites that were called.
  std::vector<std::string> doubts;
};

/// Throws NoBound where the trials give no a90/95.
PodCurve fit_pod(const Trials& trials, const PodOptions& options = {});

}  // namespace foucault::detection
