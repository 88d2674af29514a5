#include "foucault/fem/plate/grid/slot_plan.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "foucault/fem/core/layer_wave.h"
#include "foucault/fem/plate/incident/side_view.h"

namespace foucault::plate {
namespace {

// These constants were measured to balance the errors of the three axes over thick and thin skins, magnetic
// plates and flat coils. They decide only the cost: the refinement checks the outcome for every case.

/// A number that grows by the same factor at each level.
struct Geometric {
  double first;
  double factor;
  [[nodiscard]] double at(double level) const { return first * std::pow(factor, level); }
};

/// The spacing of decay rates in their logarithm. The error of a sum of exponentials falls as
/// exp(-constant / spacing), so the rates in a decade grow linearly with the level.
struct RateSpacing {
  double span;
  double first_count;
  [[nodiscard]] double at(double level) const { return span / (level + first_count); }
};

/// The probe's spectrum is sampled from where its largest coil is still a point dipole, to where its finest
/// length has damped the field by e⁻¹⁰, closely enough to place a wavenumber to 6 %.
constexpr double lowest_wavenumber_times_size = 0.05;
constexpr double highest_wavenumber_times_finest = 10;
constexpr double wavenumbers_per_neper = 16;
/// The share of that spectrum that may go unresolved. It falls as the error should.
constexpr Geometric unresolved_share{0.07, 1.0 / 3};

/// The steepest decay at an edge is the highest of three rates. The field is singular there, so the first is
/// far above the inverse of the slot's size and grows fastest.
constexpr Geometric edge_rate_times_size{15, 2.2};
/// A skin is smooth, except where two of them meet in the edge.
constexpr Geometric edge_rate_times_skin{2, 1.6};
/// A small sensor sees the edge from close by, and in finer detail than its own field has.
constexpr double edge_rate_per_wavenumber = 4;

/// Inside the slots each function adds unknowns; outside it adds none, so rates lie closer there.
constexpr RateSpacing inner_spacing{10, 4};
constexpr RateSpacing outer_spacing{8, 5};
/// Outside, a straight line stands in for exponentials that fade by less than e⁻² over the segment.
constexpr int outer_polynomials = 2;
constexpr double outer_lowest_rate = 2;
/// And the rates go on past the steepest inside, so that the outside never limits the accuracy.
constexpr double outer_rate_margin = 2;

/// A constant and a slope are the least that can describe the field along a face.
constexpr double fewest_polynomials = 2;
/// Polynomials converge faster than the exponentials at the edges, so one for two levels keeps up.
constexpr double polynomials_per_level = 0.5;
/// A wave needs one polynomial for each two radians, which is π for each wavelength.
constexpr double radians_per_polynomial = 2;
/// The zeros of n polynomials crowd to within about 1/n² of the ends, so they follow decay rates up to this
/// times n². A mirrored segment has functions of one parity, and so of twice the degree.
constexpr double rate_per_squared_degree = 0.3;
constexpr double mirrored_rate_per_squared_degree = 0.6;
/// A depth of more skins than this for each polynomial needs the skin's own functions.
constexpr double skins_per_polynomial = 0.7;

/// Samples of the probe's field cost little beside unknowns, so they are taken densely enough that their
/// error does not count: a parabola at least, and three for each polynomial that follows the probe.
constexpr double fewest_samples = 3;
constexpr double samples_per_polynomial = 3;

/// A fraction of a function that is smaller than this is not worth a whole one.
constexpr double negligible_fraction = 0.3;
/// Keeps an absurd case's counts within an int, so that it is refused for its cost.
constexpr double most_functions = 1e6;

/// The solve holds K⁻¹ and the LU factors, and smaller matrices that add up to about a third of one.
constexpr double matrices_in_solve = 2.3;
/// Before that it holds K⁻¹ and a kernel for each pair of components, with a fifth more as working space.
constexpr double kernel_count = 6;
constexpr double kernel_overhead = 1.2;

int whole_functions(double wanted, double fewest) {
  return std::clamp(std::ceil(wanted - negligible_fraction), fewest, most_functions);
}

/// The wavenumbers beyond which only a small share of the probe's field lies.
struct ProbeWavenumbers {
  double coupling = 0;  ///< Of that between a driven coil and any channel: what the elements must follow.
  double sharpest = 0;  ///< Of any one channel's own, such as a small sensor's, for samples and edges.
};

ProbeWavenumbers probe_wavenumbers(const Setup& setup, const Frequency& frequency, const SlotLayout& layout,
                                   double share) {
  const std::vector<SideView> views = side_views(setup);
  const auto depth_under = [&](const SideView& view) {
    return view.own_depth(view.is_far ? layout.bottom() : layout.top());
  };
  double lowest = infinity;
  double highest_sampled = 0;
  for (const SideView& view : views) {
    const auto [size, finest] = view.scales(depth_under(view));
    lowest = std::min(lowest, lowest_wavenumber_times_size / size);
    highest_sampled = std::max(highest_sampled, highest_wavenumber_times_finest / finest);
  }
  const double span = std::log(highest_sampled / lowest);
  const Eigen::ArrayXd k = lowest * Eigen::ArrayXd::LinSpaced(wavenumbers_per_neper * span, 0, span).exp();
  std::vector<Eigen::ArrayXd> amplitudes;
  std::vector<Eigen::ArrayXd> driven;
  for (const SideView& view : views) {
    const Eigen::ArrayXd passed = k.unaryExpr([&](double wavenumber) {
      return std::abs(LayerWave(view.setup, frequency.lowest_hz, wavenumber).at(depth_under(view)).potential);
    });
    // The elements of an array are alike.
    std::vector<std::pair<Winding, bool>> seen;
    for (const SideView::Part& part : view.parts) {
      if (std::ranges::count(seen, std::pair(part.winding, part.is_driven)) > 0) continue;
      seen.emplace_back(part.winding, part.is_driven);
      amplitudes.emplace_back(part.winding.spectrum(k).abs() * part.winding.heights.fade(k) * passed);
      if (part.is_driven) driven.push_back(amplitudes.back());
    }
  }
  const auto tail_of = [&](const Eigen::ArrayXd& spectrum) {
    double left = share * spectrum.sum();
    Eigen::Index i = k.size() - 1;
    while (i > 0 && (left -= spectrum[i]) >= 0) --i;
    return k[i];
  };
  ProbeWavenumbers highest;
  for (const Eigen::ArrayXd& amplitude : amplitudes) {
    highest.sharpest = std::max(highest.sharpest, tail_of(amplitude.square()));
    for (const Eigen::ArrayXd& drive : driven)
      highest.coupling = std::max(highest.coupling, tail_of(drive * amplitude));
  }
  return highest;
}

/// Rates that fall from `highest` to just above `lowest`, no more than `step` apart in their logarithm.
std::vector<Complex> rates_between(double lowest, double highest, double step) {
  const double span = std::log(highest / lowest);
  const int count = whole_functions(span / step, 0);
  std::vector<Complex> rates(count);
  for (int i = 0; i < count; ++i) rates[i] = highest * std::exp(-span * i / count);
  return rates;
}

/// Real exponentials follow the turning phase of a skin poorly, so it gets its own pair.
void add_skin(double skins, std::vector<Complex>& rates) {
  rates.insert(rates.end(), {Complex(skins, skins), Complex(skins, -skins)});
}

/// Chooses each segment's functions.
class Grading {
 public:
  Grading(const Setup& setup, const SlotLayout& layout, const Frequency& frequency, double level)
      : layout_(layout),
        frequency_(frequency),
        level_(level),
        skin_(layout.thinnest_skin(frequency)),
        probe_(probe_wavenumbers(setup, frequency, layout, unresolved_share.at(level))),
        steepest_(
            std::max({edge_rate_times_size.at(level) / layout.smallest,
                      edge_rate_times_skin.at(level) / skin_, edge_rate_per_wavenumber * probe_.sharpest})) {}

