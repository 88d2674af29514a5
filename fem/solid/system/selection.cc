#include "foucault/fem/solid/system/selection.h"

#include <Eigen/Cholesky>
#include <utility>

#include "foucault/support/dense/products.h"

namespace foucault::solid {
namespace {

constexpr int hats = 2;

// These were tuned on the reference cases and on random ones, for the least time at equal error. They
// lean to the high side, since a function that is tried is then measured.

/// A function's energy over that of the one an order below it.
constexpr double per_order = 0.15;
/// A bubble's energy over that of the one before it.
constexpr double per_bubble = 0.4;
/// The change of a field's slope within a cell, over that slope.
constexpr double bend = 0.8;
/// The share of its foreseen energy that a function keeps when less is measured. Missing neighbours may have
/// held it back.
constexpr double doubt = 0.02;
/// The weight of s · d below. Its terms have all phases, so they add up to less than the bound of 2.
constexpr double cross_weight = 0.7;

/// Under a steep floor a field is made of many functions together. Each alone seems to be of no use, and two
/// solves that lack them may agree on a wrong answer. The harm grows with the mean square of the slope and
/// with the permeability, and a prism keeps all orders where their product exceeds this.
constexpr double steepest_to_judge = 500;
/// For the hats and this many bubbles. The others then show their worth.
constexpr int bubbles_when_steep = 3;

/// Below this many unknowns, a further solve costs more than it can save.
constexpr int quickly_solved = 11000;
/// Only one in ten of the functions that are foreseen turns out to matter, and the work grows as the square
/// of their number. So a selection grows by no more than this at a time.
constexpr double most_growth = 1.6;
/// Those for a skin and one polynomial.
constexpr int fewest_first_bubbles = 3;

/// Small enough for the stack.
constexpr int most_depths = 48;
using DepthMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, 0, most_depths, most_depths>;
using DepthVector = Eigen::Matrix<double, Eigen::Dynamic, 1, 0, most_depths, 1>;

/// ∫ N′ N′ and ∫ N N
std::array<Eigen::MatrixXd, 2> depth_products(const DepthBasis& basis) {
  const DepthBasis::Values own = basis.at(basis.nodes);
  return {transposed_times(own.slopes, basis.weights.asDiagonal() * own.slopes),
          transposed_times(own.continuous, basis.weights.asDiagonal() * own.continuous)};
}

/// Turns a strand's coefficients into amplitudes whose squares are energies: that which a bubble adds to the
/// functions before it, and that of a hat which no other function can make up for.
DepthMatrix to_amplitudes(DepthMatrix energy, Eigen::Index hat_count) {
  energy.diagonal() *= 1 + 1e-10;
  const DepthMatrix upper = energy.llt().matrixU();
  DepthMatrix map = upper;
  for (Eigen::Index hat = 0; hat < hat_count; ++hat) {
    const DepthMatrix inverse_row = upper.transpose().triangularView<Eigen::Lower>().solve(
        DepthMatrix::Identity(map.rows(), map.rows()).col(hat));
    map.row(hat).setZero();
    map(hat, hat) = 1 / inverse_row.norm();
  }
  return map;
}

/// With s the sound field and d what the defects add, the signal's error is about (2 s + d) · d in the flawed
/// specimen's energy, and s · s in that which the defects take away. One factor of each product is the
/// drive's and the other the receiver's. This finds those for one strand at a time.
class EnergyMeter {
 public:
  EnergyMeter(const Space& space, std::vector<Eigen::MatrixXcd> fields, Eigen::Index goals)
      : fields_(std::move(fields)), by_goal_(goals, most_depths), shares_(Eigen::ArrayXd::Zero(goals)) {
    if (fields_.size() > 1) fields_[0] -= fields_[1];
    for (const DepthBasis& basis : space.bases) products_.push_back(depth_products(basis));
    for (Eigen::MatrixXcd& own : coefficients_) own.resize(fields_.front().rows(), most_depths);
  }

  /// Makes a share of a solved unknown the strand's coefficient at a place, or adds it to that.
  void add(Eigen::Index place, int unknown, double share, bool keeps) {
    for (std::size_t k = 0; k < fields_.size(); ++k) {
      if (!keeps) coefficients_[k].col(place).setZero();
      coefficients_[k].col(place) += share * fields_[k].col(unknown);
    }
  }

