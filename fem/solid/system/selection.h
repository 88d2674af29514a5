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
  Selection(const Space& space, const Gauge& gauge, const WeakForm& form);

  /// For each unknown of the space, its number among those taken, or -1.
  [[nodiscard]] const std::vector<int>& numbers() const { return numbers_; }
  [[nodiscard]] int size() const { return size_; }

  /// Learns at one frequency, from the scattered fields over (sum, unknown taken): those of the flawed
  /// specimen, then those of the sound one if it is solved too. The sums are those of so many normalised
  /// Goals.
  void learn(const Frequency& frequency, std::vector<Eigen::MatrixXcd> fields, Eigen::Index goals);
  /// The energy that it leaves out from the most demanding goal, as far as it has learnt.
  [[nodiscard]] double missing() const;
  /// Takes the fewest functions that leave out no more than `allowed`, but `at_least` so many, and returns
  /// true. If those are far more than it has tried, it takes only the best, to learn more before it pays for
  /// all.
  bool choose(double allowed, int at_least);
  /// Takes those of another selection too.
  void unite(const Selection& other);

 private:
  /// A function of the plan, with each function of depth of one slab.
  struct Strand {
    const Prism* prism;
    Part part;
    int plan;

    [[nodiscard]] auto unknowns() const { return prism->unknowns[part].col(plan); }
  };

  /// Unknowns, each with its share.
  using Mixture = boost::container::static_vector<std::pair<int, double>, 4>;

  /// About the coefficient of a function of order 2, from those of order 1.
  [[nodiscard]] Mixture guess(const Strand& strand, int depth) const;
  /// For each strand, WeakForm::energies() of the flawed specimen, and of the sound metal in its defects.
  [[nodiscard]] std::array<Eigen::MatrixX2d, 2> strand_weights(const Frequency& frequency,
                                                               bool has_sound) const;
  void list_strands();
  void foresee(const std::vector<double>& guessed);
  void number(const std::vector<bool>& is_taken);

  const Space& space_;
  const Gauge& gauge_;
  const WeakForm& form_;
  std::vector<Strand> strands_;                              ///< Parents first.
  std::vector<std::array<std::vector<int>, 3>> strands_of_;  ///< By prism, Part and function of the plan.
  std::vector<bool> is_kept_;                                ///< Whatever its energy.
  std::array<Eigen::MatrixX2d, 2> weights_;
  std::vector<double> measured_;  ///< In the last solve that took it; -1 if none did.
  std::vector<double> energies_;
  std::vector<int> numbers_;
  double breadth_ = 1;  ///< The share of the energies that falls to the most demanding goal.
  int largest_ = 0;     ///< Of the selections that were solved.
  int size_ = 0;
};

}  // namespace foucault::solid
