#include "foucault/learning/core/learner.h"

#include "foucault/support/error.h"

namespace foucault::learning {

Matrix Targets::as_matrix() const {
  if (!are_classes()) return numbers;
  Matrix indicators = Matrix::Zero(rows(), class_count);
  for (Index i = 0; i < rows(); ++i) indicators(i, classes[i]) = 1;
  return indicators;
}

Targets Targets::select(const Indices& chosen) const {
  Targets part{.class_count = class_count, .numbers = select_rows(numbers, chosen)};
  for (const Index row : chosen) {
    if (are_classes()) part.classes.push_back(classes[row]);
    if (!groups.empty()) part.groups.push_back(groups[row]);
  }
  return part;
}

void Learner::train(const Matrix& inputs, const Targets& targets) {
  if (inputs.size() == 0) throw InputError("{}: there is nothing to train on", kind());
  if (targets.columns() > 0 && targets.rows() != inputs.rows())
    throw InputError("{}: {} examples come with {} targets", kind(), inputs.rows(), targets.rows());
  if (!std::isfinite(inputs.sum() + targets.numbers.sum()))
    throw InputError("{}: an example holds a number that is not finite", kind());
  input_count_ = inputs.cols();
  fit(inputs, targets);
}

void Learner::update(const Matrix& /*inputs*/, const Targets& /*targets*/) {
  throw InputError("{} cannot be updated; only an extreme learning machine can", kind());
}

Matrix Learner::predict(const MatrixView& inputs) const {
  if (input_count_ < 0) throw Error("{} has not been trained", kind());
  if (inputs.cols() != input_count_)
    throw InputError("{} was trained on {} inputs and is given {}", kind(), input_count_, inputs.cols());
  return apply(inputs);
}

void Learner::exchange(const Archive& archive) {
  archive("inputs", input_count_);
  exchange_state(archive);
}

}  // namespace foucault::learning
