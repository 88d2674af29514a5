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
/// From the mean square of a floor's slope to the factor by which the shares above fall short under it.
constexpr double locking_per_shear = 1;
/// The weight of s · d below. Its terms have all phases, so they add up to less than the bound of 2.
constexpr double cross_weight = 0.7;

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
/// specimen's energy, and s · s in that which the defects take away. This finds those for one strand at a
/// time, for the source that gives the most.
class EnergyMeter {
 public:
  EnergyMeter(const Space& space, std::span<const Eigen::MatrixXcd> fields)
      : fields_(fields.begin(), fields.end()) {
    if (fields_.size() > 1) fields_[0] -= fields_[1];
    for (const DepthBasis& basis : space.bases) products_.push_back(depth_products(basis));
    for (Eigen::MatrixXcd& own : coefficients_) own.resize(fields.front().rows(), most_depths);
  }

  /// Makes a share of a solved unknown the strand's coefficient at a place, or adds it to that.
  void add(Eigen::Index place, int unknown, double share, bool keeps) {
    for (std::size_t k = 0; k < fields_.size(); ++k) {
      if (!keeps) coefficients_[k].col(place).setZero();
      coefficients_[k].col(place) += share * fields_[k].col(unknown);
    }
  }

  /// For those coefficients, of the functions of depth in `rows`.
  DepthVector energies(int slab, Part part, const std::vector<int>& rows,
                       const std::array<Eigen::RowVector2d, 2>& weights) {
    const Eigen::Index count = std::ssize(rows),
                       hat_count = std::ranges::lower_bound(rows, hats) - rows.begin();
    DepthVector found = DepthVector::Zero(count);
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
          squares_[k] = amplitude_.abs2();
        }
        found[i] += squares_[which].maxCoeff();
        if (which == 0 && fields_.size() > 1)
          found[i] += cross_weight * std::sqrt((squares_[0] * squares_[1]).maxCoeff());
      }
    }
    return found;
  }

 private:
  std::vector<Eigen::MatrixXcd> fields_;  ///< d, then s if there is one.
  std::vector<std::array<Eigen::MatrixXd, 2>> products_;
  std::array<Eigen::MatrixXcd, 2> coefficients_;
  Eigen::ArrayXcd amplitude_;
  std::array<Eigen::ArrayXd, 2> squares_;
};

}  // namespace

Selection::Selection(const Space& space, const Gauge& gauge)
    : space_(space), gauge_(gauge), is_lowest_(space.size), measured_(space.size, -1), energies_(space.size) {
  std::vector<bool> is_taken = gauge.is_free;
  // A strand goes by its unknown within the slab, or by its upper hat if it has no bubbles.
  std::vector<std::array<int, 2>> strand_of(space.size, {-1, -1});
  for (const Prism& prism : space.prisms) {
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
        const int own_order = space.modes(part)[k].order;
        for (int i = 0; i < unknowns.size(); ++i) {
          if (unknowns[i] < 0) continue;
          is_lowest_[unknowns[i]] = own_order == 1 && i < hats;
          if (own_order > 1 || i >= hats + prism.likely_bubbles) is_taken[unknowns[i]] = false;
        }
      }
  }
  number(is_taken);
}

void Selection::number(const std::vector<bool>& is_taken) {
  numbers_.assign(space_.size, -1);
  size_ = 0;
  for (int unknown = 0; unknown < space_.size; ++unknown)
    if (is_taken[unknown]) numbers_[unknown] = size_++;
}

std::array<Eigen::MatrixX2d, 2> Selection::strand_weights(const WeakForm& form, const Frequency& frequency,
                                                          bool has_sound) const {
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
        const Eigen::MatrixX2d own = form.energies(index, part, which == 0 ? flawed : removed);
        for (Eigen::Index k = 0; k < own.rows(); ++k)
          if (const int strand = strands_of_[index][part][k]; strand >= 0)
            weights[which].row(strand) += own.row(k);
      }
  }
  return weights;
}

void Selection::learn(const WeakForm& form, const Frequency& frequency,
                      std::span<const Eigen::MatrixXcd> fields, double unit) {
  if (weights_[0].size() == 0) {
    weights_ = strand_weights(form, frequency, fields.size() > 1);
    // Under a steep floor a field is made of many functions together, and each alone seems to be of no use.
    for (std::size_t prism = 0; prism < strands_of_.size(); ++prism) {
      const double locking = 1 + locking_per_shear * form.shear(prism);
      for (const std::vector<int>& of_part : strands_of_[prism])
        for (const int strand : of_part)
          if (strand >= 0) strands_[strand].locking = std::max(strands_[strand].locking, locking);
    }
  }
  EnergyMeter meter(space_, fields);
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
      for (Eigen::Index i = 0; i < found.size(); ++i)
        (is_guess ? guessed : measured_)[unknowns[rows[i]]] = unit * found[i];
    }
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
      for (const int parent : mode.parents) follow(beside[parent], std::min(1.0, strand.locking * per_order));
      // Inside a cell, the node function of order 2 follows those of its sides.
      for (int side = 0; side < 4 && strand.part != lateral && mode.entity == 8 && mode.order == 2; ++side)
        follow(beside[4 + side * (space_.plan.order() - 1)], std::min(1.0, strand.locking * per_order));
      // The bubbles of a slab's two ends take turns.
      if (foreseen == 0 && mode.parents.empty() && measured_[unknown] < 0)
        for (int before = std::max(hats, i - 2); before < i; ++before) follow(unknowns[before], per_bubble);
      energies_[unknown] =
          std::max({energies_[unknown], measured_[unknown],
                    measured_[unknown] < 0 ? foreseen : std::min(1.0, strand.locking * doubt) * foreseen});
    }
    // A bubble needs those before it.
    for (Eigen::Index i = unknowns.size() - 1; i > hats; --i)
      energies_[unknowns[i - 1]] = std::max(energies_[unknowns[i - 1]], energies_[unknowns[i]]);
  }
}

void Selection::unite(const Selection& other) {
  std::vector<bool> is_taken(space_.size);
  for (int unknown = 0; unknown < space_.size; ++unknown)
    is_taken[unknown] = numbers_[unknown] >= 0 || other.numbers_[unknown] >= 0;
  number(is_taken);
}

void Selection::choose(double allowed) {
  std::vector<double> rising;
  double allowed_left = allowed;
  for (int unknown = 0; unknown < space_.size; ++unknown)
    if (gauge_.is_free[unknown] && !is_lowest_[unknown]) {
      // Most are negligible even all together, and need no sorting.
      if (energies_[unknown] * space_.size < allowed)
        allowed_left -= energies_[unknown];
      else
        rising.push_back(energies_[unknown]);
    }
  std::ranges::sort(rising);
  auto least = rising.begin();
  for (double sum = 0; least != rising.end() && (sum += *least) <= allowed_left;) ++least;
  std::vector<bool> is_taken = gauge_.is_free;
  for (int unknown = 0; unknown < space_.size; ++unknown)
    if (!is_lowest_[unknown] && (least == rising.end() || energies_[unknown] < *least))
      is_taken[unknown] = false;
  number(is_taken);
}

}  // namespace foucault::solid
