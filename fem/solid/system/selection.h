#pragma once

#include <Eigen/Core>
#include <boost/container/static_vector.hpp>
#include <span>

#include "foucault/fem/solid/system/gauge.h"
#include "foucault/fem/solid/system/weak_form.h"

namespace foucault::solid {

/// Which of a space's functions a solve takes.
///
/// The readings are quadratic forms of the fields, so leaving a function out changes them by no more than the
/// energy that it has in the solution. Each solve measures that for its own functions, and foresees it for
/// those of the next orders. The next solve takes the functions that matter most, usually a tenth of them.
class Selection {
 public:
  /// The functions of the lowest order, with the bubbles that their distance from the bodies suggests.
  Selection(const Space& space, const Gauge& gauge);

  /// For each unknown of the space, its number among those taken, or -1.
  [[nodiscard]] const std::vector<int>& numbers() const { return numbers_; }
  [[nodiscard]] int size() const { return size_; }

  /// Learns at one frequency, from the scattered fields over (source, unknown taken): those of the flawed
  /// specimen, then those of the sound one if it is solved too.
  void learn(const WeakForm& form, const Frequency& frequency, std::span<const Eigen::MatrixXcd> fields,
             double unit);
  /// Takes the fewest functions that leave out no more energy than that.
  void choose(double allowed);
  /// Takes those of another selection too.
  void unite(const Selection& other);

 private:
  /// A function of the plan, with each function of depth of one slab.
  struct Strand {
    const Prism* prism;
    Part part;
    int plan;
    double locking = 1;  ///< By how much a solve may hide what the next functions would gain.

    [[nodiscard]] auto unknowns() const { return prism->unknowns[part].col(plan); }
  };

  /// Unknowns, each with its share.
  using Mixture = boost::container::static_vector<std::pair<int, double>, 4>;

  /// About the coefficient of a function of order 2, from those of order 1.
  [[nodiscard]] Mixture guess(const Strand& strand, int depth) const;
  /// For each strand, WeakForm::energies() of the flawed specimen, and of the sound metal in its defects.
  [[nodiscard]] std::array<Eigen::MatrixX2d, 2> strand_weights(const WeakForm& form,
                                                               const Frequency& frequency,
                                                               bool has_sound) const;
  void foresee(const std::vector<double>& guessed);
  void number(const std::vector<bool>& is_taken);

  const Space& space_;
  const Gauge& gauge_;
  std::vector<Strand> strands_;                              ///< Parents first.
  std::vector<std::array<std::vector<int>, 3>> strands_of_;  ///< By prism, Part and function of the plan.
  std::vector<bool> is_lowest_;  ///< Of the lowest order in all directions, and so always taken.
  std::array<Eigen::MatrixX2d, 2> weights_;
  std::vector<double> measured_;  ///< In the last solve that took it; -1 if none did.
  std::vector<double> energies_;
  std::vector<int> numbers_;
  int size_ = 0;
};

}  // namespace foucault::solid
