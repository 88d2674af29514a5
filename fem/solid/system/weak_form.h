#pragma once

#include <span>

#include "foucault/fem/solid/system/prism_map.h"
#include "foucault/fem/solid/system/space.h"

namespace foucault::solid {

// The weak form is ∫ (1/μr) curl A · curl v + sμ0σ A · v in the specimen. The air on either side, with the
// scalar potential ψ, adds ∮ (ψ curl v + χ curl A) · n - ∫ ∇ψ · ∇χ. On a prism each integral is a short sum
// of products, of an integral over the plan and one in depth.

/// What a prism's two integrals are multiplied by.
struct Factors {
  Complex curls;
  Complex values;

  /// 1/μr and sμ0σ.
  static Factors of(const Material& material, const Frequency& frequency) {
    return {1 / material.relative_permeability, frequency.s * mu0 * material.conductivity};
  }
  Factors operator-(const Factors& other) const { return {curls - other.curls, values - other.values}; }
  bool operator==(const Factors&) const = default;
};

/// One of a prism's functions.
struct ShapeFunction {
  Part part;
  int depth;
  int plan;
};

/// The two integrals on each prism, without their materials.
class WeakForm {
 public:
  enum Integral { curls, values };

  WeakForm(const Space& space, const Stack& stack, const LevelSurfaces& levels);

  /// The mean square of the slope of a prism's levels; of the steeper one.
  [[nodiscard]] double shear(std::size_t prism) const;

  /// The lower triangle between some functions. All of an outer prism's form counts as its curls.
  [[nodiscard]] Eigen::MatrixXd matrix(std::size_t prism, Integral integral,
                                       std::span<const ShapeFunction> functions) const;
  /// The form between `count` fields that have no scalar part and each of a prism's functions.
  [[nodiscard]] PrismFields times(std::size_t prism, Factors factors, const PrismFields& fields,
                                  Eigen::Index count) const;

  /// One function of the plan times any N of depth has about the energy a ∫ N′² + b ∫ N² in a prism. These
  /// are (a, b) for each function of a Part; of the upright one, b is all.
  [[nodiscard]] Eigen::MatrixX2d energies(std::size_t prism, Part part, Factors factors) const;

 private:
  /// Integrals of products of a slab's functions of depth, against functions of ζ that interpolate a prism's
  /// metric between a few nodes.
  struct DepthMoments {
    std::vector<double> nodes;
    std::vector<double> weights;
    std::vector<Eigen::MatrixXd> products;  ///< By node.
  };
  /// Over (point, entry), each times its weight.
  using Metric = Eigen::Matrix<double, Eigen::Dynamic, 9>;
  struct Geometry {
    const DepthMoments* moments;
    bool is_sheared;                             ///< The metrics mix the plan's directions with depth.
    std::vector<std::array<Metric, 2>> metrics;  ///< By node and Integral.
  };

  static DepthMoments moments_of(const DepthBasis& basis, const Stack::Slab& slab, double bore,
                                 bool is_straight);
  [[nodiscard]] Eigen::MatrixXd in_volume(std::size_t prism, Integral integral,
                                          std::span<const ShapeFunction> functions) const;

  const Space& space_;
  std::vector<std::array<DepthMoments, 2>> moments_;  ///< By slab, for curved prisms and for straight ones.
  std::vector<Geometry> geometries_;
};

}  // namespace foucault::solid
