#include "foucault/learning/learners/svm.h"

#include <libsvm/svm.h>

#include <numeric>

#include "foucault/learning/core/learner_entry.h"
#include "foucault/learning/selection/splits.h"
#include "foucault/learning/transforms/kernel_pca.h"
#include "foucault/learning/transforms/whitening.h"

namespace foucault::learning {
namespace {

constexpr double margin_tolerance = 1e-3;  // libsvm's own default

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
                                   .eps = margin_tolerance,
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

}  // namespace

void Svm::fit(const Matrix& inputs, const Targets& targets) {
  kernel_ = Kernel{.gamma = options_.gamma}.fitted_to(inputs);
  class_count_ = targets.class_count;
  if (targets.are_classes())
    fit_classes(inputs, targets);
  else
    fit_numbers(inputs, targets.numbers);
}

// An example beyond the margins has no say in the result. Where most are, a sample is solved first, and then
// grown by those that its margins do not clear, until none is left.
void Svm::fit_classes(const Matrix& inputs, const Targets& targets) {
  constexpr Index first_sample = 500;
  if (inputs.rows() <= 3 * first_sample) return solve_classes(inputs, targets);
  Indices rows = random_subset(all_rows(inputs.rows()), first_sample, 0);
  while (2 * std::ssize(rows) < inputs.rows()) {
    solve_classes(select_rows(inputs, rows), targets.select(rows));
    const Matrix scores = apply(inputs);
    std::vector<bool> is_taken(inputs.rows());
    for (const Index row : rows) is_taken[row] = true;
    const std::size_t solved = rows.size();
    for (Index row = 0; row < inputs.rows(); ++row)
      if (!is_taken[row] && scores(row, targets.classes[row]) < 1 - margin_tolerance) rows.push_back(row);
    if (rows.size() == solved) return;
  }
  solve_classes(inputs, targets);
}

void Svm::solve_classes(const Matrix& inputs, const Targets& targets) {
  SvmProblem problem(inputs, kernel_);
  const auto model = problem.solve(C_SVC, {targets.classes.begin(), targets.classes.end()}, options_);
  const int seen = model->nr_class;
  classes_.assign(model->label, model->label + seen);
  vector_counts_.assign(model->nSV, model->nSV + seen);
  thresholds_ = Eigen::Map<const Row>(model->rho, seen * (seen - 1) / 2);
  coefficients_.resize(model->l, seen - 1);
  for (int other = 0; other < seen - 1; ++other)
    coefficients_.col(other) = Eigen::Map<const Eigen::VectorXd>(model->sv_coef[other], model->l);
  Indices rows(model->sv_indices, model->sv_indices + model->l);
  for (Index& row : rows) --row;
  support_vectors_ = select_rows(inputs, rows);
}

void Svm::fit_numbers(const Matrix& inputs, const Matrix& numbers) {
  SvmProblem problem(inputs, kernel_);
  thresholds_.resize(numbers.cols());
  Matrix of_all_rows = Matrix::Zero(inputs.rows(), numbers.cols());
  for (Index column = 0; column < numbers.cols(); ++column) {
    const Row wanted = numbers.col(column).transpose();
    const auto model = problem.solve(EPSILON_SVR, {wanted.begin(), wanted.end()}, options_);
    thresholds_[column] = model->rho[0];
    for (int i = 0; i < model->l; ++i) of_all_rows(model->sv_indices[i] - 1, column) = model->sv_coef[0][i];
  }
  Indices rows = all_rows(inputs.rows());
  std::erase_if(rows, [&](Index row) { return of_all_rows.row(row).isZero(0); });
  coefficients_ = select_rows(of_all_rows, rows);
  support_vectors_ = select_rows(inputs, rows);
}

// As in libsvm, the machine of the classes a < b has a's coefficients in column b − 1, and b's in column a.
Matrix Svm::class_scores(const Matrix& kernel_rows) const {
  const Index seen = std::ssize(classes_);
  Matrix scores = Matrix::Constant(kernel_rows.rows(), class_count_, unseen_class_score);
  for (const double c : classes_) scores.col(static_cast<Index>(c)).setConstant(1e3);
  constexpr Index rows_at_once = 32;  // each takes a number for every pair of classes
  std::vector<Matrix> sums(seen);
  for (Index top = 0; top < scores.rows(); top += rows_at_once) {
    const Index rows = std::min(rows_at_once, scores.rows() - top);
    for (Index a = 0, first = 0; a < seen; ++a) {
      const auto count = static_cast<Index>(vector_counts_[a]);
      sums[a] = times(kernel_rows.block(top, first, rows, count), coefficients_.middleRows(first, count));
      first += count;
    }
    for (Index i = 0; i < rows; ++i)
      for (Index a = 0, machine = 0; a < seen; ++a)
        for (Index b = a + 1; b < seen; ++b, ++machine) {
          const double margin = sums[a](i, b - 1) + sums[b](i, a) - thresholds_[machine];
          double& of_a = scores(top + i, static_cast<Index>(classes_[a]));
          double& of_b = scores(top + i, static_cast<Index>(classes_[b]));
          of_a = std::min(of_a, margin);
          of_b = std::min(of_b, -margin);
        }
  }
  return scores;
}

Matrix Svm::apply(const MatrixView& inputs) const {
  const Index columns = class_count_ > 0 ? class_count_ : thresholds_.size();
  return map_row_blocks(inputs, columns, [&](const MatrixView& block) {
    const Matrix kernel_rows = kernel_.between(block, support_vectors_);
    return class_count_ > 0 ? class_scores(kernel_rows)
                            : minus_row(times(kernel_rows, coefficients_), thresholds_);
  });
}

void Svm::exchange_state(const Archive& archive) {
  kernel_.exchange(archive / "kernel");
  archive("support_vectors", support_vectors_);
  archive("coefficients", coefficients_);
  archive("thresholds", thresholds_);
  archive("classes", classes_);
  archive("vector_counts", vector_counts_);
  archive("class_count", class_count_);
  const Index seen = std::ssize(classes_);
  archive.require(coefficients_.rows() == support_vectors_.rows() && std::ssize(vector_counts_) == seen);
  if (class_count_ == 0) return;
  archive.require(thresholds_.size() == seen * (seen - 1) / 2 && coefficients_.cols() == seen - 1 &&
                  std::reduce(vector_counts_.begin(), vector_counts_.end()) == coefficients_.rows());
  for (const double count : vector_counts_) archive.require(count >= 0);
  for (const double c : classes_) archive.require(c >= 0 && c < class_count_);
}

namespace {

MethodPart svm_part() {
  return {{{"svm_gamma", {0.5, 0.05, 4}}, {"cost", {100, 3, 3000}}},
          [](Chain& chain, const Settings& settings, Index) {
            chain.then(Svm({settings.at("cost"), settings.at("svm_gamma")}));
          }};
}

Pipeline plain_svm(const Task& /*task*/) { return {.parts = {Whitening::part({1, 1e-2, 1e-4}), svm_part()}}; }

Pipeline kernel_pca_svm(const Task& task) {
  return {.parts = {KernelPca::part(task), Whitening::part({1e-1, 1e-3, 1e-6}), svm_part()}};
}

}  // namespace

LearnerEntry Svm::entry() {
  return {make_blank<Svm>,
          {positive_setting("cost", "The SVM's C."),
           positive_setting("svm_gamma", "The SVM's gamma times the total variance of its inputs.")},
          {{"svm", plain_svm}, {"kpca-svm", kernel_pca_svm}}};
}

}  // namespace foucault::learning
