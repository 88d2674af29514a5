#pragma once

#include <optional>

#include "foucault/inverse/inputs.h"

namespace foucault::inverse {

/// Scans of defects as slightly wrong probes would give them, without noise or wobble. A new scan is fitted
/// by those nearest to it, and what they leave shows whether it is of their kind: two defects that merge
/// differ from one by a few per cent, which is lost among the principal components of a whole training set.
class Exemplars {
 public:
  struct Match {
    double misfit = 0;       ///< Above 1, more is left than on 98 % of the training scans.
    double resemblance = 0;  ///< The part of the scan along its likest exemplar, over the rest.
    double left = 0;         ///< The share of the scan that is left, wobble aside.
    double left_with_wobble = 0;
  };

  Exemplars() = default;
  /// With a `centre`, each scan is first moved so that the x in its last column lies there.
  Exemplars(learning::ScanView::Baseline baseline, std::optional<double> centre);

  /// How many are worth keeping of scans with so many inputs.
  static Index count_for(Index inputs);

  void add(const ModelInputs& inputs, const Matrix& rows);
  /// Sets the limit by measured scans, each fitted without the exemplars of its own group, if there are
  /// groups.
  void calibrate(const ModelInputs& inputs, const Matrix& rows, const std::vector<int>& groups_of_rows,
                 const std::vector<int>& groups_of_exemplars);

  [[nodiscard]] bool empty() const { return scans_.size() == 0; }
  [[nodiscard]] std::vector<Match> match(const ModelInputs& inputs, const Matrix& rows) const;
  [[nodiscard]] bool fits(const ModelInputs& inputs) const;

  void exchange(const learning::Archive& archive);

 private:
  using Excluder = std::function<bool(Index row, Index exemplar)>;

  [[nodiscard]] Matrix prepared(const ModelInputs& inputs, const learning::MatrixView& rows) const;
  [[nodiscard]] std::vector<Match> match(const ModelInputs& inputs, const Matrix& rows,
                                         const Excluder& excludes) const;

  learning::ScanView::Baseline baseline_ = learning::ScanView::Baseline::none;
  double centre_ = not_a_number;
  Matrix scans_;
  double limit_ = 1;
};

}  // namespace foucault::inverse
