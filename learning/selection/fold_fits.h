#pragma once

#include <optional>

#include "foucault/learning/core/memo.h"
#include "foucault/learning/core/method.h"
#include "foucault/learning/selection/splits.h"

namespace foucault::learning {

/// Cross-validates on fixed folds, and repeats no work. Settings that begin with the same transforms share
/// them. In nested cross-validation the inner folds are the other outer ones, so the learner that lacks folds
/// a and b serves the searches of both.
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
  using Transforms = std::vector<std::unique_ptr<Learner>>;

  /// All rows after the first `count` transforms, which are fitted to the training rows. `name` stands for
  /// these.
  Memo::Value transformed(const Transforms& transforms, std::size_t count, const Indices& training,
                          const std::string& name);

  const Matrix& inputs_;
  const Targets& targets_;
  std::vector<Split> folds_;
  Memo outputs_;
  Memo transformed_;
};

}  // namespace foucault::learning
