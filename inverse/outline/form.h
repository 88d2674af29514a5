#pragma once

#include <Eigen/Core>
#include <memory>

#include "foucault/inverse/outline/outline_model.h"

namespace foucault::outline {

/// Independent normal distributions of some parameters.
struct Prior {
  std::vector<double> means;
  std::vector<double> deviations;
  /// Those parameters that make an outline rough. The data scale their deviations, all by one factor.
  std::vector<bool> is_roughness;
  /// Parameters that are equally likely anywhere in a period. Their mean follows the fit.
  std::vector<Eigen::Index> periodic;

  void add(double mean, double deviation, bool makes_rough = false) {
    means.push_back(mean);
    deviations.push_back(deviation);
    is_roughness.push_back(makes_rough);
  }
  [[nodiscard]] Eigen::Index size() const { return std::ssize(means); }
};

/// A family of outlines of unit size, such as the rounded ones or those with four corners. Buried ones are
/// about as large as the unit circle. Open ones have their mouth from -1 to 1, and are about 1 deep.
class Form {
 public:
  virtual ~Form() = default;

  [[nodiscard]] const Prior& prior() const { return prior_; }
  /// A shear of 0.25 turns a circle into a diagonal ellipse of 5 to 3.
  [[nodiscard]] virtual double shear_deviation() const { return 0.25; }
  [[nodiscard]] virtual Polygon outline(std::span<const double> parameters) const = 0;
  /// The parameters of a member that resembles an outline of unit size.
  [[nodiscard]] virtual std::vector<double> resembling(const Polygon& outline) const = 0;

 protected:
  Prior prior_;
};

struct FormChoice {
  std::shared_ptr<const Form> form;
  double share = 1;  ///< Of the defects, before any data.
};

/// The first is smooth, and can come near any outline; the others have corners.
std::vector<FormChoice> buried_forms();
std::vector<FormChoice> open_forms(Limits::Kind kind, bool pays_for_slopes);

/// How far an outline reaches from a point in a direction; 0 if it lies all behind.
double reach_along(const Polygon& outline, SectionPoint from, Complex direction);

/// How far an open outline reaches from depth 0 at x.
double reach_at(const Polygon& outline, double x);

}  // namespace foucault::outline
