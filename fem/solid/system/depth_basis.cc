#include "foucault/fem/solid/system/depth_basis.h"

#include <Eigen/QR>

#include "foucault/fem/core/gauss.h"

namespace foucault::solid {
namespace {

using Term = DepthBasis::Term;

/// Across fewer decay lengths than this, polynomials serve as well as an exponential.
constexpr double least_rate = 2.5;

/// The shortest decay length at a wall, over its thinnest layer.
constexpr double depth_thinning = 0.25;

/// Halves ever smaller towards both ends, until the last resolves the quickest term.
std::vector<double> panel_ends(const std::vector<Term>& terms) {
  constexpr double panel_ratio = 3;
  std::vector<double> ends{0, 0.5, 1};
  for (const bool from_bottom : {false, true}) {
    double quickest = 0;
    for (const Term& term : terms)
      if (term.is_from_bottom == from_bottom) quickest = std::max(quickest, std::abs(term.rate));
    for (double width = 0.5; width * quickest > 2;)
      ends.push_back(from_bottom ? 1 - (width /= panel_ratio) : width /= panel_ratio);
  }
  std::ranges::sort(ends);
  return ends;
}

class TermChooser {
 public:
  TermChooser(const Stack& stack, const Sizes& sizes) : stack_(stack), scene_(stack.scene()), sizes_(sizes) {}

  [[nodiscard]] std::vector<Term> of_slab(std::size_t index) const {
    const Stack::Slab& slab = stack_.slabs()[index];
    const Resolution& resolution = sizes_.resolution();
    std::vector<Term> terms;
    // A tube's bore is crossed by fields that vary as powers of the radius.
    const bool is_bore = index == 0 && scene_.girth() > 0;
    const int degree = slab.is_outer && !is_bore ? 1 : resolution.depth_degree;
    for (int power = 2; power <= degree; ++power)
      terms.push_back(
          {.power = power, .reach = power == 2 ? infinity : resolution.reach * slab.thickest / (power - 1)});
    const double slowest = std::max(least_rate, 2.0 * degree);
    for (const bool from_bottom : {false, true}) {
      if (slab.is_outer && from_bottom != (index == 0)) continue;
      add_skin(slab, from_bottom, terms);
      const double quickest = slab.thickest / finest_at(slab, from_bottom);
      const int steps =
          static_cast<int>(std::floor(std::log(quickest / slowest) / std::log(resolution.ladder) + 0.5));
      for (int step = 0; step <= steps && quickest > slowest; ++step) {
        const double rate = quickest * std::pow(resolution.ladder, -step);
        terms.push_back(
            {.rate = rate, .is_from_bottom = from_bottom, .reach = resolution.reach * slab.thickest / rate});
      }
    }
    std::ranges::stable_sort(terms, std::greater(), &Term::reach);
    return terms;
  }

 private:
  /// The shortest decay length at one of a slab's levels.
  [[nodiscard]] double finest_at(const Stack::Slab& slab, bool at_bottom) const {
    const double depth = at_bottom ? slab.usual.bottom : slab.usual.top;
    const bool is_face = depth == (at_bottom ? slab.layer.bottom : slab.layer.top);
    const double smooth =
        (scene_.probe_detail + scene_.cover_over({depth, depth})) * sizes_.resolution().cell / 8;
    double finest = scene_.dimming_at(depth) < dead_fading ? smooth : infinity;
    for (std::size_t i = 0; i < scene_.pieces.size(); ++i) {
      const Piece& piece = scene_.pieces[i];
      const double gap = piece.range.gap_to(is_face ? DepthRange{depth, depth} : slab.layer);
      // Where a void's wall meets a face at right angles, only a jump in permeability is singular.
      const bool is_mild =
          is_face && !scene_.is_magnetic_at(piece) && piece.material == Material{} && ends_in_air(depth);
      const double own = depth_thinning * sizes_.finest_at(i) * (is_mild ? 3 : 1);
      if (is_face || gap == 0) finest = std::min(finest, own + gap / 2);
    }
    return finest;
  }

  [[nodiscard]] bool ends_in_air(double depth) const {
    const Specimen& specimen = scene_.setup.specimen;
    const double step = 1e-9 * scene_.probe_size;
    return specimen.material_at(depth - step).conductivity == 0 ||
           specimen.material_at(depth + step).conductivity == 0;
  }

  /// The wave of the slab's own material, and that of the best conductor that fills a piece of it.
  void add_skin(const Stack::Slab& slab, bool from_bottom, std::vector<Term>& terms) const {
    const double depth = from_bottom ? slab.usual.bottom : slab.usual.top;
    const double own = scene_.setup.specimen.material_at((slab.usual.top + slab.usual.bottom) / 2)
                           .skin_depth(scene_.frequency.highest_hz);
    double filling = infinity;
    bool is_opened = false;
    for (const Piece& piece : scene_.pieces) {
      if (!slab.is_outer && piece.range.top < slab.layer.bottom && piece.range.bottom > slab.layer.top)
        filling = std::min(filling, piece.material.skin_depth(scene_.frequency.highest_hz));
      is_opened =
          is_opened || (piece.range.gap_to({depth, depth}) == 0 && !piece.is_narrow && ends_in_air(depth));
    }
    const bool is_lit = is_opened || (scene_.dimming_at(depth) < dead_fading &&
                                      (!from_bottom || scene_.is_lit_from_beyond || ends_in_air(depth)));
    const auto add = [&](double skin, double reach) {
      const double rate = (slab.usual.bottom - slab.usual.top) / skin;
      if (rate < least_rate) return;
      for (const Complex amplitude : {Complex(1), Complex(0, 1)})
        terms.push_back({Complex(rate, rate), amplitude, from_bottom, 0, reach});
    };
    const double reach = sizes_.resolution().reach;
    if (is_lit || finest_at(slab, from_bottom) < own) add(own, is_lit ? infinity : reach * own);
    if (filling < own / 2 || (filling > 2 * own && filling < infinity)) add(filling, reach * filling);
  }

