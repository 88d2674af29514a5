#pragma once

#include "foucault/fem/sound_facts.h"
#include "foucault/inspection/scenario.h"
#include "foucault/signals/signals.h"

namespace foucault {

/// Says what is known of a scenario's cases without solving their defects.
class CaseDescriber {
 public:
  /// Only training needs the lift-off slopes.
  CaseDescriber(Signals header, bool is_for_training)
      : header_(std::move(header)), adds_slopes_(is_for_training && !header_.is_over_time()) {}

  CaseInfo describe(Case drawn);

 private:
  Signals header_;
  bool adds_slopes_;
  LiftOffSlopes slopes_;
};

}  // namespace foucault
