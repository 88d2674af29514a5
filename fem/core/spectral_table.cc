#include "foucault/fem/core/spectral_table.h"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <cstring>

#include "foucault/support/dense/products.h"
#include "foucault/support/vector_clones.h"

namespace foucault {
namespace {

// A panel this part of its distance from a singularity interpolates to 1e-7.
constexpr double panel_per_distance = 0.6;

using NodeMatrix = Eigen::Matrix<double, 8, 8>;

/// Chebyshev-Lobatto nodes on [-1, 1]: neighbouring panels share their ends.
double table_node(int i) { return -std::cos(pi * i / 7); }

/// Samples a vector function on a panel and returns each entry's coefficients of 1, t, t²...
template <class Value>
std::vector<Value> panel_coefficients(const std::function<std::vector<Value>(double)>& function, double from,
                                      double to) {
  static const NodeMatrix to_powers = NodeMatrix::NullaryExpr([](Eigen::Index i, Eigen::Index power) {
                                        return std::pow(table_node(i), power);
                                      }).inverse();
  std::vector<Value> coefficients;
  for (int i = 0; i < 8; ++i) {
    const std::vector<Value> values = function(std::lerp(from, to, (table_node(i) + 1) / 2));
    coefficients.resize(8 * values.size());
    for (std::size_t k = 0; k < values.size(); ++k)
      for (int power = 0; power < 8; ++power) coefficients[8 * k + power] += to_powers(power, i) * values[k];
  }
  return coefficients;
}

std::size_t panel_holding(const std::vector<double>& breaks, double value) {
  return std::upper_bound(breaks.begin() + 1, breaks.end() - 1, value) - breaks.begin() - 1;
}

using TableRow = std::array<Complex, SpectralTable::terms>;
using TableTile = std::array<TableRow, SpectralTable::terms>;

/// Two complex coefficients in one vector register.
using TwoTerms [[gnu::vector_size(32)]] = double;
constexpr std::size_t term_pairs = SpectralTable::terms / 2;

/// Horner's rule for a row of polynomials at once.
[[gnu::always_inline]] inline void sum_powers(const TableTile& coefficients, double place, TwoTerms* sums) {
  for (std::size_t pair = 0; pair < term_pairs; ++pair) {
    TwoTerms sum{};
    for (std::size_t power = SpectralTable::terms; power-- > 0;) {
      TwoTerms term;
      std::memcpy(&term, &coefficients[power][2 * pair], sizeof term);
      sum = sum * place + term;
    }
    sums[pair] = sum;
  }
}

FOUCAULT_VECTOR_CLONES TableRow row_of_tile(const TableTile& tile, double down) {
  TwoTerms sums[term_pairs];
  sum_powers(tile, down, sums);
  TableRow row;
  std::memcpy(static_cast<void*>(row.data()), sums, sizeof sums);
  return row;
}

/// The values at the first of the lateral distances, and at those after it that lie in the same panel.
/// Returns their number.
FOUCAULT_VECTOR_CLONES std::size_t evaluate_tile(const TableTile& tile, const SpectralTable::Panel& panel,
                                                 double down, std::span<const double> laterals,
                                                 Complex* values) {
  TwoTerms sums[term_pairs];
  sum_powers(tile, down, sums);
  std::size_t count = 0;
  do {
    const double across = panel.place(laterals[count]);
    TwoTerms even_and_odd = sums[term_pairs - 1];
    for (std::size_t pair = term_pairs - 1; pair-- > 0;)
      even_and_odd = even_and_odd * (across * across) + sums[pair];
    values[count++] = {even_and_odd[0] + across * even_and_odd[2],
                       even_and_odd[1] + across * even_and_odd[3]};
  } while (count < laterals.size() && panel.holds(laterals[count]));
  return count;
}

double distance_to_nearest(const std::vector<double>& places, double value) {
  double distance = infinity;
  for (const double place : places) distance = std::min(distance, std::abs(value - place));
  return distance;
}

/// Breaks at all the stops, and between them no further apart than `size` allows at either end.
std::vector<double> graded_breaks(std::vector<double> stops, const std::function<double(double)>& size) {
  std::ranges::sort(stops);
  std::vector<double> breaks{stops.front()};
  for (const double stop : stops) {
    while (breaks.back() < stop) {
      const double from = breaks.back();
      const double step = std::min(size(from), size(std::min(from + size(from), stop)));
      breaks.push_back(stop - from < 1.1 * step ? stop : from + std::min(step, (stop - from) / 2));
    }
  }
  return breaks;
}

}  // namespace

SpectralTable::SpectralTable(std::vector<double> lateral_breaks, std::vector<double> depth_breaks,
                             Weights weights, Profile profile)
    : lateral_breaks_(std::move(lateral_breaks)),
      depth_breaks_(std::move(depth_breaks)),
      weights_(std::move(weights)),
      profile_(std::move(profile)),
      panel_weights_(lateral_breaks_.size()),
      panel_profiles_(depth_breaks_.size()),
      tiles_(lateral_breaks_.size() * depth_breaks_.size()) {}

void SpectralTable::evaluate(double depth, std::span<const double> laterals, std::span<Complex> values) {
  const auto [row, down] = row_at(depth);
  Panel panel{panel_holding(lateral_breaks_, laterals.empty() ? 0 : laterals.front())};
  for (std::size_t i = 0; i < laterals.size();) {
    panel = panel_at(laterals[i], panel.index);
    i += evaluate_tile(tile(panel.index, row), panel, down, laterals.subspan(i), &values[i]);
  }
}

SpectralTable::Panel SpectralTable::panel_at(double lateral, std::size_t near) const {
  while (near > 0 && lateral < lateral_breaks_[near]) --near;
  while (near + 2 < lateral_breaks_.size() && lateral > lateral_breaks_[near + 1]) ++near;
  const double from = lateral_breaks_[near];
  const double to = lateral_breaks_[near + 1];
  return {near, from, to, 2 / (to - from)};
}

std::array<Complex, SpectralTable::terms> SpectralTable::polynomial(const Panel& panel, double depth) {
  const auto [row, down] = row_at(depth);
  return row_of_tile(tile(panel.index, row), down);
}

std::pair<std::size_t, double> SpectralTable::row_at(double depth) const {
  const std::size_t row = panel_holding(depth_breaks_, depth);
  return {row, 2 * (depth - depth_breaks_[row]) / (depth_breaks_[row + 1] - depth_breaks_[row]) - 1};
}

const SpectralTable::Tile& SpectralTable::tile(std::size_t lateral_panel, std::size_t depth_panel) {
  std::unique_ptr<Tile>& known = tiles_[depth_panel * lateral_breaks_.size() + lateral_panel];
  if (!known) {
    known = std::make_unique<Tile>();
    compute_tile(lateral_panel, depth_panel, *known);
  }
  return *known;
}

void SpectralTable::compute_tile(std::size_t lateral_panel, std::size_t depth_panel, Tile& result) {
  std::vector<double>& weights = panel_weights_[lateral_panel];
  if (weights.empty())
    weights =
        panel_coefficients(weights_, lateral_breaks_[lateral_panel], lateral_breaks_[lateral_panel + 1]);
  std::vector<Complex>& profile = panel_profiles_[depth_panel];
  if (profile.empty())
    profile = panel_coefficients(profile_, depth_breaks_[depth_panel], depth_breaks_[depth_panel + 1]);
  const Eigen::Index wavenumbers = std::ssize(weights) / terms;
  const ComplexRows transposed = transposed_times(RealRows::Map(weights.data(), wavenumbers, terms),
                                                  ComplexRows::Map(profile.data(), wavenumbers, terms));
  for (std::size_t i = 0; i < terms; ++i)
    for (std::size_t j = 0; j < terms; ++j) result[i][j] = transposed(j, i);
}

std::vector<double> lateral_breaks(const std::vector<double>& edges, double clearance) {
  std::vector<double> stops = edges;
  stops.insert(stops.end(), {0, table_reach});
  return graded_breaks(stops, [&](double lateral) {
    return panel_per_distance * std::hypot(clearance, distance_to_nearest(edges, lateral));
  });
}

std::vector<double> depth_breaks(const Setup& setup, const Frequency& frequency, double first,
                                 const std::vector<double>& source_faces, double finest) {
  const std::vector<double> interfaces = setup.specimen.interface_depths();
  const bool is_lit_from_beyond =
      std::ranges::any_of(source_faces, [&](double face) { return face > interfaces.back(); });
  std::vector<double> stops = interfaces;
  stops.insert(stops.end(), source_faces.begin(), source_faces.end());
  std::erase_if(stops, [&](double depth) { return depth <= first; });
  stops.insert(stops.end(), {first, table_reach});
  return graded_breaks(stops, [&](double depth) {
    const double for_source = panel_per_distance * std::max(finest, distance_to_nearest(source_faces, depth));
    const double skin = setup.specimen.material_at(depth).skin_depth(frequency.highest_hz);
    if (!std::isfinite(skin)) return for_source;
    // Thirty skin depths in, nothing is left to resolve.
    const std::size_t layer = panel_holding(interfaces, depth);
    const double into_layer =
        std::min(depth - interfaces[layer], is_lit_from_beyond ? interfaces[layer + 1] - depth : infinity);
    const double thickest = skin * std::sqrt(frequency.highest_hz / frequency.lowest_hz);
    // Of a band, the skins that are thinner than a tenth of this depth have faded.
    const double felt = std::clamp(into_layer / 10, skin, thickest);
    return std::min(for_source, std::max(1.2 * felt, into_layer - 30 * thickest));
  });
}

}  // namespace foucault
