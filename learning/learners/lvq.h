#pragma once

#include <cstdint>

#include "foucault/learning/core/learner.h"

namespace foucault::learning {

/// A competitive layer trained by learning vector quantisation. By Kohonen's rule the prototype nearest an
/// example moves towards it if their classes agree, and away if not. A class scores minus the distance to its
/// nearest prototype.
class Lvq : public Learner {
 public:
  struct Options {
    Index prototypes = 1;  ///< For each class, at most.
    double rate = 0.05;    ///< Falls linearly to zero.
    int epochs = 20;
    std::uint64_t seed = 0;
  };

  Lvq() = default;
  explicit Lvq(Options options) : options_(options) {}

  static LearnerEntry entry();

  [[nodiscard]] std::string kind() const override { return "lvq"; }
  [[nodiscard]] const Matrix& prototypes() const { return prototypes_; }
  [[nodiscard]] int class_of(Index prototype) const { return static_cast<int>(classes_[prototype]); }

 private:
  void fit(const Matrix& inputs, const Targets& targets) override;
  [[nodiscard]] Matrix apply(const MatrixView& inputs) const override;
  void exchange_state(const Archive& archive) override;
  void place_prototypes(const Matrix& inputs, const Targets& targets);

  Options options_;
  Matrix prototypes_;
  std::vector<double> classes_;
  int class_count_ = 0;
};

}  // namespace foucault::learning
