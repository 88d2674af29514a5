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

/// The share of the tolerance that may go to the cores' echoes.
constexpr double echo_share = 0.25;

/// Past this, the dense system of slots that share a grid costs more than the general solver.
constexpr double most_shared_unknowns = 5000;

/// Where the probe stands as seen from slots that were not shifted.
void add_places(const Scan& scan, double shift, std::vector<SurfacePoint>& places) {
  for (std::size_t i = 0; i < scan.x_mm.size(); ++i)
    places.push_back({scan.x_mm[i] * millimetre - shift, scan.z_mm.empty() ? 0 : scan.z_mm[i] * millimetre});
}

/// A scan of more positions than this has its error judged at some of them.
constexpr Eigen::Index most_judged = 256;

/// The positions with the strongest readings, and others spread over the whole scan.
std::vector<Eigen::Index> judged_positions(const Eigen::MatrixXcd& delta) {
  constexpr Eigen::Index strongest = 96;
  constexpr Eigen::Index spread = 64;
  const Eigen::ArrayXXd sizes = delta.array().abs2();
  const Eigen::ArrayXd shares =
      (sizes.colwise() / (sizes.rowwise().maxCoeff() + 1e-300)).colwise().maxCoeff().transpose();
  std::vector<Eigen::Index> positions(delta.cols());
  std::iota(positions.begin(), positions.end(), 0);
  std::ranges::stable_sort(positions, std::greater(), [&](Eigen::Index i) { return shares[i]; });
  // Evenly in the logarithm of the rank, as the strong readings hold the large errors.
  for (Eigen::Index i = 0; i < spread; ++i)
    positions[strongest + i] = positions[std::max<Eigen::Index>(
        strongest + i,
        std::lround(strongest * std::pow((delta.cols() - 1.0) / strongest, (i + 1.0) / spread)))];
  positions.resize(strongest + spread);
  return positions;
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

Refinement::Refinement(Problem problem, std::span<const Complex> base, double tolerance, Lights& lights)
    : problem_(std::move(problem)),
      frequency_(problem_.setup.drive.frequencies().front()),
      base_(base.begin(), base.end()),
      tolerance_(tolerance),
      lights_(lights) {}

const SlotPlan& Refinement::plan(int level) {
  if (!plans_.contains(level)) plans_.emplace(level, plan_slots(problem_, frequency_, level));
  return plans_.at(level);
}

const Light& Refinement::light() {
  if (!light_) light_ = lights_.light(problem_.setup, frequency_, plan(0).layout.angle, plan(0).layout.top());
  return *light_;
}

double Refinement::error_of(const Eigen::MatrixXcd& difference, const Eigen::MatrixXcd& delta) const {
  const Eigen::MatrixXcd other = delta + difference;
  return scan_error(problem_.setup, {other.data(), base_.size()},
                    {base_, {delta.data(), delta.data() + delta.size()}});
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

void Refinement::scan_level(int level, bool with_echoes, std::span<const double> shifts,
                            std::vector<std::size_t> open, std::vector<Scans>& scans) {
  std::erase_if(
      open, [&](std::size_t i) { return (with_echoes ? scans[i].echoes : scans[i].deltas).contains(level); });
  if (open.empty()) return;
  const Setup& setup = problem_.setup;
  std::vector<SurfacePoint> places;
  for (const std::size_t i : open) add_places(setup.scan, shifts[i], places);

  const SlotScan scan = scan_slots(setup, frequency_, plan(level),
                                   with_echoes ? light() : Light{light().field, ProbeNetwork(setup)}, places);
  unknowns_[level] = scan.unknowns;
  const std::size_t positions = setup.scan.x_mm.size();
  for (std::size_t i = 0; i < open.size(); ++i) {
    scans[open[i]].deltas.try_emplace(level, scan.delta.middleCols(i * positions, positions));
    if (with_echoes) scans[open[i]].echoes[level] = scan.echoes.middleCols(i * positions, positions);
  }
}

void Refinement::spot_check(int level, int fine, std::span<const double> shifts,
                            std::span<const std::size_t> open, std::vector<Scans>& scans) {
  std::vector<std::vector<Eigen::Index>> judged;
  std::vector<SurfacePoint> places;
  for (const std::size_t i : open) {
    std::vector<SurfacePoint> all;
    add_places(problem_.setup.scan, shifts[i], all);
    for (const Eigen::Index position : judged.emplace_back(judged_positions(scans[i].deltas.at(fine))))
      places.push_back(all[position]);
  }
  const SlotScan scan = scan_slots(problem_.setup, frequency_, plan(level),
                                   {light().field, ProbeNetwork(problem_.setup)}, places);
  for (Eigen::Index k = 0; const std::size_t i : open) {
    const Eigen::Index count = std::ssize(judged[k]);
    (scans[i].deltas[level] = scans[i].deltas.at(fine))(Eigen::all, judged[k]) =
        scan.delta.middleCols(k * count, count);
    ++k;
  }
}

std::vector<double> Refinement::refine_echoes(int level, std::span<const double> shifts,
                                              std::vector<std::size_t> open, std::vector<Scans>& scans) {
  std::vector<double> errors(shifts.size());
  for (int coarse = scans[open.front()].echoes.begin()->first; !open.empty(); ++coarse) {
    std::erase_if(open, [&](std::size_t i) {
      if (scans[i].echoes.rbegin()->first > coarse) return false;
      // An echo passes the slots twice, so it errs twice as much as the signal on its grid.
      const Eigen::MatrixXcd& fine = scans[i].deltas.at(level);
      errors[i] =
          2 * error_of(scans[i].echoes.at(coarse), fine) * error_of(scans[i].deltas.at(coarse) - fine, fine);
      return errors[i] <= echo_share * tolerance_;
    });
    std::vector<std::size_t> behind = open;
    std::erase_if(behind, [&](std::size_t i) { return scans[i].echoes.rbegin()->first > coarse; });
    scan_level(coarse + 1, true, shifts, behind, scans);
  }
  return errors;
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
  const bool has_echoes = light().network.modes() > 0;
  const auto result_of = [&](std::size_t i) {
    if (!has_echoes) return Result{scans[i].deltas.at(level), 0, unknowns_[level], level, level};
    const auto& [echo_level, echoes] = *scans[i].echoes.rbegin();
    return Result{scans[i].deltas.at(level) + echoes, 0, unknowns_[level], level, echo_level};
  };
  if (frequency_.shared) {
    if (has_echoes) scan_level(level - 1, true, shifts, open, scans);
    scan_level(level, false, shifts, open, scans);
    std::ranges::transform(open, results.begin(), result_of);
    return results;
  }
  if (has_echoes) scan_level(level - 2, true, shifts, open, scans);
  scan_level(level, false, shifts, open, scans);
  for (int coarse = level - (has_echoes ? 1 : 2); coarse < level && positions > most_judged; ++coarse)
    spot_check(coarse, level, shifts, open, scans);
  for (;; ++level) {
    for (int needed = level - 2; needed <= level; ++needed) scan_level(needed, false, shifts, open, scans);
    const std::vector<double> echo_errors =
        has_echoes ? refine_echoes(level, shifts, open, scans) : std::vector<double>(shifts.size());
    double worst = 0;
    for (const std::size_t i : open) {
      results[i] = result_of(i);
      const auto gap_to = [&](int other) {
        return error_of(scans[i].deltas.at(other) - scans[i].deltas.at(level), results[i].delta);
      };
      // Two grids may be equally wrong by chance, so a third is asked too.
      results[i].error = std::max(gap_to(level - 1), gap_to(level - 2) / 3) + echo_errors[i];
      worst = std::max(worst, results[i].error);
    }
    if (worst <= tolerance_) return results;
    std::erase_if(open, [&](std::size_t i) { return results[i].error <= tolerance_; });
    // Give up now if even the quickest convergence would end beyond what fits.
    require_room(level + std::min<double>(last_level, std::ceil(std::log(worst / tolerance_) / std::log(10))),
                 worst);
  }
}

Eigen::MatrixXcd Refinement::scan_stretched(const Problem& problem, const Plans& models) {
  const Setup& setup = problem.setup;
  const SlotLayout layout = lay_out_slots(problem);
  const Frequency frequency = setup.drive.frequencies().front();
  std::vector<SurfacePoint> places;
  add_places(setup.scan, 0, places);
  const Light light = lights_.light(setup, frequency, layout.angle, layout.top());
  Eigen::MatrixXcd delta =
      scan_slots(setup, frequency, {layout, models.fine.recipe}, {light.field, ProbeNetwork(setup)}, places)
          .delta;
  if (light.network.modes() > 0)
    delta += scan_slots(setup, frequency, {layout, models.for_echoes.recipe}, light, places).echoes;
  return delta;
}

Eigen::MatrixXcd Refinement::solve_nearby(const Problem& nearby, const Result& centre) {
  const auto afresh = [&] {
    return Refinement(nearby, base_, tolerance_, lights_).solve(std::array{0.0}).front().delta;
  };
  const auto fits = [](const Problem& problem, const Plans& models) {
    return lay_out_slots(problem).same_pattern(models.fine.layout);
  };
  if (centre.unknowns == 0) return afresh();
  if (nearby == problem_) return centre.delta;
  const Plans model{plan(centre.level), plan(centre.echo_level)};
  if (fits(nearby, model)) return scan_stretched(nearby, model);
  // Faces that met have parted, or a symmetry is gone. A difference between two grids would be mostly their
  // errors, so take the second half of the step on the new grid, and count it twice.
  const Plans own{plan_slots(nearby, frequency_, centre.level),
                  plan_slots(nearby, frequency_, centre.echo_level)};
  const Problem start = part_way(problem_, nearby, 0);
  const Problem half = part_way(problem_, nearby, 0.5);
  if (own.fine.layout.boxes.empty() || !fits(start, model) || !fits(half, own)) return afresh();
  return scan_stretched(start, model) + 2 * (scan_stretched(nearby, own) - scan_stretched(half, own));
}

}  // namespace foucault::plate
