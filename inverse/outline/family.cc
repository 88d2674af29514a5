#include "foucault/inverse/outline/family.h"

#include <algorithm>
#include <cmath>

#include "foucault/inverse/fit/tangent.h"

namespace foucault::outline {
namespace {

/// With a and b the half-width and the half-height, or an open outline's height: the size is ln √(ab) and the
/// aspect ln √(a/b). The top, which the data know best, stays where it is as they change.
enum Parameter : Eigen::Index { middle, top, size, aspect, shear, first_of_form };

/// A normal distribution stands for an even one, with a deviation of this share of its range.
constexpr double spread_of_range = 0.35;
/// Guesses keep this share of a range clear, to leave room for difference quotients.
constexpr double margin = 5e-4;

double log_middle(const Limit& limit) { return std::log(limit.min * limit.max) / 2; }
double log_spread(const Limit& limit) { return spread_of_range * std::log(limit.max / limit.min); }

double within(const Limit& limit, double value, const std::vector<Range>& ranges) {
  if (!limit.unknown) return limit.min;
  const Range& range = ranges[*limit.unknown];
  return std::clamp(value, range.at(margin), range.at(1 - margin));
}

SectionBox box_from(const Limits& limits, double x, double depth, double width, double height) {
  const double left = limits.kind == Limits::Kind::crack_at_feature ? 0 : x - width / 2;
  return {left, left + width, depth, depth + height};
}

SectionBox allowed_box(const SectionBox& box, const Limits& limits, const std::vector<Range>& ranges) {
  return box_from(limits, within(limits.x, (box.left + box.right) / 2, ranges),
                  within(limits.top, box.top, ranges), within(limits.width, box.width(), ranges),
                  within(limits.height, box.height(), ranges));
}

void take_box(Guess& guess, const Limits& limits, const std::vector<Range>& ranges) {
  const SectionBox box = box_of(guess.outline);
  for (const auto& [limit, value] : {std::pair{&limits.x, (box.left + box.right) / 2},
                                     {&limits.top, box.top},
                                     {&limits.width, box.width()},
                                     {&limits.height, box.height()}})
    if (limit->unknown) guess.point[*limit->unknown] = fit::fraction_of(ranges[*limit->unknown], value);
}

SectionPoint sheared(SectionPoint point, double amount) {
  const double along = std::cosh(amount), across = std::sinh(amount);
  return {along * point.x + across * point.depth, across * point.x + along * point.depth};
}

/// The ellipse that has a polygon's centroid and second moments, as parameters.
Vector ellipse_of(const Polygon& outline) {
  double area = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;
  const SectionPoint origin = outline.front();
  for (std::size_t i = 1; i + 1 < outline.size(); ++i) {
    const double ax = outline[i].x - origin.x, ay = outline[i].depth - origin.depth;
    const double bx = outline[i + 1].x - origin.x, by = outline[i + 1].depth - origin.depth;
    const double part = (ax * by - ay * bx) / 2;
    area += part;
    x += part * (ax + bx) / 3;
    y += part * (ay + by) / 3;
    xx += part * (ax * ax + ax * bx + bx * bx) / 6;
    yy += part * (ay * ay + ay * by + by * by) / 6;
    xy += part * (2 * ax * ay + ax * by + bx * ay + 2 * bx * by) / 12;
  }
  x /= area;
  y /= area;
  xx = xx / area - x * x;
  yy = yy / area - y * y;
  const double amount = std::atanh((xy / area - x * y) / std::sqrt(xx * yy)) / 2;
  const double a = 2 * std::sqrt(xx / std::cosh(2 * amount)), b = 2 * std::sqrt(yy / std::cosh(2 * amount));
  return Vector{{origin.x + x, origin.depth + y - b, std::log(a * b) / 2, std::log(a / b) / 2, amount}};
}

}  // namespace

Family::Family(std::shared_ptr<const Form> form, const Limits& limits, const std::vector<Range>& ranges)
    : form_(std::move(form)), limits_(&limits), ranges_(&ranges) {
  const double log_a = log_middle(limits.width) - std::log(2);
  const double log_b = log_middle(limits.height) - (limits.is_open() ? 0 : std::log(2));
  // A form's own size and place differ from its box's by about this share.
  constexpr double slack = 0.3;
  const auto add_place = [&](const Limit& limit, double log_size) {
    prior_.add((limit.min + limit.max) / 2,
               std::hypot(spread_of_range * (limit.max - limit.min), slack * std::exp(log_size)));
  };
  add_place(limits.x, log_a);
  add_place(limits.top, log_b);
  const double of_width = log_spread(limits.width), of_height = log_spread(limits.height);
  prior_.add((log_a + log_b) / 2, std::max((of_width + of_height) / 2, slack));
  // Wide voids tend to be high too, which halves the spread of their aspect. Wall loss has no such habit.
  prior_.add((log_a - log_b) / 2,
             std::max(std::hypot(of_width, of_height) * (limits.is_open() ? 0.5 : 0.3), slack));
  prior_.add(0, form_->shear_deviation());

  const Prior& own = form_->prior();
  for (Eigen::Index i = 0; i < own.size(); ++i)
    prior_.add(own.means[i], own.deviations[i], own.is_roughness[i]);
  for (const Eigen::Index i : own.periodic) prior_.periodic.push_back(first_of_form + i);
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    if (i == limits.x.unknown || i == limits.top.unknown || i == limits.width.unknown ||
        i == limits.height.unknown)
      continue;
    others_.push_back(i);
    prior_.add(0.5, spread_of_range);
  }
}

