#include "foucault/learning/transforms/kernel_pca.h"

#include "foucault/learning/core/learner_entry.h"
#include "foucault/learning/selection/splits.h"
#include "foucault/support/error.h"

namespace foucault::learning {

std::string KernelPca::recipe() const {
  const Kernel& kernel = options_.kernel;
  return fmt::format("{} {} {} {} {} {} {} {}", kind(), static_cast<int>(kernel.type), kernel.gamma,
                     kernel.degree, kernel.offset, options_.components, options_.landmarks, options_.seed);
}

void KernelPca::fit(const Matrix& inputs, const Targets& /*targets*/) {
  if (options_.components > inputs.rows())
    throw InputError("kernel PCA is asked for {} components, but has only {} samples; ask for fewer",
                     options_.components, inputs.rows());
  kernel_ = options_.kernel.fitted_to(inputs);
  const Index landmarks = std::max(options_.landmarks, options_.components);
  landmarks_ = select_rows(inputs, random_subset(all_rows(inputs.rows()), landmarks, options_.seed));
  const Matrix gram = kernel_.between(landmarks_, landmarks_);
  kernel_means_ = column_means(gram);
  // A sample's components are only estimates of the whole set's, so they need no more digits than that.
  const auto eigenpairs = landmarks < inputs.rows() ? dominant_eigenpairs : largest_eigenpairs;
  const Eigenpairs pairs = eigenpairs(centred(gram), options_.components);
  const Index kept = (pairs.values.array() > 1e-12 * gram.cwiseAbs().maxCoeff()).count();
  coefficients_ =
      pairs.vectors.topRows(kept).array().colwise() * pairs.values.head(kept).transpose().array().rsqrt();
  if (kept == 0) coefficients_.setZero(1, landmarks_.rows());  // all rows are equal
}

// New rows are centred on the training set's means, never on their own batch.
Matrix KernelPca::centred(Matrix rows) const {
  if (rows.cols() != kernel_means_.size())
    throw InputError("{} numbers were given where {} belong", rows.cols(), kernel_means_.size());
  const double mean = kernel_means_.mean();
  for (auto row : rows.rowwise()) row.array() -= kernel_means_.array() + (row.mean() - mean);
  return rows;
}

Matrix KernelPca::apply(const MatrixView& inputs) const {
  return map_row_blocks(inputs, coefficients_.rows(), [&](const MatrixView& block) {
    return times_transposed(centred(kernel_.between(block, landmarks_)), coefficients_);
  });
}

void KernelPca::exchange_state(const Archive& archive) {
  kernel_.exchange(archive / "kernel");
  archive("landmarks", landmarks_);
  archive("kernel_means", kernel_means_);
  archive("coefficients", coefficients_);
}

MethodPart KernelPca::part(const Task& task) {
  return {{{"components", {16, 8, 4}},
           {"kernel_gamma", {0.5, 0.05, 0.005}},
           {"kernel", {0}},
           {"degree", {3}},
           {"landmarks", {400}}},
          [seed = task.seed](Chain& chain, const Settings& settings, Index examples) {
            const Kernel kernel{.type = static_cast<Kernel::Type>(whole_setting(settings, "kernel")),
                                .gamma = settings.at("kernel_gamma"),
                                .degree = static_cast<int>(whole_setting(settings, "degree"))};
            chain.then(KernelPca({kernel, std::min(whole_setting(settings, "components"), examples),
                                  whole_setting(settings, "landmarks"), seed}));
          }};
}

LearnerEntry KernelPca::entry() {
  return {make_blank<KernelPca>,
          {{"components", "The number of kernel-PCA components.", 1, 2000},
           positive_setting("kernel_gamma", "The kernel's gamma times the total variance of its inputs."),
           {"degree", "The degree of the polynomial kernel.", 1, 10},
           {"landmarks", "Kernel PCA is exact up to so many cases, and approximate beyond.", 2, 5000}}};
}

}  // namespace foucault::learning
