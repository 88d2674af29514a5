#include "foucault/fem/drives/sweep.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "foucault/fem/core/scan_error.h"
#include "foucault/fem/drives/mode_fit.h"
#include "foucault/fem/drives/scan_sizes.h"

namespace foucault::drives {
namespace {

constexpr std::size_t fewest_frequencies = 24;
/// So many solved frequencies on each side give a reading. Further ones would add more noise than knowledge.
constexpr std::ptrdiff_t neighbours = 5;
constexpr std::size_t fewest_to_test = 7;
/// Leaving a frequency out doubles a gap, which makes the error there five to thirty times as large.
constexpr double error_per_miss = 0.3;

/// Between the first frequencies, in nepers. The error of the interpolation falls as exp(-π² / spacing).
double first_spacing(double tolerance) { return pi * pi / (5.5 - std::log(tolerance)); }

/// The weights of some solved frequencies for others. They are complex, for each real and imaginary part.
ComplexRows weights_for(std::span<const double> solved, std::span<const double> wanted, double tolerance) {
  const Eigen::ArrayXd rates = decay_rates(solved.front(), solved.back());
  std::vector<Complex> nodes;
  for (const double hz : solved) nodes.emplace_back(0, hz);
  Eigen::MatrixXd targets(rates.size(), 2 * wanted.size());
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const Eigen::ArrayXcd answers = rates / (Complex(0, wanted[i]) + rates);
    targets.col(i) = answers.real();
    targets.col(wanted.size() + i) = answers.imag();
  }
  const RealRows weights = fit_modes(nodes, rates, targets, 0.03 * tolerance).weights;
  return weights.topRows(wanted.size()) + Complex(0, 1) * weights.bottomRows(wanted.size());
}

class Sweep {
 public:
  Sweep(const Call& call, double tolerance)
      : call_(call),
        centre_(*call.inspections.front()),
        channels_(channels_of(centre_.setup)),
        tolerance_(tolerance) {
    const std::vector<double>& listed = centre_.setup.drive.frequencies_hz;
    open_.insert(listed.begin(), listed.end());
    for (const Body& defect : centre_.defects)
      cover_ = std::min(cover_, std::max(bounding_box(defect).top, 0.0));
  }

  std::vector<Response> solve() {
    for (std::set<double> next = first_frequencies(); !next.empty(); next = next_frequencies()) add(next);
    const std::vector<double>& listed = centre_.setup.drive.frequencies_hz;
    std::multimap<double, std::size_t> rows;
    for (const double hz : listed) rows.emplace(hz, rows.size());
    const std::size_t width = solved_.begin()->second.front().base.size();
    for (Response& response : responses_) {
      response.base.resize(listed.size() * width);
      response.delta.resize(listed.size() * width);
      response.estimated_error = std::max(response.estimated_error, error_);
    }
    const auto store = [&](double hz, Complex* all, const Complex* readings) {
      for (auto [row, end] = rows.equal_range(hz); row != end; ++row)
        std::copy_n(readings, width, all + row->second * width);
    };
    for (auto node = solved_.begin(); node != solved_.end(); ++node) {
      const std::vector<double> wanted = open_after(node);
      const Stencil stencil = stencil_for(wanted, node, false);
      for (std::size_t i = 0; i < responses_.size(); ++i) {
        for (const auto part : {&Response::base, &Response::delta}) {
          store(node->first, (responses_[i].*part).data(), (node->second[i].*part).data());
          if (wanted.empty()) continue;
          const ComplexRows values = interpolated(stencil, i, part, part == &Response::delta ? passes_ : 0);
          for (std::size_t k = 0; k < wanted.size(); ++k)
            store(wanted[k], (responses_[i].*part).data(), &values(k, 0));
        }
      }
    }
    return std::move(responses_);
  }

 private:
  using Node = std::map<double, std::vector<Response>>::const_iterator;
  using Part = std::vector<Complex> Response::*;

  struct Stencil {
    std::vector<double> solved;
    std::vector<double> wanted;
    ComplexRows weights;
  };