Guess Family::guess(const Vector& parameters) const {
  Guess made{fit::Point(ranges_->size()),
             form_->outline({parameters.data() + first_of_form, form_->prior().means.size()})};
  const double a = std::exp(parameters[size] + parameters[aspect]);
  const double b = std::exp(parameters[size] - parameters[aspect]);
  const double x = limits_->kind == Limits::Kind::crack_at_feature ? a : parameters[middle];
  for (SectionPoint& corner : made.outline) {
    if (!limits_->is_open()) corner = sheared(corner, parameters[shear]);
    corner = {x + a * corner.x,
              limits_->is_open() ? b * corner.depth : parameters[top] + b * (1 + corner.depth)};
  }
  for (std::size_t i = 0; i < others_.size(); ++i)
    made.point[others_[i]] = parameters[prior_.size() - std::ssize(others_) + i];
  take_box(made, *limits_, *ranges_);
  return made;
}

Vector Family::resembling(const Guess& like) const {
  Vector parameters = Vector::Map(prior_.means.data(), prior_.size());
  Polygon unit = like.outline;
  if (limits_->is_open()) {
    unit = stretched_to(unit, {-1, 1, 0, 1});
  } else {
    parameters.head(first_of_form) = ellipse_of(like.outline);
    const double a = std::exp(parameters[size] + parameters[aspect]);
    const double b = std::exp(parameters[size] - parameters[aspect]);
    for (SectionPoint& corner : unit)
      corner = sheared({(corner.x - parameters[middle]) / a, (corner.depth - parameters[top]) / b - 1},
                       -parameters[shear]);
    parameters[shear] =
        std::clamp(parameters[shear], -3 * prior_.deviations[shear], 3 * prior_.deviations[shear]);
  }
  std::ranges::copy(form_->resembling(unit), parameters.data() + first_of_form);
  for (std::size_t i = 0; i < others_.size(); ++i)
    parameters[prior_.size() - std::ssize(others_) + i] = like.point[others_[i]];

  // The area sets the signal's size, so it is kept; and corners must not come much nearer to the probe.
  SectionBox box = box_of(like.outline);
  if (!limits_->is_open()) {
    const SectionBox own = box_of(guess(parameters).outline);
    parameters[top] += std::max(box.top - 0.3 * std::abs(box.top) - own.top, 0.0);
    return confined(parameters);
  }
  const double scale =
      std::sqrt(std::abs(signed_area(like.outline) / signed_area(guess(laid_over(parameters, box)).outline)));
  const double change = (scale - 1) * box.width() / 2;
  return confined(laid_over(parameters, {box.left - change, box.right + change, 0, scale * box.bottom}));
}

Vector Family::laid_over(Vector parameters, const SectionBox& box) const {
  const SectionBox own = box_of(guess(parameters).outline);
  const double wider = std::log(box.width() / own.width()), higher = std::log(box.height() / own.height());
  parameters[size] += (wider + higher) / 2;
  parameters[aspect] += (wider - higher) / 2;
  const SectionBox sized = box_of(guess(parameters).outline);
  if (limits_->kind != Limits::Kind::crack_at_feature) parameters[middle] += box.left - sized.left;
  parameters[top] += box.top - sized.top;
  return parameters;
}

Vector Family::confined(Vector parameters) const {
  parameters.tail(others_.size()) = parameters.tail(others_.size()).cwiseMax(margin).cwiseMin(1 - margin);
  return laid_over(parameters, allowed_box(box_of(guess(parameters).outline), *limits_, *ranges_));
}

double Family::difference_step(const Vector& parameters, Eigen::Index index) const {
  if (const Eigen::Index other = index - (prior_.size() - std::ssize(others_)); other >= 0)
    return fit::difference_step((*ranges_)[others_[other]], parameters[index]);
  constexpr double share = 2e-5;  // of the outline's size
  return index <= top ? share * std::exp(parameters[size] - std::abs(parameters[aspect])) : share;
}

SectionBox box_at(const fit::Point& point, const Limits& limits, const std::vector<Range>& ranges) {
  const auto value = [&](const Limit& limit) {
    return limit.unknown ? ranges[*limit.unknown].at(point[*limit.unknown]) : limit.min;
  };
  return box_from(limits, value(limits.x), value(limits.top), value(limits.width), value(limits.height));
}

Guess confined(Guess guess, const Limits& limits, const std::vector<Range>& ranges) {
  const SectionBox box = allowed_box(box_of(guess.outline), limits, ranges);
  guess.outline = stretched_to(std::move(guess.outline), box);
  for (double& fraction : guess.point) fraction = std::clamp(fraction, margin, 1 - margin);
  take_box(guess, limits, ranges);
  return guess;
}

}  // namespace foucault::outline
