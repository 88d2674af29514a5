#pragma once

#include "foucault/learning/core/learner.h"
#include "foucault/support/random.h"

namespace foucault::testing {

struct Examples {
  learning::Matrix inputs;
  learning::Targets targets;
};

inline learning::Matrix normal_matrix(learning::Index rows, learning::Index columns, std::uint64_t seed) {
  Random random(seed);
  learning::Matrix matrix(rows, columns);
  for (learning::Index i = 0; i < matrix.size(); ++i) matrix.data()[i] = random.normal();
  return matrix;
}

/// Four tight clusters in the plane, those across the diagonal sharing a class.
inline Examples xor_clusters(learning::Index rows, std::uint64_t seed) {
  Examples examples{0.1 * normal_matrix(rows, 2, seed), {.class_count = 2}};
  for (learning::Index i = 0; i < rows; ++i) {
    examples.inputs(i, 0) += i % 2 == 0 ? 1 : -1;
    examples.inputs(i, 1) += i / 2 % 2 == 0 ? 1 : -1;
    examples.targets.classes.push_back(static_cast<int>((i + i / 2) % 2));
  }
  return examples;
}

/// Five classes round the axes of twenty dimensions, first met out of order.
inline Examples blobs(learning::Index rows, std::uint64_t seed) {
  Examples examples{0.15 * normal_matrix(rows, 20, seed), {.class_count = 5}};
  for (learning::Index i = 0; i < rows; ++i) {
    examples.targets.classes.push_back(static_cast<int>((3 * i + 2) % 5));
    examples.inputs(i, examples.targets.classes.back()) += 2;
  }
  return examples;
}

/// Two smooth functions of two inputs.
inline Examples waves(learning::Index rows, std::uint64_t seed) {
  Examples examples{normal_matrix(rows, 2, seed).array().sin(), {.numbers = learning::Matrix(rows, 2)}};
  for (learning::Index i = 0; i < rows; ++i) {
    const double a = examples.inputs(i, 0);
    const double b = examples.inputs(i, 1);
    examples.targets.numbers.row(i) << std::sin(2 * a) * b, 100 + a * a - b;
  }
  return examples;
}

inline double accuracy(const learning::Matrix& scores, const std::vector<int>& classes) {
  double right = 0;
  for (learning::Index i = 0; i < scores.rows(); ++i)
    right += learning::largest_in_row(scores, i) == classes[i];
  return right / static_cast<double>(scores.rows());
}

inline double largest_difference(const learning::Matrix& a, const learning::Matrix& b) {
  return (a - b).cwiseAbs().maxCoeff();
}

}  // namespace foucault::testing
