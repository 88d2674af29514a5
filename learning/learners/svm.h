#pragma once

#include "foucault/learning/core/kernel.h"
#include "foucault/learning/core/learner.h"

namespace foucault::learning {

/// Support vector machines with a Gaussian kernel, trained by libsvm: one for each pair of classes, or one
/// for each number. A class scores its worst margin against any other.
class Svm : public Learner {
 public:
  struct Options {
    double cost = 100;
    double gamma = 0.5;  ///< Over the inputs' total variance.
    double tube = 0.01;  ///< The error of a number that costs nothing.
  };

  Svm() = default;
  explicit Svm(Options options) : options_(options) {}

  static LearnerEntry entry();

  [[nodiscard]] std::string kind() const override { return "svm"; }

 private:
  void fit(const Matrix& inputs, const Targets& targets) override;
  [[nodiscard]] Matrix apply(const MatrixView& inputs) const override;
  void exchange_state(const Archive& archive) override;
  void fit_classes(const Matrix& inputs, const Targets& targets);
  void solve_classes(const Matrix& inputs, const Targets& targets);
  void fit_numbers(const Matrix& inputs, const Matrix& numbers);
  [[nodiscard]] Matrix class_scores(const Matrix& kernel_rows) const;

  Options options_;
  Kernel kernel_;
  Matrix support_vectors_;  ///< Of classes, one class after the other.
  Matrix coefficients_;  ///< One support vector a row. One column for each number, or for each other class.
  Row thresholds_;       ///< One for each machine.
  std::vector<double> classes_;        ///< Those seen in training, in the order in which they are paired.
  std::vector<double> vector_counts_;  ///< For each of them.
  int class_count_ = 0;
};

}  // namespace foucault::learning
