#pragma once

#include <mutex>
#include <optional>
#include <tuple>

#include "foucault/learning/method.h"
#include "foucault/learning/splits.h"

namespace foucault::learning {

/// Cross-validates on fixed folds, and trains no learner twice. In nested cross-validation the inner folds
/// are the other outer ones, so the learner that lacks folds a and b serves the searches of both.
class FoldFits {
 public:
  /// The inputs and targets must outlive it.
  FoldFits(const Matrix& inputs, const Targets& targets, std::vector<Split> folds)
      : inputs_(inputs), targets_(targets), folds_(std::move(folds)) {}

  [[nodiscard]] const Targets& targets() const { return targets_; }
  [[nodiscard]] const std::vector<Split>& folds() const { return folds_; }

  /// The outputs on a fold's held-out rows, of a learner that saw neither these nor those of `hidden`.
  /// Several threads may ask at once.
  Matrix outputs(const Method& method, const Settings& settings, std::size_t fold,
                 std::optional<std::size_t> hidden);

 private:
  using Key = std::tuple<std::string, Settings, std::size_t, std::size_t>;

  const Matrix& inputs_;
  const Targets& targets_;
  std::vector<Split> folds_;
  std::mutex mutex_;
  std::map<Key, Matrix> known_;
};

}  // namespace foucault::learning
