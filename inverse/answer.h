#pragma once

#include <set>
#include <string>
#include <vector>

#include "foucault/support/numbers.h"

namespace foucault::inverse {

inline const std::string label_target = "label";
inline const std::string position_target = "x_mm";
inline const std::string sound_label = "sound";

/// A number and its 90 % interval.
struct Estimate {
  std::string name;
  double value = 0;
  double low = 0;
  double high = 0;
  bool operator==(const Estimate&) const = default;
};

/// Why an answer cannot be relied on.
enum class Flag {
  unlike_training,  ///< The scan's shape or strength is not that of any training defect.
  out_of_range,     ///< A number lies beyond those of the training set.
  overlapping,      ///< In a sweep, a neighbour's signal reaches into this defect's.
  ideal_bench       ///< The scan is measured, and the model allows for no real bench.
};

/// What a model makes of one scan.
struct Answer {
  std::string case_name;
  std::string label;      ///< Empty if the model has no classes.
  double confidence = 0;  ///< The probability that the label is right.
  std::vector<Estimate> numbers;
  std::vector<Estimate> sizes_from_peaks;  ///< By the straight lines that hold for its class.
  bool is_sound = false;                   ///< The scan shows no defect, so the numbers mean nothing.
  bool is_clear = false;  ///< It stands clear of the noise and wobble that the model allows for.
  std::set<Flag> flags;
  double strength = 0;            ///< Of the signal, where a usual training scan has 1.
  double novelty = 0;             ///< Its distance from the training set; above 1 is unfamiliar.
  std::vector<double> roughness;  ///< The shares of it that its likest exemplars leave, if the model has any.
  std::vector<double> components;  ///< Its kernel-PCA scores, if the method has them.

  [[nodiscard]] bool is_unfamiliar() const { return !flags.empty(); }
  /// The regression's estimate, else that from the peaks, else null.
  [[nodiscard]] const Estimate* find(const std::string& name) const {
    for (const auto* list : {&numbers, &sizes_from_peaks})
      for (const Estimate& estimate : *list)
        if (estimate.name == name) return &estimate;
    return nullptr;
  }
  bool operator==(const Answer&) const = default;
};

}  // namespace foucault::inverse
