#include "foucault/fem/plate/scan/slot_groups.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "foucault/fem/core/scan_error.h"

namespace foucault::plate {
namespace {

Problem with_only(Problem problem, const std::vector<std::size_t>& group) {
  std::vector<FilledSlot> slots;
  slots.reserve(group.size());
  for (const std::size_t i : group) slots.push_back(problem.slots[i]);
  problem.slots = slots;
  return problem;
}

/// The widest clear strip between two slots that is parallel to a side of one; negative if they overlap.
double gap_between(const FilledSlot& one, const FilledSlot& other) {
  double gap = -infinity;
  for (const double angle : {one.angle, one.angle + pi / 2, other.angle, other.angle + pi / 2}) {
    const auto reach = [&](const FilledSlot& slot) {
      return (slot.length * std::abs(std::cos(slot.angle - angle)) +
              slot.width * std::abs(std::sin(slot.angle - angle))) /
             2;
    };
    const double apart = std::abs((one.x - other.x) * std::cos(angle) + (one.z - other.z) * std::sin(angle));
    gap = std::max(gap, apart - reach(one) - reach(other));
  }
  return gap;
}

/// How much longer a void makes the way of a current or flux that must pass under it, at most. It is infinite
/// for one that leaves no such way within its layer, and for a filled slot, which may lead them along itself.
double detour_under(const FilledSlot& slot, const Setup& setup) {
  const std::vector<double> faces = setup.specimen.interface_depths();
  const auto below = std::upper_bound(faces.begin() + 1, faces.end() - 1, (slot.top + slot.bottom) / 2);
  const double thickness = *below - *(below - 1);
  const double height = slot.bottom - slot.top;
  const bool is_in_one_layer =
      slot.top > *(below - 1) - 1e-9 * height && slot.bottom < *below + 1e-9 * height;
  if (slot.material != Material{} || !is_in_one_layer || height >= thickness) return infinity;
  return height * (2 * thickness + std::min(slot.width, slot.length)) / (thickness - height);
}

/// How much of one slot's disturbance the other can feel: that of a dipole in a thin sheet, the slowest to
/// fade. Of a long, shallow slot only the stretch that faces the other counts, and only by its detour.
double coupling_between(const FilledSlot& one, const FilledSlot& other, const Setup& setup) {
  const double gap = gap_between(one, other);
  if (gap <= 1e-9 * one.length) return infinity;
  const auto size = [&](const FilledSlot& slot) {
    const double half_length = std::max(slot.length, slot.width) / 2;
    const double leaky = std::sqrt(2 / pi * std::min(half_length, gap) * detour_under(slot, setup));
    return std::max(std::min(half_length, leaky), slot.bottom - slot.top);
  };
  return size(one) * size(other) / (gap * gap);
}

/// How hard the probe drives each slot at each position: the root of its own signal over the whole scan's
/// peak.
Eigen::ArrayXXd excitations(const Setup& setup, const std::vector<Complex>& base,
                            const std::vector<Eigen::MatrixXcd>& alone) {
  Eigen::MatrixXcd total = 0 * alone.front();
  for (const Eigen::MatrixXcd& delta : alone) total += delta;
  Eigen::ArrayXd peaks = total.cwiseAbs().rowwise().maxCoeff();
  const std::vector<Channel> channels = channels_of(setup);
  for (std::size_t i = 0; i < channels.size(); ++i) {
    peaks[i] = std::max({peaks[i], faintest_signal * std::abs(base[i]), 1e-300});
    if (channels[i].quantity == Channel::Quantity::bz && setup.probe.slots.empty())
      peaks.segment<3>(i - 2) = peaks.segment<3>(i - 2).maxCoeff();
  }
  Eigen::ArrayXXd result(total.cols(), alone.size());
  for (std::size_t i = 0; i < alone.size(); ++i)
    result.col(i) = (alone[i].array().abs().colwise() / peaks).colwise().maxCoeff().sqrt().transpose();
  return result;
}

}  // namespace

SlotGroups::SlotGroups(Problem problem, std::span<const Complex> base, double tolerance, Lights& lights)
    : problem_(std::move(problem)), base_(base.begin(), base.end()), tolerance_(tolerance), lights_(lights) {}

SlotGroups::Solved& SlotGroups::solved(const Group& group, std::span<const double> shifts) {
  if (!solved_.contains(group)) {
    // A part of the slots gets half of the tolerance. The rest is for the coupling that is left out.
    Refinement refinement(with_only(problem_, group), base_,
                          tolerance_ / (group.size() < problem_.slots.size() ? 2 : 1), lights_);
    std::vector<Result> results = refinement.solve(shifts);
    solved_.emplace(group, Solved{std::move(refinement), std::move(results)});
  }
  return solved_.at(group);
}

SlotGroups::Grouping SlotGroups::grouping(std::span<const double> shifts, std::size_t shift) {
  const std::vector<FilledSlot>& slots = problem_.slots;
  if (slots.size() == 1) return {{{0}}};
  // Frequencies that share a discretisation share the groups too, so no slot counts as weakly driven.
  Eigen::ArrayXXd driven = Eigen::ArrayXXd::Ones(1, std::ssize(slots));
  if (!problem_.setup.drive.frequencies().front().shared) {
    std::vector<Eigen::MatrixXcd> alone;
    for (std::size_t i = 0; i < slots.size(); ++i) alone.push_back(solved({i}, shifts).results[shift].delta);
    driven = excitations(problem_.setup, base_, alone);
  }

  // Join the most strongly coupled pair until what is left is small enough.
  std::vector<std::size_t> leaders(slots.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  Grouping result;
  do {
    Eigen::ArrayXd neglected = Eigen::ArrayXd::Zero(driven.rows());
    std::tuple<double, std::size_t, std::size_t> strongest{0, 0, 0};
    for (std::size_t i = 0; i < slots.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        if (leaders[i] == leaders[j]) continue;
        const double coupling = coupling_between(slots[i], slots[j], problem_.setup);
        Eigen::ArrayXd effect = 2 * coupling * driven.col(i) * driven.col(j);
        if (coupling == infinity) effect = infinity;  // even where the probe drives neither
        neglected += effect;
        strongest = std::max(strongest, {effect.maxCoeff(), leaders[i], leaders[j]});
      }
    }
    result.neglected = neglected.maxCoeff();
    if (result.neglected > tolerance_ / 2)
      std::ranges::replace(leaders, std::get<1>(strongest), std::get<2>(strongest));
  } while (result.neglected > tolerance_ / 2);

  std::map<std::size_t, Group> groups;
  for (std::size_t i = 0; i < slots.size(); ++i) groups[leaders[i]].push_back(i);
  for (const auto& [leader, group] : groups) result.groups.push_back(group);
  return result;
}

SlotGroups::Result SlotGroups::sum(const Grouping& grouping, std::span<const double> shifts,
                                   std::size_t shift) {
  Result total;
  for (const Group& group : grouping.groups) {
    const Result& part = solved(group, shifts).results[shift];
    total.delta = total.delta.size() == 0 ? part.delta : total.delta + part.delta;
    total.error = std::max(total.error, part.error + grouping.neglected);
    total.unknowns = std::max(total.unknowns, part.unknowns);
  }
  return total;
}

std::vector<SlotGroups::Result> SlotGroups::solve(std::span<const double> shifts) {
  solved_.clear();
  std::vector<Result> results;
  for (std::size_t shift = 0; shift < shifts.size(); ++shift)
    results.push_back(sum(grouping(shifts, shift), shifts, shift));
  return results;
}

std::vector<SlotGroups::Result> SlotGroups::solve_nearby(std::span<const Problem> nearby) {
  const std::array in_place{0.0};
  std::vector<Result> results(1 + nearby.size(), solve(in_place).front());
  const std::vector<Group> groups = grouping(in_place, 0).groups;
  for (std::size_t i = 0; i < nearby.size(); ++i) {
    results[i + 1].delta.setZero();
    for (const Group& group : groups) {
      Solved& centre = solved(group, in_place);
      results[i + 1].delta +=
          centre.refinement.solve_nearby(with_only(nearby[i], group), centre.results.front());
    }
  }
  return results;
}

}  // namespace foucault::plate