  const Stack& stack_;
  const Scene& scene_;
  const Sizes& sizes_;
};

}  // namespace

DepthBasis::DepthBasis(std::vector<Term> terms) : terms_(std::move(terms)) {
  constexpr std::size_t points_per_panel = 8;
  const std::vector<double> ends = panel_ends(terms_);
  const Eigen::Index count = std::ssize(ends) * points_per_panel - points_per_panel + 2;
  nodes = Eigen::VectorXd::Ones(count);
  weights = Eigen::VectorXd::Zero(count);
  nodes[0] = 0;
  for (Eigen::Index panel = 1, i = 1; panel < std::ssize(ends); ++panel)
    for (const GaussPoint& point : gauss_rule(points_per_panel)) {
      nodes[i] = std::lerp(ends[panel - 1], ends[panel], point.position);
      weights[i++] = point.weight * (ends[panel] - ends[panel - 1]);
    }

  // A term that the earlier ones all but span would only add rounding.
  constexpr double least_novelty = 1e-4;
  for (Eigen::Index size = 1; size <= std::ssize(terms_) + 1; ++size) {
    const Eigen::MatrixXd slopes = weights.cwiseSqrt().asDiagonal() * raw(nodes, 1).leftCols(size);
    const Eigen::MatrixXd triangle =
        slopes.householderQr().matrixQR().topRows(size).triangularView<Eigen::Upper>();
    if (std::abs(triangle(size - 1, size - 1)) < least_novelty * slopes.col(size - 1).norm()) {
      terms_.erase(terms_.begin() + --size - 1);
      continue;
    }
    mixture_ = triangle.triangularView<Eigen::Upper>().solve(Eigen::MatrixXd::Identity(size, size));
  }
  mixture_(0, 0) = 1;

  const Eigen::MatrixXd slopes = raw(nodes, 1) * mixture_;
  const Eigen::Index bubbles = std::ssize(terms_);
  to_discontinuous = slopes.transpose() * weights.asDiagonal();
  // A bubble's coefficient is ∫ f′ D, by parts.
  to_continuous = Eigen::MatrixXd::Zero(bubbles + 2, count);
  to_continuous(0, 0) = to_continuous(1, count - 1) = 1;
  auto by_parts = to_continuous.bottomRows(bubbles);
  by_parts = -(raw(nodes, 2) * mixture_).rightCols(bubbles).transpose() * weights.asDiagonal();
  by_parts.col(0) = -slopes.row(0).tail(bubbles).transpose();
  by_parts.col(count - 1) = slopes.row(count - 1).tail(bubbles).transpose();
  // The hats must come out exactly, or thin slabs would turn the rule's error into a field.
  const Eigen::VectorXd of_one = by_parts.rowwise().sum();
  const Eigen::VectorXd of_ramp = by_parts * nodes;
  by_parts.col(0) -= of_one - of_ramp;
  by_parts.col(count - 1) -= of_ramp;
}

Eigen::MatrixXd DepthBasis::raw(const Eigen::VectorXd& places, int derivative) const {
  const auto of_power = [&](int power, double place) {
    double factor = 1;
    for (int i = 0; i < derivative; ++i) factor *= power - i;
    return factor == 0 ? 0 : factor * std::pow(place - 0.5, power - derivative);
  };
  Eigen::MatrixXd values(places.size(), terms_.size() + 1);
  for (Eigen::Index i = 0; i < places.size(); ++i) {
    values(i, 0) = of_power(1, places[i]);
    for (Eigen::Index k = 1; k < values.cols(); ++k) {
      const Term& term = terms_[k - 1];
      const Complex slope = term.is_from_bottom ? term.rate : -term.rate;
      values(i, k) = term.power > 0
                         ? of_power(term.power, places[i])
                         : std::real(term.amplitude * std::pow(slope, derivative) *
                                     std::exp(slope * (term.is_from_bottom ? places[i] - 1 : places[i])));
    }
  }
  return values;
}

DepthBasis::Values DepthBasis::at(const Eigen::VectorXd& places) const {
  const Eigen::Index bubbles = std::ssize(terms_);
  Values values{Eigen::MatrixXd(places.size(), bubbles + 2), Eigen::MatrixXd(places.size(), bubbles + 2),
                raw(places, 1) * mixture_};
  Eigen::MatrixXd hats(places.size(), 2);
  hats << 1 - places.array(), places;
  const Eigen::MatrixXd at_ends = (raw(Eigen::Vector2d(0, 1), 0) * mixture_).rightCols(bubbles);
  // The bubbles' slopes have no mean, but for the rule's error.
  values.discontinuous.rightCols(bubbles).rowwise() -= at_ends.row(1) - at_ends.row(0);
  values.continuous << hats, (raw(places, 0) * mixture_).rightCols(bubbles) - hats * at_ends;
  values.slopes << -values.discontinuous.col(0), values.discontinuous;
  return values;
}

int DepthBasis::bubbles_at(double distance) const {
  return static_cast<int>(
      std::ranges::count_if(terms_, [&](const Term& term) { return term.reach > distance; }));
}

std::vector<DepthBasis> depth_bases(const Stack& stack, const Sizes& sizes) {
  const TermChooser chooser(stack, sizes);
  std::vector<DepthBasis> bases;
  for (std::size_t slab = 0; slab < stack.slabs().size(); ++slab) bases.emplace_back(chooser.of_slab(slab));
  return bases;
}

}  // namespace foucault::solid
