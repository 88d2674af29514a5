#pragma once

#include "foucault/fem/section/refinement.h"

namespace foucault::section {

/// The features' answer to the probe at all positions, on a mesh of their own. Added to the field of the bare
/// layers, it is the incident field of any defect that lies apart from them.
class FeatureField {
 public:
  enum Order { lower, own };

  /// The problem's bodies are the features.
  FeatureField(const Problem& features, const MergedScan& scan, const Task& task, int level);

  [[nodiscard]] Discretisation discretised() const { return scattering_.discretised(); }
  [[nodiscard]] ComplexRows readings(Order order) const;
  /// `layered` plus this field, for points within the boxes. This must outlive it.
  [[nodiscard]] Illumination added_to(Illumination layered, Order order, std::span<const SectionBox> boxes);

 private:
  /// In the functions of the cell's reference triangle, with a column for each chosen field.
  ComplexRows coefficients(std::size_t cell, Order order, const FieldChoice& choice);

  Scattering scattering_;
  std::vector<Scattering::Field> fields_;  // by order
};

}  // namespace foucault::section
