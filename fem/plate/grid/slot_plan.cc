#include "foucault/fem/plate/grid/slot_plan.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "foucault/fem/core/layer_wave.h"
#include "foucault/fem/plate/incident/winding.h"

namespace foucault::plate {
namespace {

/// The wavenumbers beyond which only a small share of the probe's field lies.
struct ProbeWavenumbers {
  double coupling = 0;  ///< Of that between a driven coil and any channel: what the elements must follow.
  double sharpest = 0;  ///< Of any one channel's own, such as a small sensor's, for samples and edges.
};

ProbeWavenumbers probe_wavenumbers(const Setup& setup, double frequency_hz, double depth, double share) {
  const auto [size, finest] = probe_scales(setup, depth);
  const double lowest = 0.05 / size;
  const double span = std::log(10 / finest / lowest);
  const Eigen::ArrayXd k = lowest * Eigen::ArrayXd::LinSpaced(16 * span, 0, span).exp();
  const Eigen::ArrayXd passed = k.unaryExpr([&](double wavenumber) {
    return std::abs(LayerWave(setup, frequency_hz, wavenumber).at(depth).potential);
  });
  std::vector<Eigen::ArrayXd> amplitudes;
  for (const Channel& channel : channels_of(setup)) {
    const Winding winding = winding_of(setup.probe, channel);
    amplitudes.emplace_back(winding.spectrum(k).abs() * winding.heights.fade(k) * passed);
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
    for (std::size_t coil = 0; coil < setup.probe.coils.size(); ++coil)
      if (setup.probe.coils[coil].current != 0)
        highest.coupling = std::max(highest.coupling, tail_of(amplitudes[coil] * amplitude));
  }
  return highest;
}

/// Rates that fall from `highest` to just above `lowest`, no more than `step` apart in their logarithm.
std::vector<Complex> rates_between(double lowest, double highest, double step) {
  const double span = std::log(highest / lowest);
  const int count = std::max(0.0, std::ceil(span / step - 0.3));
  std::vector<Complex> rates(count);
  for (int i = 0; i < count; ++i) rates[i] = highest * std::exp(-span * i / count);
  return rates;
}

/// Real exponentials follow the turning phase of a skin poorly, so it gets its own pair.
void add_skin(double skins, std::vector<Complex>& rates) {
  rates.insert(rates.end(), {Complex(skins, skins), Complex(skins, -skins)});
}

/// Chooses each segment's functions. The constants were measured to balance the errors of the three axes over
/// thick and thin skins, magnetic plates and flat coils; the refinement checks the outcome for every case.
class Grading {
 public:
  Grading(const Setup& setup, const SlotLayout& layout, double frequency_hz, double level)
      : layout_(layout),
        frequency_hz_(frequency_hz),
        level_(level),
        skin_(layout.thinnest_skin(frequency_hz)),
        probe_(probe_wavenumbers(setup, frequency_hz, layout.top(), 0.07 * std::pow(3, -level))),
        steepest_(std::max({15 * std::pow(2.2, level) / layout.smallest, 2 * std::pow(1.6, level) / skin_,
                            4 * probe_.sharpest})) {}

  [[nodiscard]] SegmentRecipe recipe(Direction axis, std::size_t segment) const {
    return layout_.holds_boxes(axis, segment) ? inner(axis, segment) : outer(axis, segment);
  }

 private:
  [[nodiscard]] double length_of(Direction axis, std::size_t segment) const {
    return layout_.breaks[axis][segment + 1].position - layout_.breaks[axis][segment].position;
  }

  /// Outside the slots, functions add no unknowns, so they are spent freely.
  [[nodiscard]] SegmentRecipe outer(Direction axis, std::size_t segment) const {
    const double length = length_of(axis, segment);
    const double skin = axis == down ? layout_.hosts[segment].skin_depth(frequency_hz_) : skin_;
    std::vector<Complex> rates =
        rates_between(2, 2 * std::max(steepest_, 2 / skin) * length, 8 / (level_ + 5));
    if (length > skin) add_skin(length / skin, rates);
    SegmentRecipe recipe{2};
    if (axis == down || segment > 0) recipe.start_rates = rates;
    if (axis == down || segment + 2 < layout_.breaks[axis].size()) recipe.end_rates = rates;
    return recipe;
  }

  [[nodiscard]] SegmentRecipe inner(Direction axis, std::size_t segment) const {
    constexpr double countable = 1e6;
    const double length = length_of(axis, segment);
    const bool mirrored = layout_.mirrored[axis] && segment == 0;
    const bool start_is_edge = layout_.breaks[axis][segment].is_edge;
    const bool end_is_edge = layout_.breaks[axis][segment + 1].is_edge;
    const bool is_stair = !end_is_edge || !(start_is_edge || mirrored);
    const double for_slot = is_stair ? std::max(2.0, std::sqrt(2 * length / skin_))
                                     : std::min(2 + level_ / 2, std::sqrt(steepest_ * length));
    const auto to_follow = [&](double wavenumber) {
      return axis == down ? 0 : std::min(wavenumber * length / 2, countable);
    };
    const double for_probe = to_follow(probe_.coupling);

    SegmentRecipe recipe;
    recipe.polynomials = std::clamp(std::ceil(std::hypot(for_slot, for_probe) - 0.3), 1.0, countable);
    recipe.samples = 3 + level_ / 2 + std::max(3 * for_probe, to_follow(probe_.sharpest));
    // Polynomials crowd towards the ends by themselves.
    const double resolved = (mirrored ? 0.6 : 0.3) * recipe.polynomials * recipe.polynomials;
    const std::vector<Complex> rates = rates_between(resolved, steepest_ * length, 10 / (level_ + 4));
    if (start_is_edge) recipe.start_rates = rates;
    if (end_is_edge) recipe.end_rates = rates;
    if (axis == down) add_skins_in_depth(segment, recipe);
    return recipe;
  }

  void add_skins_in_depth(std::size_t segment, SegmentRecipe& recipe) const {
    const std::vector<Material>& hosts = layout_.hosts;
    const double skins = length_of(down, segment) / hosts[segment].skin_depth(frequency_hz_);
    if (skins < 0.7 * recipe.polynomials) return;
    add_skin(skins, recipe.start_rates);
    if (segment + 1 == hosts.size() || hosts[segment + 1] != hosts[segment])
      add_skin(skins, recipe.end_rates);
  }

  const SlotLayout& layout_;
  double frequency_hz_;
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

bool has_curves(const Problem& problem) {
  return std::ranges::any_of(
      problem.slots, [](const FilledSlot& slot) { return slot.profile != Slot::Profile::rectangular; });
}

SlotPlan plan_slots(const Problem& problem, double frequency_hz, int level) {
  const int steps = std::lround(std::exp2(1 + level / 2.0));
  SlotPlan plan{steps, lay_out_slots(problem, steps)};
  if (plan.layout.boxes.empty()) return plan;
  // A staircase gains little from one level to the next, so the rest need not gain more.
  const Grading grading(problem.setup, plan.layout, frequency_hz,
                        has_curves(problem) ? 0.5 + level / 2.0 : level);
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
  // Two matrices over the unknowns and smaller ones; before those, one and six kernels.
  const double matrix = sizeof(Complex) * cost.unknowns * cost.unknowns;
  const double kernels =
      6 * sizeof(Complex) * functions[along] * functions[across] * functions[down] * functions[down];
  cost.bytes = std::max(2.3 * matrix, matrix + 1.2 * kernels);
  return cost;
}

}  // namespace foucault::plate