  [[nodiscard]] SegmentRecipe recipe(Direction axis, std::size_t segment) const {
    return layout_.holds_boxes(axis, segment) ? inner(axis, segment) : outer(axis, segment);
  }

 private:
  [[nodiscard]] double length_of(Direction axis, std::size_t segment) const {
    return layout_.breaks[axis][segment + 1].position - layout_.breaks[axis][segment].position;
  }

  [[nodiscard]] SegmentRecipe outer(Direction axis, std::size_t segment) const {
    const double length = length_of(axis, segment);
    const double skin = axis == down ? layout_.hosts[segment].skin_depth(frequency_.highest_hz) : skin_;
    const double highest = outer_rate_margin * std::max(steepest_, edge_rate_times_skin.first / skin);
    std::vector<Complex> rates = rates_between(outer_lowest_rate, highest * length, outer_spacing.at(level_));
    if (length > skin) add_skin(length / skin, rates);
    SegmentRecipe recipe{outer_polynomials};
    if (axis == down || segment > 0) recipe.start_rates = rates;
    if (axis == down || segment + 2 < layout_.breaks[axis].size()) recipe.end_rates = rates;
    return recipe;
  }

  [[nodiscard]] SegmentRecipe inner(Direction axis, std::size_t segment) const {
    const double length = length_of(axis, segment);
    const bool mirrored = layout_.mirrored[axis] && segment == 0;
    const bool start_is_edge = layout_.breaks[axis][segment].is_edge;
    const bool end_is_edge = layout_.breaks[axis][segment + 1].is_edge;
    // No segment needs more polynomials than reach the steepest rate.
    const double for_slot =
        std::min(fewest_polynomials + polynomials_per_level * level_, std::sqrt(steepest_ * length));
    const auto to_follow = [&](double wavenumber) {
      return axis == down ? 0 : std::min(wavenumber * length / radians_per_polynomial, most_functions);
    };
    const double for_probe = to_follow(probe_.coupling);

    SegmentRecipe recipe;
    recipe.polynomials = whole_functions(std::hypot(for_slot, for_probe), 1);
    recipe.samples = fewest_samples + polynomials_per_level * level_ +
                     std::max(samples_per_polynomial * for_probe, to_follow(probe_.sharpest));
    const double resolved = (mirrored ? mirrored_rate_per_squared_degree : rate_per_squared_degree) *
                            recipe.polynomials * recipe.polynomials;
    const std::vector<Complex> rates = rates_between(resolved, steepest_ * length, inner_spacing.at(level_));
    if (start_is_edge) recipe.start_rates = rates;
    if (end_is_edge) recipe.end_rates = rates;
    if (axis == down) add_skins_in_depth(segment, recipe);
    return recipe;
  }

