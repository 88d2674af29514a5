#include "foucault/fem/plate/scan/refinement.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "foucault/fem/core/memory_limit.h"
#include "foucault/fem/core/scan_error.h"
#include "foucault/support/error.h"

namespace foucault::plate {
namespace {

constexpr int last_level = 10;

/// Past this, the dense system of slots that share a grid costs more than the general solver.
constexpr double most_shared_unknowns = 5000;

/// Where the probe stands as seen from slots that were not shifted.
void add_places(const Scan& scan, double shift, std::vector<SurfacePoint>& places) {
  for (std::size_t i = 0; i < scan.x_mm.size(); ++i)
    places.push_back({scan.x_mm[i] * millimetre - shift, scan.z_mm.empty() ? 0 : scan.z_mm[i] * millimetre});
}

/// `to`, with its layers and slots a fraction of the way from where `from` has them.
Problem part_way(const Problem& from, Problem to, double fraction) {
  for (std::size_t i = 0; i < to.setup.specimen.layers.size(); ++i)
    to.setup.specimen.layers[i].thickness =
        std::lerp(from.setup.specimen.layers[i].thickness, to.setup.specimen.layers[i].thickness, fraction);
  for (std::size_t i = 0; i < to.slots.size(); ++i)
    for (double Slot::*number :
         {&Slot::x, &Slot::z, &Slot::length, &Slot::width, &Slot::top, &Slot::bottom, &Slot::angle})
      to.slots[i].*number = std::lerp(from.slots[i].*number, to.slots[i].*number, fraction);
  return to;
}

}  // namespace

Refinement::Refinement(Problem problem, std::span<const Complex> base, double tolerance, WindingCache& cache)
    : problem_(std::move(problem)),
      frequency_(problem_.setup.drive.frequencies().front()),
      base_(base.begin(), base.end()),
      tolerance_(tolerance),
      cache_(cache) {}

const SlotPlan& Refinement::plan(int level) {
  if (!plans_.contains(level)) plans_.emplace(level, plan_slots(problem_, frequency_, level));
  return plans_.at(level);
}

double Refinement::error_at(const Scans& scans, int level) {
  const Eigen::MatrixXcd& fine = scans.at(level);
  const Response reference{base_, {fine.data(), fine.data() + fine.size()}};
  const auto gap_to = [&](const Eigen::MatrixXcd& other) {
    return scan_error(problem_.setup, {other.data(), reference.delta.size()}, reference);
  };
  // Two grids may be equally wrong by chance, so a third is asked too.
  return std::max(gap_to(scans.at(level - 1)), gap_to(scans.at(level - 2)) / 3);
}

void Refinement::require_room(int level, double error_so_far) {
  const std::string so_far =
      std::isfinite(error_so_far) ? fmt::format("; the error so far is {:.1e}", error_so_far) : "";
  if (level > last_level)
    throw Error("the slots cannot be solved to a tolerance of {:g} at {:g} Hz{}", tolerance_,
                frequency_.highest_hz, so_far);
  const SlotCost cost = cost_of(plan(level));
  if (problem_.slots.size() > 1 && cost.unknowns > most_shared_unknowns)
    throw Declined("the slots share too large a grid");
  if (cost.bytes > memory_for_one_solve())
    throw InputError(
        "solving the slots to a tolerance of {:g} at {:g} Hz needs about {:.0f} unknowns and {:.3g} GB, and "
        "{:.3g} GB is allowed{}; loosen the tolerance, or use fewer threads or smaller slots",
        tolerance_, frequency_.highest_hz, cost.unknowns, cost.bytes / 1e9, memory_for_one_solve() / 1e9,
        so_far);
}

void Refinement::scan_level(int level, std::span<const double> shifts, std::span<const std::size_t> open,
                            std::vector<Scans>& scans) {
  if (unknowns_.contains(level)) return;
  const Setup& setup = problem_.setup;
  std::vector<SurfacePoint> places;
  for (const std::size_t i : open) add_places(setup.scan, shifts[i], places);
  if (!receivers_)
    receivers_.emplace(setup, frequency_, plan(level).layout.angle, plan(level).layout.top(), cache_);
  const SlotScan scan = scan_slots(setup, frequency_, plan(level), *receivers_, places);
  unknowns_[level] = scan.unknowns;
  const std::size_t positions = setup.scan.x_mm.size();
  for (std::size_t i = 0; i < open.size(); ++i)
    scans[open[i]][level] = scan.delta.middleCols(i * positions, positions);
}

std::vector<Refinement::Result> Refinement::solve(std::span<const double> shifts) {
  const Eigen::Index positions = problem_.setup.scan.x_mm.size();
  std::vector<Result> results(shifts.size(), {Eigen::MatrixXcd::Zero(base_.size() / positions, positions)});
  if (plan(0).layout.boxes.empty()) return results;

  const int likely = 1 + std::ceil(std::log(8e-3 / tolerance_) / std::log(3));
  int level = std::max(2, likely) + (frequency_.shared ? frequency_.shared->level - 1 : 0);
  require_room(level, infinity);
  unknowns_.clear();
  std::vector<Scans> scans(shifts.size());
  std::vector<std::size_t> open(shifts.size());
  std::iota(open.begin(), open.end(), 0);
  if (frequency_.shared) {
    scan_level(level, shifts, open, scans);
    for (const std::size_t i : open) results[i] = {scans[i].at(level), 0, unknowns_[level], level};
    return results;
  }
  for (;; ++level) {
    for (int needed = level - 2; needed <= level; ++needed) scan_level(needed, shifts, open, scans);
    double worst = 0;
    for (const std::size_t i : open) {
      results[i] = {scans[i].at(level), error_at(scans[i], level), unknowns_[level], level};
      worst = std::max(worst, results[i].error);
    }
    if (worst <= tolerance_) return results;
    std::erase_if(open, [&](std::size_t i) { return results[i].error <= tolerance_; });
    // Give up now if even the quickest convergence would end beyond what fits.
    require_room(level + std::min<double>(last_level, std::ceil(std::log(worst / tolerance_) / std::log(10))),
                 worst);
  }
}

Eigen::MatrixXcd Refinement::scan_stretched(const Problem& problem, const SlotPlan& model) {
  const SlotPlan stretched{lay_out_slots(problem), model.recipe};
  const Frequency frequency = problem.setup.drive.frequencies().front();
  std::vector<SurfacePoint> places;
  add_places(problem.setup.scan, 0, places);
  Receivers receivers(problem.setup, frequency, stretched.layout.angle, stretched.layout.top(), cache_);
  return scan_slots(problem.setup, frequency, stretched, receivers, places).delta;
}

Eigen::MatrixXcd Refinement::solve_nearby(const Problem& nearby, const Result& centre) {
  const auto afresh = [&] {
    return Refinement(nearby, base_, tolerance_, cache_).solve(std::array{0.0}).front().delta;
  };
  const auto fits = [](const Problem& problem, const SlotPlan& model) {
    return lay_out_slots(problem).same_pattern(model.layout);
  };
  if (centre.unknowns == 0) return afresh();
  if (nearby == problem_) return centre.delta;
  const SlotPlan& model = plan(centre.level);
  if (fits(nearby, model)) return scan_stretched(nearby, model);
  // Faces that met have parted, or a symmetry is gone. A difference between two grids would be mostly their
  // errors, so take the second half of the step on the new grid, and count it twice.
  const SlotPlan own = plan_slots(nearby, frequency_, centre.level);
  const Problem start = part_way(problem_, nearby, 0);
  const Problem half = part_way(problem_, nearby, 0.5);
  if (own.layout.boxes.empty() || !fits(start, model) || !fits(half, own)) return afresh();
  return scan_stretched(start, model) + 2 * (scan_stretched(nearby, own) - scan_stretched(half, own));
}

}  // namespace foucault::plate
