#pragma once

#include <list>
#include <optional>

#include "foucault/fem/section/features/feature_field.h"

namespace foucault::section {

/// The work on one specimen's features under one probe at one frequency, which all its cases share.
class SolvedFeatures {
 public:
  /// The problem's bodies are the features, and the task's accuracy is that of their mesh.
  SolvedFeatures(Problem features, const Task& task);

  [[nodiscard]] bool is_of(const Problem& features, const Task& task) const;
  [[nodiscard]] const Problem& problem() const { return features_; }
  /// A measure of its memory.
  [[nodiscard]] std::size_t unknowns() const;

  /// What the features add to the readings.
  const Refined& signal(const Judge& judge);

  /// What defects add to that, in the features' field. The problems have these features, and those after the
  /// first are nearby. It gives no readings where defects and features need one mesh: if they touch, if a
  /// piece of a layer floats, or if the features' field is too rough at the defects.
  Refined defects(std::span<const Problem> problems, const Task& task, const Judge& judge);

 private:
  FeatureField& field(int level);

  Problem features_;
  MergedScan scan_;
  Task task_;
  std::array<std::optional<FeatureField>, 2> fields_;  // by level
  std::optional<Refined> signal_;
};

/// Keeps the work on the latest specimens.
class KnownFeatures {
 public:
  /// Valid until the next call.
  SolvedFeatures& of(const Problem& features, const Task& task);

 private:
  std::list<SolvedFeatures> known_;  // the most recently used last
};

}  // namespace foucault::section
