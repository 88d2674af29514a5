#include "foucault/inverse/roles.h"

#include "foucault/inverse/answer.h"
#include "foucault/support/error.h"

namespace foucault::inverse {

Signals cases_with_role(Signals signals, bool is_test) {
  std::vector<std::size_t> chosen;
  for (std::size_t i = 0; i < signals.cases.size(); ++i)
    if (signals.cases[i].is_test == is_test) chosen.push_back(i);
  return chosen.size() == signals.cases.size() ? std::move(signals) : select_cases(signals, chosen);
}

Signals training_cases(Signals signals) {
  signals = cases_with_role(std::move(signals), false);
  if (signals.cases.empty()) throw InputError("{}: there is no case to train on", signals.source);
  return signals;
}

std::ptrdiff_t move_sound_cases_last(Signals& signals) {
  std::vector<std::size_t> order;
  std::vector<std::size_t> sound;
  for (std::size_t i = 0; i < signals.cases.size(); ++i)
    (signals.cases[i].label == sound_label ? sound : order).push_back(i);
  if (order.empty() || sound.empty()) return std::ssize(signals.cases);
  const std::ptrdiff_t defects = std::ssize(order);
  order.insert(order.end(), sound.begin(), sound.end());
  signals = select_cases(signals, order);
  return defects;
}

}  // namespace foucault::inverse
