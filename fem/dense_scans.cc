#include "foucault/fem/dense_scans.h"

#include <Eigen/SparseCore>
#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <optional>

#include "foucault/fem/core/field_detail.h"
#include "foucault/fem/core/scan_error.h"

namespace foucault {
namespace {

/// Nodes in a stencil. One that is two narrower shows the error.
constexpr int stencil = 8;
/// Of the tolerance, for that narrower stencil. The one that is used errs several times less.
constexpr double interpolation_share = 0.3;
/// Fewer positions cost little beside the factorisations.
constexpr std::size_t fewest_positions = 200;

/// Lagrange's weights for the nodes that lie nearest to a place, from `first` on.
struct Stencil {
  std::ptrdiff_t first = 0;
  std::vector<double> weights;

  Stencil(const std::vector<double>& nodes, double place, std::ptrdiff_t width) {
    width = std::min(width, std::ssize(nodes));
    first = std::clamp<std::ptrdiff_t>(std::ranges::lower_bound(nodes, place) - nodes.begin() - width / 2, 0,
                                       std::ssize(nodes) - width);
    weights.assign(width, 1);
    for (std::ptrdiff_t i = 0; i < width; ++i)
      for (std::ptrdiff_t k = 0; k < width; ++k)
        if (k != i) weights[i] *= (place - nodes[first + k]) / (nodes[first + i] - nodes[first + k]);
  }
};

/// Evenly from the least place to the greatest; or the places themselves, if they are fewer. The two end
/// steps are halved, since a stencil that lies all to one side errs several times more.
std::vector<double> nodes_among(std::vector<double> places, double spacing) {
  if (places.empty()) return {0};
  std::ranges::sort(places);
  places.erase(std::unique(places.begin(), places.end()), places.end());
  const double steps = std::max<double>(stencil, std::ceil((places.back() - places.front()) / spacing));
  if (steps + 3 >= static_cast<double>(places.size())) return places;
  std::vector<double> nodes;
  for (int i = 0; i <= steps; ++i) nodes.push_back(std::lerp(places.front(), places.back(), i / steps));
  nodes.insert(nodes.begin() + 1, std::midpoint(nodes[0], nodes[1]));
  nodes.insert(nodes.end() - 1, std::midpoint(nodes.back(), nodes.end()[-2]));
  return nodes;
}

class Lattice {
 public:
  Lattice(const Scan& scan, double spacing_mm)
      : scan_(scan), xs_(nodes_among(scan.x_mm, spacing_mm)), zs_(nodes_among(scan.z_mm, spacing_mm)) {}

  [[nodiscard]] std::size_t size() const { return xs_.size() * zs_.size(); }

  [[nodiscard]] Inspection scanning(Inspection inspection) const {
    Scan& own = inspection.setup.scan = {{}, {}};
    for (const double z : zs_) {
      own.x_mm.insert(own.x_mm.end(), xs_.begin(), xs_.end());
      if (!scan_.z_mm.empty()) own.z_mm.resize(own.x_mm.size(), z);
    }
    return inspection;
  }

  /// Over (node, position).
  [[nodiscard]] Eigen::SparseMatrix<double> weights(int width) const {
    Eigen::SparseMatrix<double> all(std::ssize(xs_) * std::ssize(zs_), std::ssize(scan_.x_mm));
    for (Eigen::Index position = 0; position < all.cols(); ++position) {
      const Stencil along(xs_, scan_.x_mm[position], width);
      const Stencil across(zs_, scan_.z_mm.empty() ? 0 : scan_.z_mm[position], width);
      all.startVec(position);
      for (Eigen::Index k = 0; k < std::ssize(across.weights); ++k)
        for (Eigen::Index i = 0; i < std::ssize(along.weights); ++i)
          if (const double weight = across.weights[k] * along.weights[i]; weight != 0)
            all.insertBack((across.first + k) * std::ssize(xs_) + along.first + i, position) = weight;
    }
    all.finalize();
    return all;
  }

