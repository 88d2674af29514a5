#pragma once

#include <span>

#include "foucault/fem/solid/system/condensation.h"
#include "foucault/fem/solid/system/gauge.h"
#include "foucault/fem/solid/system/goals.h"
#include "foucault/fem/solid/system/incident.h"
#include "foucault/fem/solid/system/lit_scene.h"
#include "foucault/fem/solid/system/selection.h"

namespace foucault::solid {

/// A scene's mesh and functions. They serve each s of a frequency whose discretisation is shared.
struct Discretisation {
  /// With `takes_away_features`, a defect beside a feature is the difference of two stages on this one mesh,
  /// which share all their other errors.
  Discretisation(Scene own, const Resolution& resolution, bool takes_away_features = true);
  Discretisation(const Discretisation&) = delete;
  Discretisation& operator=(const Discretisation&) = delete;

  Scene scene;
  Sizes sizes;
  Stack stack;
  Space space;
  LevelSurfaces levels;
  WeakForm form;
  std::vector<Stage> stages;  ///< The flawed one first.
  Gauge gauge;
};

/// For each stage, what its bodies add to the flux between each two sources.
using Couplings = std::vector<Eigen::MatrixXcd>;

/// A scene's equations on a discretisation.
///
/// With K the matrix of the bare layers, C what the bodies change in it and a the incident field, the
/// scattered field solves (K + C) s = -C a. By reciprocity a source with the field a′ then links -a′ᵀ C (a +
/// s) / μ0 more.
class Scattering {
 public:
  Scattering(const Discretisation& discretisation, const LitScene& lit, std::span<const Source> sources);

  /// Solves with those functions.
  Couplings couplings(const Selection& selection);
  /// The latest solve's -s for each stage, over (source, unknown taken).
  [[nodiscard]] const std::vector<Eigen::MatrixXcd>& fields();
  /// For a scene that differs slightly: on the mesh morphed, from the latest solve's factors.
  Couplings nearby_couplings(const LitScene& nearby);

  /// Shows the selection of the latest solve what each function did for the goals.
  void teach(Selection& selection, const Goals& goals);

 private:
  /// A scene's side of the equations, in all functions of the space.
  struct Loads {
    std::vector<std::vector<Factors>> factors;  ///< By prism and stage.
    std::vector<std::vector<PrismFields>>
        contrasts;                         ///< C a, likewise: none without a body, one if all are alike.
    std::vector<Eigen::MatrixXcd> direct;  ///< aᵀ C a, by stage.
  };

  [[nodiscard]] Loads loads_of(const Stack& stack, const LevelSurfaces& levels, const WeakForm& form,
                               const LitScene& lit) const;
  [[nodiscard]] std::vector<Eigen::MatrixXcd> element_matrices(
      const WeakForm& form, const Loads& loads, std::size_t prism,
      std::span<const ShapeFunction> functions) const;

  const Discretisation& on_;
  std::span<const Source> sources_;
  Frequency frequency_;
  double weight_;
  Loads loads_;
  Condensation::Storage storage_;
  // Of the latest solve:
  std::vector<std::vector<ShapeFunction>> functions_;  ///< By prism.
  std::vector<ElementPattern> patterns_;
  std::optional<Condensation> system_;
  std::vector<Eigen::MatrixXcd> fields_;
  Eigen::MatrixXcd signal_;  ///< What the defects add to the couplings or, without any, the features.
};

}  // namespace foucault::solid
