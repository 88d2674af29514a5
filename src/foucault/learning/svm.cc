#include "foucault/learning/svm.h"

#include <libsvm/svm.h>

#include <map>

namespace foucault::learning {
namespace {

/// The examples as libsvm wants them. Of a small set with many inputs it gets the kernel matrix, which the
/// BLAS computes many times faster than libsvm's sparse products.
class SvmProblem {
 public:
  SvmProblem(const Matrix& inputs, const Kernel& kernel)
      : gamma_(kernel.gamma), is_precomputed_(inputs.cols() > 16 && inputs.rows() <= 2000) {
    const Matrix gram = is_precomputed_ ? kernel.between(inputs, inputs) : Matrix();
    const Matrix& values = is_precomputed_ ? gram : inputs;
    nodes_.reserve(values.rows() * (values.cols() + 2));
    for (Index i = 0; i < values.rows(); ++i) {
      rows_.push_back(nodes_.data() + nodes_.size());
      if (is_precomputed_) nodes_.push_back({0, static_cast<double>(i + 1)});
      for (int j = 0; j < values.cols(); ++j) nodes_.push_back({j + 1, values(i, j)});
      nodes_.push_back({-1, 0});
    }
  }

  std::shared_ptr<const svm_model> solve(int type, std::vector<double> wanted, const Svm::Options& options) {
    [[maybe_unused]] static const bool is_silent = (svm_set_print_string_function([](const char*) {}), true);
    const svm_problem problem{static_cast<int>(rows_.size()), wanted.data(), rows_.data()};
    const svm_parameter parameters{.svm_type = type,
                                   .kernel_type = is_precomputed_ ? PRECOMPUTED : RBF,
                                   .gamma = gamma_,
                                   .cache_size = 100,
                                   .eps = 1e-3,
                                   .C = options.cost,
                                   .p = options.tube,
                                   .shrinking = 1};
    return {svm_train(&problem, &parameters), [](svm_model* model) { svm_free_and_destroy_model(&model); }};
  }

 private:
  double gamma_;
  bool is_precomputed_;
  std::vector<svm_node> nodes_;
  std::vector<svm_node*> rows_;
};

/// The coefficients of the training rows that support any machine.
struct Machines {
  Row thresholds;
  std::map<Index, Row> coefficients;

  void set(const svm_model& model, int vector, int list, Index machine) {
    coefficients.try_emplace(model.sv_indices[vector] - 1, Row::Zero(thresholds.size()))
        .first->second[machine] = model.sv_coef[list][vector];
  }
};

// libsvm keeps the vectors class by class. For the pair (a, b), a's coefficients are in list b − 1 and b's in
// list a.
Machines pairwise_machines(const svm_model& model) {
  const int count = model.nr_class;
  Machines machines{Eigen::Map<const Row>(model.rho, count * (count - 1) / 2)};
  std::vector<int> first{0};
  for (int c = 0; c < count; ++c) first.push_back(first.back() + model.nSV[c]);
  for (int a = 0, machine = 0; a < count; ++a)
    for (int b = a + 1; b < count; ++b, ++machine) {
      for (int vector = first[a]; vector < first[a + 1]; ++vector)
        machines.set(model, vector, b - 1, machine);
      for (int vector = first[b]; vector < first[b + 1]; ++vector) machines.set(model, vector, a, machine);
    }
  return machines;
}

Machines regression_machines(SvmProblem& problem, const Matrix& numbers, const Svm::Options& options) {
  Machines machines{Row(numbers.cols())};
  for (Index column = 0; column < numbers.cols(); ++column) {
    const Row wanted = numbers.col(column).transpose();
    const auto model = problem.solve(EPSILON_SVR, {wanted.begin(), wanted.end()}, options);
    machines.thresholds[column] = model->rho[0];
    for (int vector = 0; vector < model->l; ++vector) machines.set(*model, vector, 0, column);
  }
  return machines;
}

}  // namespace

void Svm::fit(const Matrix& inputs, const Targets& targets) {
  kernel_ = Kernel{.gamma = options_.gamma}.fitted_to(inputs);
  class_count_ = targets.class_count;
  SvmProblem problem(inputs, kernel_);
  Machines machines;
  if (targets.are_classes()) {
    const auto model = problem.solve(C_SVC, {targets.classes.begin(), targets.classes.end()}, options_);
    classes_.assign(model->label, model->label + model->nr_class);
    machines = pairwise_machines(*model);
  } else {
    machines = regression_machines(problem, targets.numbers, options_);
  }
  thresholds_ = machines.thresholds;
  coefficients_.resize(std::ssize(machines.coefficients), thresholds_.size());
  Indices rows;
  for (const auto& [row, coefficients] : machines.coefficients) {
    coefficients_.row(std::ssize(rows)) = coefficients;
    rows.push_back(row);
  }
  support_vectors_ = select_rows(inputs, rows);
}

Matrix Svm::class_scores(const Matrix& margins) const {
  Matrix scores = Matrix::Constant(margins.rows(), class_count_, unseen_class_score);
  for (const double c : classes_) scores.col(static_cast<Index>(c)).setConstant(1e3);
  for (Index a = 0, machine = 0; a < std::ssize(classes_); ++a)
    for (Index b = a + 1; b < std::ssize(classes_); ++b, ++machine) {
      auto first = scores.col(static_cast<Index>(classes_[a]));
      auto second = scores.col(static_cast<Index>(classes_[b]));
      first = first.cwiseMin(margins.col(machine));
      second = second.cwiseMin(-margins.col(machine));
    }
  return scores;
}

Matrix Svm::apply(const MatrixView& inputs) const {
  const Index columns = class_count_ > 0 ? class_count_ : thresholds_.size();
  return map_row_blocks(inputs, columns, [&](const MatrixView& block) {
    const Matrix values =
        minus_row(times(kernel_.between(block, support_vectors_), coefficients_), thresholds_);
    return class_count_ > 0 ? class_scores(values) : values;
  });
}

void Svm::exchange_state(const Archive& archive) {
  kernel_.exchange(archive / "kernel");
  archive("support_vectors", support_vectors_);
  archive("coefficients", coefficients_);
  archive("thresholds", thresholds_);
  archive("classes", classes_);
  archive("class_count", class_count_);
  const Index seen = std::ssize(classes_);
  archive.require(class_count_ == 0 || thresholds_.size() == seen * (seen - 1) / 2);
  for (const double c : classes_) archive.require(c >= 0 && c < class_count_);
}

}  // namespace foucault::learning
