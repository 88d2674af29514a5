#pragma once

#include "foucault/inverse/inputs.h"
#include "foucault/inverse/targets.h"
#include "foucault/learning/selection/calibration.h"

// Sizing by least-squares lines through the peaks of R, X and |Z|.
namespace foucault::inverse {

/// For each frequency and channel: the highest R, X and |Z| of a scan, and then the lowest.
inline constexpr Index peaks_per_channel = 6;

/// One row of peaks for each scan. With `from_ends`, the line through the scan's ends counts as zero.
Matrix scan_peaks(const ModelInputs& inputs, Signals conformed, bool from_ends);

/// A size as a straight line in one peak.
struct SizingLine {
  std::string target;
  std::vector<std::string> classes;  ///< Those that it holds for; empty for all.
  Index peak = 0;                    ///< Its column in `scan_peaks`.
  learning::LineFit line;
  Possible possible;

  [[nodiscard]] Component component() const { return static_cast<Component>(peak % 3); }
  [[nodiscard]] std::string_view extreme() const {
    return peak % peaks_per_channel < 3 ? "highest" : "lowest";
  }
  [[nodiscard]] bool covers(const std::string& label) const;
  void exchange(const learning::Archive& archive);
};

struct SizingFit {
  SizingLine sizing;
  bool is_used = false;
  std::vector<double> peaks;
  std::vector<double> sizes;
};

/// The lines of one plan, through the peaks of each component that the model reads. One is marked as used.
std::vector<SizingFit> fit_sizing(const SizingPlan& plan, const ModelInputs& inputs, const Matrix& peaks,
                                  const std::vector<CaseInfo>& cases);

/// Where each class has one set of sizes: a plan for every series of three or more classes that differ in one
/// of `sizes` alone.
std::vector<SizingPlan> sizing_series(const std::vector<CaseInfo>& cases,
                                      const std::vector<std::string>& sizes);

}  // namespace foucault::inverse