  /// The open frequency that is nearest to `hz` by ratio, if any lies between the bounds.
  void choose_near(double hz, double low, double high, std::set<double>& chosen) const {
    std::vector<double> near;
    const auto above = open_.lower_bound(hz);
    if (above != open_.end() && *above <= high) near.push_back(*above);
    if (above != open_.begin() && *std::prev(above) >= low) near.push_back(*std::prev(above));
    if (!near.empty())
      chosen.insert(std::ranges::min(near, {}, [&](double each) { return std::abs(std::log(each / hz)); }));
  }

  /// Evenly by ratio, and closer at the ends, where the neighbours lie on one side.
  [[nodiscard]] std::set<double> first_frequencies() const {
    const double lowest = *open_.begin();
    const double span = std::log(*open_.rbegin() / lowest);
    const int gaps = std::max(4, static_cast<int>(std::ceil(span / first_spacing(tolerance_))));
    std::set<double> chosen;
    const auto choose = [&](double place) {
      choose_near(lowest * std::exp(span * place / gaps), 0, infinity, chosen);
    };
    for (int i = 0; i <= gaps; ++i) choose(i);
    choose(0.4);
    choose(gaps - 0.4);
    return chosen;
  }

  void add(const std::set<double>& frequencies) {
    const std::vector<Response> responses = call_.solve({{frequencies.begin(), frequencies.end()}});
    responses_.resize(responses.size());
    for (std::size_t i = 0; i < responses.size(); ++i) {
      const Response& response = responses[i];
      responses_[i].append({{}, {}, response.estimated_error, response.unknowns});
      const std::ptrdiff_t width = std::ssize(response.base) / std::ssize(frequencies);
      for (std::ptrdiff_t first = 0; const double hz : frequencies) {
        solved_[hz].push_back({{response.base.begin() + first, response.base.begin() + first + width},
                               {response.delta.begin() + first, response.delta.begin() + first + width}});
        open_.erase(hz);
        first += width;
      }
    }
  }

  [[nodiscard]] std::vector<double> open_after(Node node) const {
    if (std::next(node) == solved_.end()) return {};
    return {open_.upper_bound(node->first), open_.lower_bound(std::next(node)->first)};
  }

  /// For frequencies just above a node, or for its own if it is left out.
  [[nodiscard]] Stencil stencil_for(const std::vector<double>& wanted, Node node, bool is_left_out) const {
    Stencil stencil{.wanted = wanted};
    if (wanted.empty()) return stencil;
    const std::ptrdiff_t place = std::distance(solved_.begin(), node);
    const std::ptrdiff_t first = std::max<std::ptrdiff_t>(place - neighbours + (is_left_out ? 0 : 1), 0);
    const std::ptrdiff_t last = std::min(place + neighbours + 1, std::ssize(solved_));
    for (auto each = std::next(solved_.begin(), first); each != std::next(solved_.begin(), last); ++each)
      if (!is_left_out || each != node) stencil.solved.push_back(each->first);
    stencil.weights = weights_for(stencil.solved, wanted, tolerance_);
    return stencil;
  }

  /// The logarithm of what a field keeps on one way through the metal over the defects.
  [[nodiscard]] Complex log_transmission(double hz) const {
    Complex sum = 0;
    double left = cover_ == infinity ? 0 : cover_;
    for (const auto& [thickness, material] : centre_.setup.specimen.layers) {
      const double skins = std::clamp(left, 0.0, thickness) / material.skin_depth(hz);
      // The 0.05 moves the root's branch point away from s = 0, where the signal has none of that kind.
      sum -= std::sqrt(Complex(0.05, 2 * skins * skins));
      left -= thickness;
    }
    return sum;
  }

