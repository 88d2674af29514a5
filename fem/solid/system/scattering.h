#pragma once

#include <span>

#include "foucault/fem/solid/system/source_basis.h"
#include "foucault/fem/solid/system/weak_form.h"

namespace foucault::solid {

/// A scene with its incident field.
struct LitScene {
  Scene scene;
  std::shared_ptr<IncidentField> field;
};

struct Scattered {
  /// For each scene, over (place, channel): what its defects add or, if it has none, its features.
  std::vector<std::vector<Complex>> readings;
  std::size_t unknowns = 0;
};

/// One attempt, on the mesh of the first scene. The others differ slightly from that, and are solved on its
/// mesh morphed and from its factors. The linear systems are solved to `accuracy` of the readings.
///
/// With K the matrix of the bare layers, C what the bodies change in it and a the incident field, the
/// scattered field solves (K + C) s = -C a. By reciprocity a channel with the field a′ then reads -a′ᵀ C (a +
/// s) / μ0 more.
Scattered scatter(std::span<const LitScene> scenes, const SourceBasis& basis, const Resolution& resolution,
                  double accuracy);

/// What a stage changes in the weak form of the bare layers.
Coefficients contrast_of(Stage stage, const Frequency& frequency);

}  // namespace foucault::solid