 private:
  const Scan& scan_;
  std::vector<double> xs_;
  std::vector<double> zs_;
};

/// Each scan's first reading is kept apart, so that a constant comes out exactly.
Response interpolated(Response response, const Eigen::SparseMatrix<double>& weights, Eigen::Index channels) {
  for (std::vector<Complex>* part : {&response.base, &response.delta}) {
    const Eigen::Index samples = std::ssize(*part) / (channels * weights.rows());
    std::vector<Complex> dense(samples * weights.cols() * channels);
    for (Eigen::Index sample = 0; sample < samples; ++sample) {
      const auto known =
          Eigen::MatrixXcd::Map(&(*part)[sample * weights.rows() * channels], channels, weights.rows());
      auto wanted =
          Eigen::MatrixXcd::Map(&dense[sample * weights.cols() * channels], channels, weights.cols());
      wanted = (known.colwise() - known.col(0)).eval() * weights;
      wanted.colwise() += known.col(0);
    }
    *part = std::move(dense);
  }
  return response;
}

/// In `delta`, or in what features make of `base`.
double difference(const Setup& setup, const Response& rougher, const Response& response) {
  const double in_delta = scan_error(setup, rougher.delta, response);
  if (setup.specimen.features.empty()) return in_delta;
  std::vector<Complex> rougher_base = rougher.base;
  Response variation{response.base, response.base};
  const std::size_t channels = channels_of(setup).size();
  const std::size_t per_sample = channels * setup.scan.x_mm.size();
  for (std::size_t i = 0; i < rougher_base.size(); ++i) {
    const Complex first = response.base[i - i % per_sample + i % channels];
    rougher_base[i] -= first;
    variation.delta[i] -= first;
  }
  return std::max(in_delta, feature_error(setup, rougher_base, variation));
}

class LatticeSolver : public Solver {
 public:
  LatticeSolver(std::unique_ptr<Solver> solver, double tolerance)
      : solver_(std::move(solver)), tolerance_(tolerance) {}

  Response solve(const Inspection& inspection) override {
    return thinned(inspection, {},
                   [&](const Inspection& own, Nearby) { return std::vector{solver_->solve(own)}; })
        .front();
  }

  std::vector<Response> solve_shifted(const Inspection& inspection, std::span<const double> shifts) override {
    return thinned(inspection, {},
                   [&](const Inspection& own, Nearby) { return solver_->solve_shifted(own, shifts); });
  }

  std::vector<Response> solve_nearby(const Inspection& centre, std::span<const Inspection> nearby) override {
    return thinned(centre, nearby,
                   [&](const Inspection& own, Nearby others) { return solver_->solve_nearby(own, others); });
  }

  /// At each position, and so a check on the lattice too.
  std::vector<Response> cross_check(const Inspection& inspection, std::span<const double> shifts) override {
    return solver_->cross_check(inspection, shifts);
  }

  FieldMap fields(const Inspection& inspection, const Frequency& frequency, double x, double z) override {
    return solver_->fields(inspection, frequency, x, z);
  }

 private:
  using Nearby = std::span<const Inspection>;

  /// Each shift stops at its own lattice. Nearby inspections take the centre's, so that they differ smoothly.
  [[nodiscard]] std::vector<Response> thinned(
      const Inspection& centre, Nearby nearby,
      const std::function<std::vector<Response>(const Inspection&, Nearby)>& solve) const {
    const Setup& setup = centre.setup;
    const auto scans_alike = [&](const Inspection& other) { return other.setup.scan == setup.scan; };
    if (setup.scan.x_mm.size() < fewest_positions || !centre.has_3d_bodies() ||
        !std::ranges::all_of(nearby, scans_alike))
      return solve(centre, nearby);
    // Over the detail of the field. A second lattice costs a whole solve, so this leans to the fine side.
    const double first_spacing = 0.42 * std::pow(tolerance_ / 1e-2, 1.0 / (stencil - 2));
    constexpr double step_down = 0.6;
    const Eigen::Index channels = std::ssize(channels_of(setup));
    std::vector<std::optional<Response>> found;
    const auto is_open = [](const std::optional<Response>& response) { return !response; };
    for (double spacing = first_spacing * std::ranges::min(field_details(setup)) / millimetre;
         found.empty() || std::ranges::any_of(found, is_open); spacing *= step_down) {
      const Lattice lattice(setup.scan, spacing);
      if (2 * lattice.size() > setup.scan.x_mm.size()) break;
      std::vector<Inspection> others;
      for (const Inspection& other : nearby) others.push_back(lattice.scanning(other));
      const std::vector<Response> solved = solve(lattice.scanning(centre), others);
      const Eigen::SparseMatrix<double> weights = lattice.weights(stencil),
                                        narrower = lattice.weights(stencil - 2);
      found.resize(solved.size());
      double error = 0;
      for (std::size_t i = 0; i < solved.size(); ++i) {
        if (found[i]) continue;
        Response dense = interpolated(solved[i], weights, channels);
        if (i == 0 || nearby.empty())
          error = difference(setup, interpolated(solved[i], narrower, channels), dense);
        if (error <= interpolation_share * tolerance_) found[i] = std::move(dense);
      }
    }
    const bool is_done = !found.empty() && std::ranges::none_of(found, is_open);
    std::vector<Response> responses = is_done ? std::vector<Response>(found.size()) : solve(centre, nearby);
    for (std::size_t i = 0; i < found.size(); ++i)
      if (std::optional<Response>& own = found[i]) responses[i] = std::move(*own);
    return responses;
  }

  std::unique_ptr<Solver> solver_;
  double tolerance_;
};

}  // namespace

std::unique_ptr<Solver> with_dense_scans(std::unique_ptr<Solver> solver, double tolerance) {
  return std::make_unique<LatticeSolver>(std::move(solver), tolerance);
}

}  // namespace foucault