  /// For those coefficients, of the functions of depth in `rows`, and for the goal that gives the most.
  DepthVector energies(int slab, Part part, const std::vector<int>& rows,
                       const std::array<Eigen::RowVector2d, 2>& weights) {
    const Eigen::Index count = std::ssize(rows),
                       hat_count = std::ranges::lower_bound(rows, hats) - rows.begin();
    const Eigen::Index goals = by_goal_.rows();
    by_goal_.leftCols(count).setZero();
    for (const std::size_t which : {0, 1}) {
      if (weights[which].sum() == 0) continue;
      DepthMatrix energy(count, count);
      for (Eigen::Index j = 0; j < count; ++j)
        for (Eigen::Index i = 0; i < count; ++i)
          energy(i, j) = part == upright ? weights[which][1]
                                         : weights[which][0] * products_[slab][0](rows[i], rows[j]) +
                                               weights[which][1] * products_[slab][1](rows[i], rows[j]);
      const DepthMatrix map = to_amplitudes(energy, hat_count);
      for (Eigen::Index i = 0; i < count; ++i) {
        for (std::size_t k = which; k < fields_.size(); ++k) {
          amplitude_ = map(i, i) * coefficients_[k].col(i);
          for (Eigen::Index j = i + 1; j < count && i >= hat_count; ++j)
            amplitude_ += map(i, j) * coefficients_[k].col(j).array();
          sizes_[k] = amplitude_.abs2().sqrt();
        }
        by_goal_.col(i) += sizes_[which].head(goals) * sizes_[which].tail(goals);
        if (which == 0 && fields_.size() > 1)
          by_goal_.col(i) +=
              cross_weight / 2 *
              (sizes_[0].head(goals) * sizes_[1].tail(goals) + sizes_[1].head(goals) * sizes_[0].tail(goals));
      }
    }
    return by_goal_.leftCols(count).colwise().maxCoeff().transpose();
  }

  /// Counts one of the latest functions towards breadth().
  void tally(Eigen::Index place, double energy) {
    if (energy <= 0) return;
    shares_ += by_goal_.col(place) / energy;
    ++tallied_;
  }
  /// The goals of a long scan each need functions of their own, and their errors do not add up.
  [[nodiscard]] double breadth() const { return tallied_ > 0 ? shares_.maxCoeff() / tallied_ : 1; }

