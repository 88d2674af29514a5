#pragma once

#include <vector>

#include "foucault/inverse/fit/forward_model.h"
#include "foucault/signals/signals.h"

namespace foucault {

/// Those of the set-up's channels and of the signals' derived ones that a fit can use. A user's own channel
/// that is named as a difference, such as "lead-trail.Z", counts as one.
std::vector<ChannelInfo> channels_to_fit(const Setup& setup, const Signals& signals);

/// What was done to a case's readings, so that the same can be done to the solver's: channels derived, and
/// the air or a baseline subtracted.
class SignalForm {
 public:
  /// The signals' channels must all be among `channels_to_fit`.
  SignalForm(const Setup& setup, const Signals& signals, std::size_t case_index);

  /// The positions, the frequencies and the set-up's own channels that are to be solved, with one empty case.
  [[nodiscard]] const Signals& solved() const { return solved_; }
  /// Those of its channels that the signals are made from.
  [[nodiscard]] std::vector<std::size_t> channels_read() const;
  [[nodiscard]] bool is_change_from_air() const { return like_.cases[0].reference == Reference::air; }

  /// `plain` is over `solved()`. It needs its `air` if the case is a change from that.
  [[nodiscard]] fit::Readings applied_to(fit::Readings plain) const;

  bool operator==(const SignalForm& other) const { return like_.cases == other.like_.cases; }

 private:
  Signals like_;  ///< One case with no readings, and only the facts that matter here.
  Signals solved_;
};

}  // namespace foucault
