#include "foucault/study/inversion/solver_model.h"

#include <fmt/core.h>

#include <algorithm>

#include "foucault/fem/make_solver.h"
#include "foucault/inspection/reading/scenario_spec.h"
#include "foucault/signals/corrections.h"

namespace foucault {
namespace {

/// A sound specimen needs no mesh, and is this exact whatever the scenario allows.
constexpr double tolerance_when_sound = 1e-4;

/// Lifting a probe off a flat specimen does not change what it reads in air.
bool changes_air_reading(const Meaning& meaning, const Specimen& specimen) {
  return meaning.is_of_probe_part() || meaning.owner == Owner::tube ||
         (meaning.role == Role::lift_off && specimen.tube_inner_radius > 0);
}

}  // namespace

std::vector<ModelChannel> model_channels(const Setup& setup, const Signals& signals) {
  const std::vector<Channel> own = channels_of(setup);
  const auto is_read = [&](const std::string& name) {
    return std::ranges::count(signals.channels, name, &ChannelInfo::name) > 0;
  };
  std::vector<ModelChannel> channels;
  for (std::size_t i = 0; i < own.size(); ++i) {
    channels.push_back({own[i].name, i});
    for (std::size_t j = 0; j < own.size(); ++j) {
      const std::string name =
          fmt::format("{}-{}", own[i].name.substr(0, own[i].name.rfind('.')), own[j].name);
      // Beside both its parts, a difference would only count their noise twice.
      if (own[i].quantity == own[j].quantity && is_read(name) &&
          !(is_read(own[i].name) && is_read(own[j].name)))
        channels.push_back({name, i, j});
    }
  }
  return channels;
}

SolverModel::SolverModel(Scenario scenario, Candidate candidate, const Signals& signals, Options options)
    : scenario_(std::move(scenario)),
      candidate_(std::move(candidate)),
      options_(std::move(options)),
      grid_(select_cases(signals, {})),
      has_baseline_(has_reference(signals, Reference::baseline)),
      tolerance_(scenario_.tolerance()) {
  for (const Range& range : scenario_.families().at(candidate_.family).ranges)
    if (!options_.fixed.contains(range.key)) unknowns_.push_back(range);
  solver_channel_count_ = channels_of(scenario_.setup()).size();
  const std::vector<ModelChannel> channels = model_channels(scenario_.setup(), signals);
  for (const std::string& name : names_of(signals.channels))
    channels_.push_back(
        channels.at(std::ranges::find(channels, name, &ModelChannel::name) - channels.begin()));

  const fit::Point middle(unknowns_.size(), 0.5);
  const Inspection typical = case_at(fit::values_at(unknowns_, middle)).inspection;
  is_costly_ = typical.has_3d_bodies();
  if (typical.defects.empty()) tolerance_ = std::min(tolerance_, tolerance_when_sound);
  const auto changes_air = [&](const Range& range) {
    return changes_air_reading(range.meaning, typical.setup.specimen);
  };
  if (options_.from_air && std::ranges::none_of(unknowns_, changes_air)) fixed_air_ = air_readings(middle);
}

template <class Work>
auto SolverModel::with_solver(Accuracy accuracy, const Work& work) const {
  std::unique_ptr<Solver> solver;
  if (const std::lock_guard lock(mutex_); !idle_solvers_[accuracy].empty()) {
    solver = std::move(idle_solvers_[accuracy].back());
    idle_solvers_[accuracy].pop_back();
  }
  if (!solver)
    solver =
        make_solver(accuracy == Accuracy::rough ? std::min(fit::roughness * tolerance_, tolerance_bounds.high)
                                                : tolerance_);
  auto result = work(*solver);
  const std::lock_guard lock(mutex_);
  idle_solvers_[accuracy].push_back(std::move(solver));
  return result;
}

Case SolverModel::case_at(const std::vector<double>& values) const {
  std::vector<double> all;
  auto next = values.begin();
  for (const Range& range : scenario_.families()[candidate_.family].ranges)
    all.push_back(options_.fixed.contains(range.key) ? options_.fixed.at(range.key) : *next++);
  Case made = scenario_.realise(candidate_.family, all, candidate_.variant);
  for (Setup* setup : {&made.inspection.setup, &made.centred.setup}) {
    setup->drive.frequencies_hz = grid_.frequencies_hz;
    setup->scan = {grid_.x_mm, grid_.z_mm};
  }
  return made;
}

std::vector<Complex> SolverModel::own_channels(const std::vector<Complex>& values) const {
  std::vector<Complex> chosen;
  for (std::size_t first = 0; first < values.size(); first += solver_channel_count_)
    for (const ModelChannel& channel : channels_)
      chosen.push_back(values.at(first + channel.plus) -
                       (channel.minus ? values.at(first + *channel.minus) : 0));
  return chosen;
}

std::vector<Complex> SolverModel::air_readings(const fit::Point& point) const {
  if (!fixed_air_.empty()) return fixed_air_;
  const Inspection bare{in_air(case_at(fit::values_at(unknowns_, point)).inspection.setup)};
  return own_channels(with_solver(Accuracy::full, [&](Solver& solver) { return solver.solve(bare); }).base);
}

void SolverModel::refer_as_signals(fit::Readings& readings, const fit::Point& point) const {
  if (options_.from_air)
    std::ranges::transform(readings.base, air_readings(point), readings.base.begin(), std::minus());
  if (!has_baseline_) return;
  // The ends of a short scan still feel the defect, so the baseline took some of its signal too.
  Signals scans = grid_;
  scans.cases.resize(1);
  scans.base = std::move(readings.base);
  scans.delta = std::move(readings.delta);
  subtract_baseline(scans);
  readings = {std::move(scans.base), std::move(scans.delta)};
}

fit::Readings SolverModel::readings_of(const Response& response, const fit::Point& point) const {
  fit::Readings readings{own_channels(response.base), own_channels(response.delta)};
  refer_as_signals(readings, point);
  return readings;
}

std::vector<fit::Readings> SolverModel::survey(std::span<const fit::Point> points) const {
  std::vector<Case> cases;
  for (const fit::Point& point : points) cases.push_back(case_at(fit::values_at(unknowns_, point)));
  std::vector<fit::Readings> all;
  while (all.size() < cases.size()) {
    const Inspection& shared = cases[all.size()].centred;
    std::vector<double> shifts;
    for (std::size_t i = all.size(); i < cases.size() && cases[i].centred == shared; ++i)
      shifts.push_back(cases[i].shift);
    for (const Response& response :
         with_solver(Accuracy::rough, [&](Solver& solver) { return solver.solve_shifted(shared, shifts); }))
      all.push_back(readings_of(response, points[all.size()]));
  }
  return all;
}

std::vector<fit::Readings> SolverModel::around(const fit::Point& centre, std::span<const fit::Point> nearby,
                                               Accuracy accuracy) const {
  const auto inspection_at = [&](const fit::Point& point) {
    return case_at(fit::values_at(unknowns_, point)).inspection;
  };
  std::vector<Inspection> others;
  for (const fit::Point& point : nearby) others.push_back(inspection_at(point));
  std::vector<fit::Readings> all;
  for (const Response& response : with_solver(
           accuracy, [&](Solver& solver) { return solver.solve_nearby(inspection_at(centre), others); }))
    all.push_back(readings_of(response, all.empty() ? centre : nearby[all.size() - 1]));
  return all;
}

}  // namespace foucault