 private:
  std::vector<Eigen::MatrixXcd> fields_;  ///< d, then s if there is one.
  std::vector<std::array<Eigen::MatrixXd, 2>> products_;
  std::array<Eigen::MatrixXcd, 2> coefficients_;
  Eigen::ArrayXcd amplitude_;
  std::array<Eigen::ArrayXd, 2> sizes_;
  Eigen::ArrayXXd by_goal_;
  Eigen::ArrayXd shares_;
  double tallied_ = 0;
};

}  // namespace

Selection::Selection(const Space& space, const Gauge& gauge, const WeakForm& form)
    : space_(space),
      gauge_(gauge),
      form_(form),
      is_kept_(space.size),
      measured_(space.size, -1),
      energies_(space.size) {
  list_strands();
  for (std::size_t index = 0; index < space.prisms.size(); ++index)
    if (const Prism& prism = space.prisms[index];
        !prism.is_outer &&
        form.shear(index) * std::ranges::max(prism.materials, {}, &Material::relative_permeability)
                                .relative_permeability >
            steepest_to_judge)
      for (const Eigen::MatrixXi& unknowns : prism.unknowns)
        for (const int unknown :
             unknowns.topRows(std::min<Eigen::Index>(unknowns.rows(), hats + bubbles_when_steep)).reshaped())
          if (unknown >= 0) is_kept_[unknown] = true;

  std::vector<bool> is_taken = gauge.is_free;
  std::vector<std::vector<int>> by_bubble(most_depths);  // those of the specimen
  for (const Prism& prism : space.prisms)
    for (const Part part : all_parts)
      for (int k = 0; k < prism.unknowns[part].cols() && (part == scalar || !prism.is_outer); ++k)
        for (int i = 0; i < prism.unknowns[part].rows(); ++i) {
          const int unknown = prism.unknowns[part](i, k);
          if (unknown < 0 || is_kept_[unknown]) continue;
          if (space.modes(part)[k].order > 1 || i >= hats + prism.likely_bubbles)
            is_taken[unknown] = false;
          else if (i < hats)
            is_kept_[unknown] = true;
          else if (!prism.is_outer)
            by_bubble[i - hats].push_back(unknown);
        }
  // On a large mesh the quickest bubbles wait until a solve calls for them.
  auto taken = std::count(is_taken.begin(), is_taken.end(), true);
  for (int bubble = most_depths - 1; bubble >= fewest_first_bubbles && taken > quickly_solved; --bubble)
    for (const int unknown : by_bubble[bubble]) {
      taken -= is_taken[unknown] ? 1 : 0;
      is_taken[unknown] = false;
    }
  number(is_taken);
}

void Selection::list_strands() {
  // A strand goes by its unknown within the slab, or by its upper hat if it has no bubbles.
  std::vector<std::array<int, 2>> strand_of(space_.size, {-1, -1});
  for (const Prism& prism : space_.prisms) {
    auto& own = strands_of_.emplace_back();
    for (const Part part : all_parts)
      for (int k = 0; k < prism.unknowns[part].cols(); ++k) {
        const Strand strand{&prism, part, k};
        const auto unknowns = strand.unknowns();
        const int key = unknowns[unknowns.size() == hats ? 0 : unknowns.size() - 1];
        if (key < 0 || (prism.is_outer && part != scalar)) {
          own[part].push_back(-1);
          continue;
        }
        int& index = strand_of[key][prism.slab % 2];
        if (index < 0) {
          index = static_cast<int>(strands_.size());
          strands_.push_back(strand);
        }
        own[part].push_back(index);
      }
  }
}

void Selection::number(const std::vector<bool>& is_taken) {
  numbers_.assign(space_.size, -1);
  size_ = 0;
  for (int unknown = 0; unknown < space_.size; ++unknown)
    if (is_taken[unknown]) numbers_[unknown] = size_++;
}

std::array<Eigen::MatrixX2d, 2> Selection::strand_weights(const Frequency& frequency, bool has_sound) const {
  std::array<Eigen::MatrixX2d, 2> weights;
  weights.fill(Eigen::MatrixX2d::Zero(std::ssize(strands_), 2));
  for (std::size_t index = 0; index < space_.prisms.size(); ++index) {
    const Prism& prism = space_.prisms[index];
    const Factors flawed = Factors::of(prism.material(Stage::flawed), frequency);
    const Factors removed =
        has_sound ? Factors::of(prism.material(Stage::sound), frequency) - flawed : Factors{};
    for (const Part part : all_parts)
      for (const int which : {0, 1}) {
        if (prism.is_dark || (which == 1 && removed == Factors{}) || (prism.is_outer && part != scalar))
          continue;
        const Eigen::MatrixX2d own = form_.energies(index, part, which == 0 ? flawed : removed);
        for (Eigen::Index k = 0; k < own.rows(); ++k)
          if (const int strand = strands_of_[index][part][k]; strand >= 0)
            weights[which].row(strand) += own.row(k);
      }
  }
  return weights;
}

void Selection::learn(const Frequency& frequency, std::vector<Eigen::MatrixXcd> fields, Eigen::Index goals) {
  if (weights_[0].size() == 0) weights_ = strand_weights(frequency, fields.size() > 1);
  largest_ = std::max(largest_, size_);
  EnergyMeter meter(space_, std::move(fields), goals);
  std::vector<double> guessed(space_.size);
  std::vector<int> rows;
  for (std::size_t index = 0; index < strands_.size(); ++index)
    for (const bool is_guess : {false, true}) {
      const Strand& strand = strands_[index];
      if (is_guess && space_.modes(strand.part)[strand.plan].order != 2) continue;
      const auto unknowns = strand.unknowns();
      rows.clear();
      for (int i = 0; i < unknowns.size(); ++i) {
        if (unknowns[i] < 0 || !gauge_.is_free[unknowns[i]]) continue;
        bool is_known = false;
        for (const auto& [unknown, share] : is_guess ? guess(strand, i) : Mixture{{unknowns[i], 1}})
          if (unknown >= 0 && numbers_[unknown] >= 0)
            meter.add(std::ssize(rows), numbers_[unknown], share, std::exchange(is_known, true));
        if (is_known) rows.push_back(i);
      }
      if (rows.empty()) continue;
      const auto own = static_cast<Eigen::Index>(index);
      const DepthVector found =
          meter.energies(strand.prism->slab, strand.part, rows, {weights_[0].row(own), weights_[1].row(own)});
      for (Eigen::Index i = 0; i < found.size(); ++i) {
        (is_guess ? guessed : measured_)[unknowns[rows[i]]] = found[i];
        if (!is_guess && !is_kept_[unknowns[rows[i]]]) meter.tally(i, found[i]);
      }
    }
  breadth_ = meter.breadth();
  foresee(guessed);
}

/// A graded mesh has cells about as large as the field's details, so a field's slope changes within a cell by
/// a good part of itself. The differences here are those that no gauge changes.
Selection::Mixture Selection::guess(const Strand& strand, int depth) const {
  const double of_node = bend * std::sqrt(3) / 4;  // as deal.II scales its two elements
  const Prism& prism = *strand.prism;
  const auto lowest = [&](int side, int row, double share) {
    const int k = space_.plan.lowest_on(side);
    return std::pair(prism.is_outer ? -1 : prism.unknowns[lateral](row, k),
                     share * space_.plan.cells[prism.cell].edge_signs[k]);
  };
  const int side = space_.modes(strand.part)[strand.plan].entity - 4;
  if (side == 4) {
    if (strand.part != lateral) return {};
    return {lowest(0, depth, -bend), lowest(1, depth, bend), lowest(2, depth, bend), lowest(3, depth, -bend)};
  }
  if (strand.part == lateral) return {lowest(side, depth, bend)};
  const auto [from, to] = PlanElements::ends_of_side[side];
  const Eigen::MatrixXi& own = prism.unknowns[strand.part];
  Mixture mixture{{own(depth, to), of_node}, {own(depth, from), -of_node}, lowest(side, depth, of_node)};
  if (strand.part == upright) mixture.push_back(lowest(side, 1, -of_node));
  return mixture;
}

void Selection::foresee(const std::vector<double>& guessed) {
  std::ranges::fill(energies_, 0);
  for (const Strand& strand : strands_) {
    const auto unknowns = strand.unknowns();
    const PlanElements::Mode& mode = space_.modes(strand.part)[strand.plan];
    for (int i = 0; i < unknowns.size(); ++i) {
      const int unknown = unknowns[i];
      if (unknown < 0 || !gauge_.is_free[unknown]) continue;
      double foreseen = guessed[unknown];
      const auto follow = [&](int other, double share) {
        foreseen = std::max(foreseen, share * energies_[other]);
      };
      const auto beside = strand.prism->unknowns[strand.part].row(i);
      for (const int parent : mode.parents) follow(beside[parent], per_order);
      // Inside a cell, the node function of order 2 follows those of its sides.
      for (int side = 0; side < 4 && strand.part != lateral && mode.entity == 8 && mode.order == 2; ++side)
        follow(beside[4 + side * (space_.plan.order() - 1)], per_order);
      // The bubbles of a slab's two ends take turns.
      if (foreseen == 0 && mode.parents.empty() && measured_[unknown] < 0)
        for (int before = std::max(hats, i - 2); before < i; ++before) follow(unknowns[before], per_bubble);
      energies_[unknown] = std::max(
          {energies_[unknown], measured_[unknown], measured_[unknown] < 0 ? foreseen : doubt * foreseen});
    }
    // A bubble needs those before it.
    for (Eigen::Index i = unknowns.size() - 1; i > hats; --i)
      energies_[unknowns[i - 1]] = std::max(energies_[unknowns[i - 1]], energies_[unknowns[i]]);
  }
}

double Selection::missing() const {
  double sum = 0;
  for (int unknown = 0; unknown < space_.size; ++unknown)
    if (numbers_[unknown] < 0) sum += energies_[unknown];
  return breadth_ * sum;
}

void Selection::unite(const Selection& other) {
  std::vector<bool> is_taken(space_.size);
  for (int unknown = 0; unknown < space_.size; ++unknown)
    is_taken[unknown] = numbers_[unknown] >= 0 || other.numbers_[unknown] >= 0;
  number(is_taken);
}

bool Selection::choose(double allowed, int at_least) {
  allowed /= breadth_;
  // Most are negligible even all together, and need no sorting.
  const double negligible = allowed / 10 / space_.size;
  std::vector<double> rising;
  std::ptrdiff_t kept = 0;
  for (int unknown = 0; unknown < space_.size; ++unknown) {
    if (!gauge_.is_free[unknown]) continue;
    if (is_kept_[unknown])
      ++kept;
    else if (energies_[unknown] < negligible)
      allowed -= energies_[unknown];
    else
      rising.push_back(energies_[unknown]);
  }
  std::ranges::sort(rising);
  auto least = rising.begin();
  for (double sum = 0; least != rising.end() && (sum += *least) <= allowed;) ++least;
  const std::ptrdiff_t wanted = std::max(rising.end() - least, std::min(at_least - kept, std::ssize(rising)));
  const std::ptrdiff_t room =
      std::max<std::ptrdiff_t>(quickly_solved, std::lround(most_growth * largest_)) - kept;
  least = rising.end() - std::min(wanted, room);
  std::vector<bool> is_taken = gauge_.is_free;
  for (int unknown = 0; unknown < space_.size; ++unknown)
    if (!is_kept_[unknown] && (least == rising.end() || energies_[unknown] < *least))
      is_taken[unknown] = false;
  number(is_taken);
  return wanted <= room;
}

}  // namespace foucault::solid
