#pragma once

#include <cstddef>

#include "foucault/signals/signals.h"

namespace foucault {

/// Brings signals of format version 1 up to date. That version kept its facts in the history's sentences, the
/// channels' names and the stored scenario, and this is the one place that reads them there. A user's own
/// signal table states as little, and takes the same way.
class Version1Migration {
 public:
  /// Completes the channels of `header`, of which only the names need be set. `origin` is the whole file's.
  Version1Migration(Signals& header, Origin origin);

  void migrate(CaseInfo& info) const;
  /// Likewise with the case's readings at hand, which settle what the history leaves open.
  void migrate(Signals& signals, std::size_t case_index) const;

 private:
  CaseInfo shared_;  ///< What the history says of all cases.
  bool is_joined_ = false;
  /// Joining pooled the files' histories, so a baseline from before that may be of some cases only.
  bool is_baseline_in_doubt_ = false;
  Reference before_baseline_ = Reference::none;
};

}  // namespace foucault
