#pragma once

#include <functional>

#include "foucault/fem/solid/system/prism_map.h"
#include "foucault/fem/solid/system/space.h"

namespace foucault::solid {

// The weak form, with exp(+jωt), is ∫ (1/μr) curl A · curl v + jωμ0σ A · v. On a prism each of its two
// integrals is a short sum of Kronecker products, of a matrix of the plan and one of depth.

struct KroneckerTerm {
  Part row;
  Part column;
  Eigen::MatrixXd of_plan;
  Eigen::MatrixXd of_depth;
};

/// What a prism's two integrals are multiplied by.
struct Factors {
  Complex curls;
  Complex values;
};
using Coefficients = std::function<Factors(const Prism&)>;

/// The two integrals on each prism, without their materials.
class WeakForm {
 public:
  struct Integrals {
    std::vector<KroneckerTerm> curls;
    std::vector<KroneckerTerm> values;  ///< Empty for a prism that never conducts.
  };

  WeakForm(const Space& space, const Stack& stack, const LevelSurfaces& levels);

  [[nodiscard]] const Space& space() const { return space_; }
  [[nodiscard]] const Integrals& integrals(std::size_t prism) const { return integrals_[prism]; }
  /// The matrix with those coefficients, times each column.
  [[nodiscard]] Eigen::MatrixXcd times(const Coefficients& coefficients,
                                       const Eigen::MatrixXcd& fields) const;
  void add_product(const Coefficients& coefficients, const Eigen::MatrixXcd& fields,
                   Eigen::MatrixXcd& sum) const;

 private:
  const Space& space_;
  std::vector<Integrals> integrals_;
};

}  // namespace foucault::solid
