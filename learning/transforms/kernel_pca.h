#pragma once

#include <cstdint>

#include "foucault/learning/core/kernel.h"
#include "foucault/learning/core/learner.h"

namespace foucault::learning {

/// Kernel principal components. They are exact up to `landmarks` examples. Of more, that many are drawn and
/// their eigenvectors extended to the rest (Nyström), so that time and memory grow linearly.
class KernelPca : public Learner {
 public:
  struct Options {
    Kernel kernel;
    Index components = 4;  ///< Fewer come out if the examples span fewer.
    Index landmarks = 400;
    std::uint64_t seed = 0;
  };

  KernelPca() = default;
  explicit KernelPca(Options options) : options_(options) {}

  static LearnerEntry entry();
  static MethodPart part(const Task& task);

  [[nodiscard]] std::string kind() const override { return "kernel-pca"; }
  [[nodiscard]] std::string recipe() const override;

 private:
  void fit(const Matrix& inputs, const Targets& targets) override;
  [[nodiscard]] Matrix apply(const MatrixView& inputs) const override;
  void exchange_state(const Archive& archive) override;
  [[nodiscard]] Matrix centred(Matrix rows) const;

  Options options_;
  Kernel kernel_;
  Matrix landmarks_;
  Row kernel_means_;
  Matrix coefficients_;  ///< One component a row.
};

}  // namespace foucault::learning
