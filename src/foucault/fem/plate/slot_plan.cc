#include "foucault/fem/plate/slot_plan.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "foucault/fem/core/layer_wave.h"
#include "foucault/fem/plate/receivers.h"

namespace foucault::plate {
namespace {

/// The wavenumber beyond which only `share` of the coupling between a driven coil and any channel lies.
double probe_wavenumber(const Setup& setup, double frequency_hz, double depth, double share) {
  const std::vector<Channel> channels = channels_of(setup);
  double size = 0;
  double finest = infinity;
  for (const Channel& channel : channels) {
    const Winding winding = winding_of(setup.probe, channel);
    size = std::max(size, winding.outer_radius + winding.heights.high + depth);
    finest = std::min(finest, std::max(winding.heights.low + depth, finest_detail(setup.probe, channel)));
  }
  const double lowest = 0.05 / size;
  const double span = std::log(10 / finest / lowest);
  const Eigen::ArrayXd k = lowest * Eigen::ArrayXd::LinSpaced(16 * span, 0, span).exp();
  const Eigen::ArrayXd passed = k.unaryExpr([&](double wavenumber) {
    return std::abs(LayerWave(setup, frequency_hz, wavenumber).at(depth).potential);
  });
  std::vector<Eigen::ArrayXd> amplitudes;
  for (const Channel& channel : channels) {
    const Winding winding = winding_of(setup.probe, channel);
    amplitudes.emplace_back(winding.spectrum(k).abs() * winding.heights.fade(k) * passed);
  }
  Eigen::Index highest = 0;
  for (std::size_t coil = 0; coil < setup.probe.coils.size(); ++coil) {
    if (setup.probe.coils[coil].current == 0) continue;
    for (const Eigen::ArrayXd& amplitude : amplitudes) {
      const Eigen::ArrayXd coupling = amplitudes[coil] * amplitude;
      double left = share * coupling.sum();
      Eigen::Index i = k.size() - 1;
      while (i > 0 && (left -= coupling[i]) >= 0) --i;
      highest = std::max(highest, i);
    }
  }
  return k[highest];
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
  if (skins > 1) rates.insert(rates.end(), {Complex(skins, skins), Complex(skins, -skins)});
}

/// Chooses each segment's functions.
class Grading {
 public:
  Grading(const Setup& setup, const SlotLayout& layout, double frequency_hz, int level)
      : layout_(layout),
        frequency_hz_(frequency_hz),
        level_(level),
        skin_(layout.thinnest_skin(frequency_hz)),
        probe_(probe_wavenumber(setup, frequency_hz, layout.top(), 0.1 * std::pow(0.33, level))),
        steepest_(std::max(
            {20 * std::pow(2.2, level) / layout.smallest, 2 * std::pow(1.6, level) / skin_, 4 * probe_})) {}

  [[nodiscard]] SegmentRecipe recipe(Direction axis, std::size_t segment) const {
    if (layout_.holds_boxes(axis, segment)) return inner(axis, segment);
    // Outside the slots, functions cost next to nothing.
    const double length = length_of(axis, segment);
    const double skin = axis == down ? layout_.hosts[segment].skin_depth(frequency_hz_) : infinity;
    std::vector<Complex> rates =
        rates_between(2, 2 * std::max(steepest_, 2 / skin) * length, 8.0 / (level_ + 5));
    add_skin(length / (axis == down ? skin : skin_), rates);
    const bool first = axis != down && segment == 0;
    const bool last = axis != down && segment + 2 == layout_.breaks[axis].size();
    const std::vector<Complex> none;
    return {2, first ? none : rates, last ? none : rates};
  }

 private:
  [[nodiscard]] double length_of(Direction axis, std::size_t segment) const {
    return layout_.breaks[axis][segment + 1].position - layout_.breaks[axis][segment].position;
  }

  [[nodiscard]] SegmentRecipe inner(Direction axis, std::size_t segment) const {
    const double length = length_of(axis, segment);
    const bool mirrored = layout_.mirrored[axis] && segment == 0;
    const bool start_is_edge = layout_.breaks[axis][segment].is_edge;
    const bool end_is_edge = layout_.breaks[axis][segment + 1].is_edge;
    const double reach = steepest_ * length;
    const double waves = axis == down ? 0 : 0.5 * probe_ * length;
    const double smooth = (start_is_edge || mirrored) && end_is_edge
                              ? std::min(2 + 0.5 * level_, 1 * std::sqrt(reach))
                              : std::max(2.0, std::sqrt(2 * length / skin_));
    SegmentRecipe recipe{static_cast<int>(std::min(1e6, std::ceil(std::hypot(smooth, waves) - 0.3)))};
    recipe.polynomials = std::max(recipe.polynomials, 1);
    recipe.samples = 3 + level_ / 2 + std::min(2e6, 2 * waves);
    // Polynomials crowd towards the ends by themselves.
    const double resolved = 1 * recipe.polynomials * recipe.polynomials * (mirrored ? 2 : 1);
    const std::vector<Complex> rates = rates_between(resolved, reach, 10.0 / (level_ + 4));
    if (start_is_edge) recipe.start_rates = rates;
    if (end_is_edge) recipe.end_rates = rates;
    if (axis == down) {
      const double skin = layout_.hosts[segment].skin_depth(frequency_hz_);
      if (length > 0.7 * recipe.polynomials * skin) add_skin(length / skin, recipe.start_rates);
    }
    return recipe;
  }

  const SlotLayout& layout_;
  double frequency_hz_;
  int level_;
  double skin_;
  double probe_;     ///< The highest wavenumber of the probe's field that matters.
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

SlotPlan plan_slots(const Inspection& inspection, double frequency_hz, int level) {
  const int steps = std::lround(std::exp2(1 + level / 2.0));
  SlotPlan plan{steps, lay_out_slots(inspection, steps)};
  if (plan.layout.boxes.empty()) return plan;
  const Grading grading(inspection.setup, plan.layout, frequency_hz, level);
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
  // Three matrices over the unknowns; before those, one and six kernels.
  const double matrix = sizeof(Complex) * cost.unknowns * cost.unknowns;
  const double kernels =
      6 * sizeof(Complex) * functions[along] * functions[across] * functions[down] * functions[down];
  cost.bytes = std::max(3 * matrix, matrix + 1.2 * kernels);
  return cost;
}

}  // namespace foucault::plate
