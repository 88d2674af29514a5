#pragma once

#include "foucault/jobs/request.h"

namespace foucault::jobs {

/// The scenario whose [study] applies: that of --study or, unless --no-study, that which made the signals.
inline std::optional<Scenario> study_of(const Request& request, const Signals& signals) {
  if (const auto study = request.text("study")) {
    Request quiet = request;  // doubts of its set-up are beside the point
    quiet.progress = {};
    return quiet.scenario(*study);
  }
  if (signals.scenario.empty() || !is_simulated(signals) || request.has("no-study")) return std::nullopt;
  return parse_scenario(signals.scenario, signals.source + " (its scenario)");
}

}  // namespace foucault::jobs
