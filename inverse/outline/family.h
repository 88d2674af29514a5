#pragma once

#include "foucault/inverse/fit/observations.h"
#include "foucault/inverse/outline/form.h"

namespace foucault::outline {

using fit::Matrix;
using fit::Vector;

/// The guesses of one form, by their parameters: the outline's place, size, aspect and shear, then those of
/// the form, then the model's other unknowns.
class Family {
 public:
  /// The limits and the ranges must outlive it.
  Family(std::shared_ptr<const Form> form, const Limits& limits, const std::vector<Range>& ranges);

  [[nodiscard]] const Prior& prior() const { return prior_; }
  /// Its outline may break the limits.
  [[nodiscard]] Guess guess(const Vector& parameters) const;
  [[nodiscard]] Vector resembling(const Guess& guess) const;
  /// Stretched and moved so as to keep the limits.
  [[nodiscard]] Vector confined(Vector parameters) const;
  /// The step of a parameter's difference quotient, at a guess.
  [[nodiscard]] double difference_step(const Vector& parameters, Eigen::Index index) const;

 private:
  [[nodiscard]] Vector laid_over(Vector parameters, const SectionBox& box) const;

  std::shared_ptr<const Form> form_;
  const Limits* limits_;
  const std::vector<Range>* ranges_;
  std::vector<std::size_t> others_;
  Prior prior_;
};

/// The box of an outline that has those values of the unknowns.
SectionBox box_at(const fit::Point& point, const Limits& limits, const std::vector<Range>& ranges);

/// Stretches a guess's outline into the limits, and makes its point agree.
Guess confined(Guess guess, const Limits& limits, const std::vector<Range>& ranges);

inline SectionBox box_of(const Polygon& outline) { return bounding_box(CrossSection{outline}); }

}  // namespace foucault::outline
