#pragma once

#include <memory>
#include <string>
#include <vector>

#include "foucault/learning/core/archive.h"
#include "foucault/learning/core/matrix.h"

namespace foucault::learning {

/// What is to be learnt, one entry for each row of the inputs: a class, or else numbers.
struct Targets {
  std::vector<int> classes;  ///< From 0 to below `class_count`.
  int class_count = 0;
  Matrix numbers;
  std::vector<int> groups;  ///< Rows of one group never straddle a split. Empty: each row stands alone.

  [[nodiscard]] bool are_classes() const { return class_count > 0; }
  [[nodiscard]] Index rows() const { return are_classes() ? std::ssize(classes) : numbers.rows(); }
  [[nodiscard]] Index columns() const { return are_classes() ? class_count : numbers.cols(); }
  /// The numbers, or for each row a 1 in the column of its class.
  [[nodiscard]] Matrix as_matrix() const;
  [[nodiscard]] Targets select(const Indices& chosen) const;
};

struct LearnerEntry;
struct MethodPart;
struct Task;

/// The score of a class that training never saw.
inline constexpr double unseen_class_score = -1e30;

/// Anything that is fitted to examples: a classifier, a regression, or a transform of the inputs, which
/// ignores the targets. Each kind has a static `entry()` for the list in catalogue.cc.
class Learner {
 public:
  virtual ~Learner() = default;

  /// Its name in a saved model.
  [[nodiscard]] virtual std::string kind() const = 0;
  /// Of a transform: its kind and all options that a search may vary. Two with the same recipe do the same.
  [[nodiscard]] virtual std::string recipe() const { return ""; }

  void train(const Matrix& inputs, const Targets& targets = {});
  /// Learns from more examples, as if they had been there from the start. Only an ELM can.
  virtual void update(const Matrix& inputs, const Targets& targets);
  /// For each row the numbers, a score for each class (the highest wins), or the transformed row.
  [[nodiscard]] Matrix predict(const MatrixView& inputs) const;

  [[nodiscard]] Index input_count() const { return input_count_; }
  /// Saves or loads what prediction needs.
  void exchange(const Archive& archive);

 private:
  virtual void fit(const Matrix& inputs, const Targets& targets) = 0;
  [[nodiscard]] virtual Matrix apply(const MatrixView& inputs) const = 0;
  virtual void exchange_state(const Archive& archive) = 0;

  Index input_count_ = -1;
};

}  // namespace foucault::learning
