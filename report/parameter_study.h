#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "foucault/inspection/scenario.h"
#include "foucault/report/page.h"
#include "foucault/signals/signals.h"

namespace foucault::report {

/// How the defects' signals change over a scenario's grids and frequencies, and which setting shows them
/// best.
struct ParameterStudy {
  struct Sweep {
    std::string key;
    std::string name;         ///< As short as tells it from the others.
    bool is_setting = false;  ///< The inspector chooses it, as a coil's radius. Else it is the specimen's.
  };

  /// One case in one channel at one frequency.
  struct Point {
    std::size_t case_index = 0;
    std::size_t channel = 0;
    std::string flaw;            ///< What tells its case from others with the same values.
    std::vector<double> values;  ///< Of each sweep; NaN where its case has none. The last is the frequency.
    double amplitude = 0;        ///< Peak to peak.
    double phase_deg = 0;        ///< Clockwise from lift-off, or from the left if that has no direction.
    double across = 0;  ///< The amplitude at right angles to lift-off; all of it if that has no direction.
    double noise = 0;

    [[nodiscard]] double signal_to_noise() const { return across / noise; }
  };

  std::vector<Sweep> sweeps;
  std::vector<Point> points;
  /// For each setting and channel, the point that stands least above the noise. The best setting comes first.
  std::vector<Point> ranking;
  bool is_noise_stated = false;

  /// Such as "r = 4, 2 kHz", for those sweeps that are `chosen`.
  [[nodiscard]] std::string values_text(const Point& point, const std::vector<bool>& chosen) const;
};

/// Whether its cases are grids and lists alone, with a grid among them.
bool is_parameter_study(const Scenario& scenario);

/// None unless the signals are simulated defects, on a grid of numbers or at three frequencies or more.
std::optional<ParameterStudy> parameter_study(const Signals& signals);

/// Adds the best setting, and amplitude, phase and signal over noise against each sweep.
void add_parameter_study(Page& page, const ParameterStudy& study, const Signals& signals);

/// The cases nearest to the best setting, few enough to tell apart, and named by their values.
Signals named_cases(const ParameterStudy& study, const Signals& signals);

}  // namespace foucault::report
