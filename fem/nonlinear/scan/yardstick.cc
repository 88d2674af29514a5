#include "foucault/fem/nonlinear/scan/yardstick.h"

namespace foucault::nonlinear {
namespace {

// Smaller peaks count as this much. They are lost in an instrument's own distortion, and in rounding.
constexpr double faintest_of_base = 1e-6;
constexpr double faintest_of_fundamental = 1e-6;
constexpr double faintest_of_bias = 1e-8;

}  // namespace

Yardstick::Yardstick(const Task& task, const Layout& layout) : task_(&task) {
  for (const Layout::Port& port : layout.ports) parts_.push_back(port.part);
  signals_ = bases_ = RealRows::Zero(task.highest_order() + 1, std::ranges::max(parts_) + 1);
}

Yardstick Yardstick::including(const Readings& readings) const {
  Yardstick wider = *this;
  for (Eigen::Index port = 0; const int part : parts_) {
    wider.signals_.col(part) = wider.signals_.col(part).cwiseMax(readings.signal.col(port).cwiseAbs());
    wider.bases_.col(part) = wider.bases_.col(part).cwiseMax(readings.base.col(port++).cwiseAbs());
  }
  return wider;
}

double Yardstick::scale(int order, int part) const {
  const double rounding = task_->is_small_signal ? 0 : faintest_of_bias * bases_(0, part);
  return std::max({signals_(order, part), faintest_of_base * bases_(order, part), rounding,
                   faintest_of_fundamental * signals_(1, part), faintest_of_bias * bases_(1, part)});
}

RealRows Yardstick::shares(const RealRows& errors) const {
  RealRows all = RealRows::Zero(errors.rows(), errors.cols());
  for (const int order : task_->wanted)
    for (Eigen::Index port = 0; port < all.cols(); ++port)
      if (const double error = errors(order, port); error != 0)
        all(order, port) = std::isfinite(error) ? error / scale(order, parts_[port]) : infinity;
  return all;
}

double Yardstick::faintness() const {
  double least = 1;
  for (int part = 0; part < bases_.cols(); ++part)
    if (bases_(1, part) > 0) least = std::min(least, scale(1, part) / bases_(1, part));
  return least;
}

}  // namespace foucault::nonlinear