  void add_skins_in_depth(std::size_t segment, SegmentRecipe& recipe) const {
    const std::vector<Material>& hosts = layout_.hosts;
    const double skins = length_of(down, segment) / hosts[segment].skin_depth(frequency_.highest_hz);
    if (skins < skins_per_polynomial * recipe.polynomials) return;
    add_skin(skins, recipe.start_rates);
    if (segment + 1 == hosts.size() || hosts[segment + 1] != hosts[segment])
      add_skin(skins, recipe.end_rates);
  }

  const SlotLayout& layout_;
  Frequency frequency_;
  double level_;
  double skin_;
  ProbeWavenumbers probe_;
  double steepest_;  ///< The highest rate needed at an edge.
};

/// A face, edge or corner of the grid: on each axis 2i is a plane and 2i + 1 a segment.
double unknowns_on(const Triple& entity, const GridRecipe& recipe) {
  int components = 0;
  double each = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (entity[axis] % 2 == 0) continue;
    ++components;
    each *= recipe[axis][entity[axis] / 2].size();
  }
  return components < 3 ? components * each : 0;
}

}  // namespace

SlotPlan plan_slots(const Problem& problem, const Frequency& frequency, int level) {
  SlotPlan plan{lay_out_slots(problem)};
  if (plan.layout.boxes.empty()) return plan;
  const Grading grading(problem.setup, plan.layout, frequency, level);
  for (const Direction axis : {along, down, across})
    for (std::size_t segment = 0; segment + 1 < plan.layout.breaks[axis].size(); ++segment)
      plan.recipe[axis].push_back(grading.recipe(axis, segment));
  return plan;
}

SlotCost cost_of(const SlotPlan& plan) {
  const SlotLayout& layout = plan.layout;
  std::set<Triple> entities;
  for (const SlotLayout::Box& box : layout.boxes) {
    for (int i = 0; i < 27; ++i) {
      const Triple entity{2 * box.segments[along] + i % 3, 2 * box.segments[down] + i / 3 % 3,
                          2 * box.segments[across] + i / 9};
      if (!(layout.mirrored[along] && entity[along] == 0) &&
          !(layout.mirrored[across] && entity[across] == 0))
        entities.insert(entity);
    }
  }
  SlotCost cost;
  for (const Triple& entity : entities) cost.unknowns += unknowns_on(entity, plan.recipe);
  std::array<double, 3> functions{};
  for (int axis = 0; axis < 3; ++axis)
    for (std::size_t segment = 0; segment < plan.recipe[axis].size(); ++segment)
      if (axis != down || layout.holds_boxes(down, segment))
        functions[axis] += plan.recipe[axis][segment].size();
  const double matrix = sizeof(Complex) * cost.unknowns * cost.unknowns;
  const double kernels = kernel_count * sizeof(Complex) * functions[along] * functions[across] *
                         functions[down] * functions[down];
  cost.bytes = std::max(matrices_in_solve * matrix, matrix + kernel_overhead * kernels);
  return cost;
}

}  // namespace foucault::plate