  /// What is interpolated is a flux, over its fading on so many passes through the cover.
  [[nodiscard]] ComplexRows interpolated(const Stencil& stencil, std::size_t response, Part part,
                                         int passes) const {
    // It only keeps the factors in range. A complex one would make the modes' amplitudes complex.
    const double middle = log_transmission(stencil.wanted.front()).real();
    const auto scale = [&](auto&& row, double hz, int power) {
      row *= std::exp(1.0 * power * passes * (log_transmission(hz) - middle));
      const Complex of_coil = power > 0 ? Complex(0, hz) : Complex(0, -1 / hz);
      for (Eigen::Index i = 0; i < row.size(); ++i)
        if (channels_[i % channels_.size()].is_coil()) row[i] *= of_coil;
    };
    ComplexRows known(stencil.solved.size(), solved_.begin()->second.front().base.size());
    for (Eigen::Index i = 0; i < known.rows(); ++i) {
      known.row(i) = rows_of(solved_.at(stencil.solved[i])[response].*part, 1);
      scale(known.row(i), stencil.solved[i], -1);
    }
    ComplexRows values = times(stencil.weights, real_then_imaginary(known));
    for (Eigen::Index i = 0; i < values.rows(); ++i) scale(values.row(i), stencil.wanted[i], 1);
    return values;
  }

  /// By how much a solved frequency's neighbours miss it.
  [[nodiscard]] double miss(const Stencil& stencil, Node node, int passes) const {
    const Setup& setup = centre_.setup;
    double worst = 0;
    for (std::size_t i = 0; i < call_.judged; ++i) {
      const Response& own = node->second[i];
      const ComplexRows base = rows_of(own.base, 1);
      const ComplexRows delta = interpolated(stencil, i, &Response::delta, passes);
      const RealRows base_miss = (interpolated(stencil, i, &Response::base, 0) - base).cwiseAbs();
      worst = std::max({worst, scan_error(setup, {delta.data(), own.delta.size()}, own),
                        worst_ratio(base_miss, base_sizes(setup, base, scan_peaks(setup, base.cwiseAbs())))});
    }
    return worst;
  }

  /// The middles of the gaps beside each frequency that its neighbours miss.
  std::set<double> next_frequencies() {
    if (solved_.size() < fewest_to_test) return open_.empty() ? open_ : halved_gaps();
    std::vector<std::pair<Node, Stencil>> tests;
    for (auto node = std::next(solved_.cbegin()); std::next(node) != solved_.end(); ++node)
      if (!open_after(std::prev(node)).empty() || !open_after(node).empty())
        tests.emplace_back(node, stencil_for({node->first}, node, true));
    // The field passes the cover twice, or once or not at all if coils lie beyond it. The readings tell.
    std::optional<std::set<double>> fewest;
    for (const int passes : {2, 1, 0}) {
      std::set<double> chosen;
      double worst = 0;
      for (const auto& [node, stencil] : tests) {
        const double error = error_per_miss * miss(stencil, node, passes);
        worst = std::max(worst, error);
        if (error <= tolerance_) continue;
        halve_gap_after(std::prev(node), chosen);
        halve_gap_after(node, chosen);
      }
      if (!fewest || std::pair(chosen.size(), worst) < std::pair(fewest->size(), error_))
        std::tie(fewest, passes_, error_) = std::tuple(chosen, passes, worst);
    }
    return *fewest;
  }

  void halve_gap_after(Node node, std::set<double>& chosen) const {
    const double high = std::next(node)->first;
    choose_near(std::sqrt(node->first * high), node->first, high, chosen);
  }

  [[nodiscard]] std::set<double> halved_gaps() const {
    std::set<double> chosen;
    for (auto node = solved_.begin(); std::next(node) != solved_.end(); ++node) halve_gap_after(node, chosen);
    return chosen;
  }

  const Call& call_;
  const Inspection& centre_;
  std::vector<Channel> channels_;
  double tolerance_;
  double cover_ = infinity;  // the depth of the highest defect
  std::set<double> open_;
  std::map<double, std::vector<Response>> solved_;
  std::vector<Response> responses_;
  int passes_ = 0;
  double error_ = 0;
};

}  // namespace

bool is_long_sweep(const Inspection& inspection) {
  const Setup& setup = inspection.setup;
  const std::vector<double>& frequencies = setup.drive.frequencies_hz;
  return frequencies.size() >= fewest_frequencies && std::ranges::min(frequencies) > 0 &&
         inspection.is_linear() && setup.drive.harmonics.empty();
}

std::vector<Response> solve_sweep(const Call& call, double tolerance) {
  return Sweep(call, tolerance).solve();
}

}  // namespace foucault::drives
