#include "foucault/study/inversion/free_model.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "foucault/fem/crack/sketch.h"
#include "foucault/fem/sound_facts.h"
#include "foucault/fem/time_slots.h"

namespace foucault {
namespace {

/// A sketch that misses this share of the signal, whatever its gain, lacks some of the physics: flux that
/// leaks from a wide slot in steel.
constexpr double worst_sketch = 0.25;

Polygon in_millimetres(Polygon outline) {
  for (SectionPoint& corner : outline) corner = {corner.x / millimetre, corner.depth / millimetre};
  return outline;
}

Polygon upside_down(Polygon outline) {
  for (SectionPoint& corner : outline) corner.depth = -corner.depth;
  return outline;
}

outline::Limits limits_of(const std::vector<Range>& ranges, const Body& body, std::size_t defect,
                          outline::Limits::Kind kind) {
  const auto limit = [&](std::string_view key, double fixed) {
    const auto range = std::ranges::find(ranges, fmt::format("defects.{}.{}", defect, key), &Range::key);
    if (range == ranges.end()) return outline::Limit{fixed, fixed};
    return outline::Limit{range->min, range->max, range - ranges.begin()};
  };
  const SectionBox box = bounding_box(CrossSection{in_millimetres(outline_of(body))});
  outline::Limits limits{kind, limit("x_mm", (box.left + box.right) / 2)};
  if (!limits.is_open()) limits.top = limit("top_mm", box.top);
  limits.width = limit(limits.is_crack() ? "length_mm" : "width_mm", box.width());
  limits.height = limit(limits.is_crack() ? "depth_mm" : "height_mm", box.height());
  return limits;
}

/// An end that is upright has two corners, and only the deep one counts.
std::vector<double> shares_along(const Polygon& outline) {
  const double deepest = std::ranges::max(outline, {}, &SectionPoint::depth).depth;
  std::vector<double> shares;
  for (const SectionPoint& corner : outline) shares.push_back(corner.depth / deepest);
  if (outline.back().x == outline[outline.size() - 2].x) shares.pop_back();
  if (outline[0].x == outline[1].x) shares.erase(shares.begin());
  return shares;
}

}  // namespace

FreeModel::FreeModel(const SolverModel& model, std::vector<double> probe_errors)
    : model_(model),
      probe_errors_(std::move(probe_errors)),
      plain_(model, probe_errors_),
      defect_(model.free_defect().value()) {
  using enum outline::Limits::Kind;
  const Case middle =
      model.case_at(fit::values_at(model.unknowns(), fit::Point(model.unknowns().size(), 0.5)));
  const Inspection& inspection = middle.inspection;
  const Body& body = inspection.defects[defect_];
  const auto* slot = std::get_if<Slot>(&body.shape);
  opens_at_bottom_ = middle.freedoms[defect_] == Freedom::open_at_bottom;
  const auto kind = slot != nullptr ? (slot->root > 0 ? crack_at_feature : crack)
                    : middle.freedoms[defect_] == Freedom::buried ? buried
                                                                  : wall_loss;
  limits_ = limits_of(model.unknowns(), body, defect_, kind);
  // The sketch holds its place in depth and the faces of its metal fixed.
  const auto moves_faces = [](const Range& range) {
    return range.meaning.role == Role::top || range.key.ends_with("thickness_mm") ||
           range.key.ends_with("lean_deg");
  };
  if (crack_sketch.can_solve(inspection) && inspection.is_linear() &&
      std::ranges::none_of(model.unknowns(), moves_faces))
    sketch_ = with_time_slots(crack_sketch.make(0), [](const Inspection& /*any*/) { return false; });
  pays_for_slopes_ = !sketch_ && (inspection.is_3d() || !inspection.is_linear());
}

Inspection FreeModel::with_outline(Inspection inspection, const Polygon& outline) const {
  Body& body = inspection.defects[defect_];
  if (auto* slot = std::get_if<Slot>(&body.shape)) {
    slot->profile = Slot::Profile::tabulated;
    slot->shares = shares_along(outline);
    // The outline runs along +x, and the shares from the slot's first end.
    if (limits_.kind == outline::Limits::Kind::crack && std::cos(slot->angle) < -1e-9)
      std::ranges::reverse(slot->shares);
  } else {
    body.shape =
        CrossSection{stretched_to(opens_at_bottom_ ? upside_down(outline) : outline, bounding_box(body))};
  }
  return inspection;
}

Inspection FreeModel::inspection_of(const outline::Guess& guess) const {
  return with_outline(model_.case_of({guess.point}).inspection, guess.outline);
}

Inspection FreeModel::as_probed(const outline::Guess& guess) const {
  return with_outline(model_.case_of({guess.point, probe_errors_}).inspection, guess.outline);
}

outline::Placed FreeModel::placed(const outline::Guess& guess) const {
  Inspection inspection = inspection_of(guess);
  inspection.defects = {Body(inspection.defects[defect_])};
  return {in_millimetres(outline_of(inspection.defects.front())),
          wall_mm(inspection).value_or(inspection.setup.specimen.wall_thickness() / millimetre),
          opens_at_bottom_};
}

std::vector<fit::Readings> FreeModel::around(std::span<const outline::Guess> guesses,
                                             fit::ForwardModel::Accuracy accuracy) {
  std::vector<Inspection> inspections;
  for (const outline::Guess& guess : guesses) inspections.push_back(as_probed(guess));
  std::vector<Response> responses =
      sketch_ ? sketch_->solve_nearby(inspections[0], std::span(inspections).subspan(1))
              : model_.solve_nearby(inspections, accuracy);
  std::vector<fit::Readings> all;
  for (Response& response : responses) {
    for (std::size_t i = 0; i < gains_.size(); ++i)
      response.delta[i] = gains_[i] * response.delta[i] + offsets_[i];
    all.push_back(model_.formed({std::move(response.base), std::move(response.delta)},
                                inspections[all.size()].setup, probe_errors_));
  }
  return all;
}

bool FreeModel::anchor(const outline::Guess& guess) {
  if (!sketch_) return false;
  const Inspection inspection = as_probed(guess);
  const std::vector<Complex> sketched = sketch_->solve(inspection).delta;
  offsets_ = model_.solve_nearby({&inspection, 1}, fit::ForwardModel::Accuracy::full).front().delta;
  gains_.resize(offsets_.size());
  const Signals& grid = model_.form().solved();
  bool is_poor = false;
  for (std::size_t frequency = 0; frequency < grid.samples().size(); ++frequency)
    for (std::size_t channel = 0; channel < grid.channels.size(); ++channel) {
      const auto scan =
          Eigen::seqN(grid.index(0, frequency, 0, channel), grid.x_mm.size(), grid.channels.size());
      const Eigen::VectorXcd rough = Eigen::VectorXcd::Map(sketched.data(), std::ssize(sketched))(scan);
      auto offsets = Eigen::VectorXcd::Map(offsets_.data(), std::ssize(offsets_));
      const double size = offsets(scan).norm();
      // A channel that symmetry silences has only rounding to compare.
      const bool is_silent = size <= 1e-6 * offsets.norm() && rough.norm() <= 1e-6 * offsets.norm();
      const Complex gain = is_silent || rough.isZero(0) ? 1 : rough.dot(offsets(scan)) / rough.squaredNorm();
      Eigen::VectorXcd::Map(gains_.data(), std::ssize(gains_))(scan).setConstant(gain);
      offsets(scan) -= gain * rough;
      is_poor = is_poor || (!is_silent && offsets(scan).norm() > worst_sketch * size);
    }
  if (is_poor) {
    sketch_.reset();
    pays_for_slopes_ = true;
    gains_.clear();
  }
  return true;
}

std::optional<outline::Guess> FreeModel::guess_like(const Inspection& inspection,
                                                    const std::vector<fit::Estimate>& estimates) const {
  const std::vector<Range>& ranges = model_.unknowns();
  outline::Guess guess{fit::Point(ranges.size(), 0.5)};
  for (std::size_t i = 0; i < ranges.size(); ++i)
    if (const auto same = std::ranges::find(estimates, ranges[i].key, &fit::Estimate::key);
        same != estimates.end())
      guess.point[i] = fit::fraction_of(ranges[i], std::clamp(same->value, ranges[i].min, ranges[i].max));
  if (defect_ >= inspection.defects.size() || inspection.defects[defect_].is<Slot>() != limits_.is_crack() ||
      inspection.defects[defect_].is<Pit>())
    return {};
  guess.outline = in_millimetres(outline_of(inspection.defects[defect_]));
  if (!limits_.is_open()) return guess;

  const SectionBox box = bounding_box(inspection.defects[defect_]);
  const SectionBox own = bounding_box(model_.case_of({guess.point}).inspection.defects[defect_]);
  const double gap = opens_at_bottom_ ? box.bottom - own.bottom : box.top - own.top;
  if (std::abs(gap) > 0.1 * box.height()) return {};
  const SectionBox along = bounding_box(CrossSection{guess.outline});
  guess.outline = stretched_to(opens_at_bottom_ ? upside_down(guess.outline) : guess.outline,
                               {along.left, along.right, 0, along.height()});
  return guess;
}

}  // namespace foucault
