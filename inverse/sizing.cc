#include "foucault/inverse/sizing.h"

#include <algorithm>
#include <set>

#include "foucault/signals/corrections.h"
#include "foucault/support/error.h"

namespace foucault::inverse {
namespace {

/// The rows of the cases that a line is for.
learning::Indices rows_to_size(const SizingLine& sizing, const std::vector<CaseInfo>& cases) {
  for (const std::string& label : sizing.classes)
    if (std::ranges::find(cases, label, &CaseInfo::label) == cases.end())
      throw InputError("the sizing of {} names the class '{}', which no training case has", sizing.target,
                       label);
  learning::Indices rows;
  for (Index i = 0; i < std::ssize(cases); ++i)
    if (sizing.covers(cases[i].label) && cases[i].numbers.contains(sizing.target)) rows.push_back(i);
  return rows;
}

}  // namespace

Matrix scan_peaks(const ModelInputs& inputs, Signals conformed, bool from_ends) {
  if (from_ends) subtract_baseline(conformed);
  const std::vector<Complex>& readings = inputs.uses_whole_readings ? conformed.base : conformed.delta;
  const std::size_t channels = inputs.channels.size();
  const std::size_t pairs = inputs.samples().size() * channels;
  Matrix peaks(conformed.cases.size(), peaks_per_channel * pairs);
  learning::Row values(inputs.x_mm.size());
  for (Index scan = 0; scan < peaks.rows(); ++scan)
    for (std::size_t pair = 0; pair < pairs; ++pair)
      for (int part = 0; part < 3; ++part) {
        for (Index p = 0; p < values.size(); ++p)
          values[p] = inputs.part_of(readings[conformed.index(scan, pair / channels, p, pair % channels)],
                                     static_cast<Component>(part), pair);
        peaks(scan, peaks_per_channel * pair + part) = values.maxCoeff();
        peaks(scan, peaks_per_channel * pair + part + 3) = values.minCoeff();
      }
  return peaks;
}

bool SizingLine::covers(const std::string& label) const {
  return classes.empty() || std::ranges::find(classes, label) != classes.end();
}

void SizingLine::exchange(const learning::Archive& archive) {
  archive("target", target);
  archive("classes", classes);
  archive("peak", peak);
  line.exchange(archive);
  possible.exchange(archive);
}

std::vector<SizingFit> fit_sizing(const SizingPlan& plan, const ModelInputs& inputs, const Matrix& peaks,
                                  const std::vector<CaseInfo>& cases) {
  check_sizing(plan, cases);
  const SizingLine wanted{
      .target = plan.target, .classes = plan.classes, .possible = possible_values(cases, plan.target)};
  const learning::Indices rows = rows_to_size(wanted, cases);
  std::vector<double> sizes;
  std::set<std::pair<std::string, double>> specimens;  // repeats of one say nothing more about the line
  for (const Index row : rows) {
    sizes.push_back(cases[row].numbers.at(plan.target));
    specimens.emplace(cases[row].label, sizes.back());
  }
  if (const std::set<double> distinct(sizes.begin(), sizes.end()); distinct.size() < 3)
    throw InputError("a line for {} needs three different values of it, and the training cases have {}",
                     plan.target, distinct.size());

  std::map<Component, SizingFit> best;
  const auto quality = [](const SizingFit& fit) { return std::abs(fit.sizing.line.correlation); };
  for (Index column = 0; column < peaks.cols(); ++column) {
    SizingFit fit{.sizing = wanted, .sizes = sizes};
    fit.sizing.peak = column;
    const Component component = fit.sizing.component();
    if (!tells(inputs.channels[column / peaks_per_channel % inputs.channels.size()].parts, component))
      continue;
    for (const Index row : rows) fit.peaks.push_back(peaks(row, column));
    fit.sizing.line = learning::LineFit::through(fit.peaks, sizes, std::ssize(specimens));
    if (!best.contains(component) || quality(fit) > quality(best[component]))
      best[component] = std::move(fit);
  }
  std::vector<SizingFit> fits;
  for (auto& [component, fit] : best) {
    fit.is_used = plan.component == component_names[static_cast<int>(component)];
    fits.push_back(std::move(fit));
  }
  if (plan.component.empty()) std::ranges::max_element(fits, {}, quality)->is_used = true;
  if (std::ranges::none_of(fits, &SizingFit::is_used))
    throw InputError("the sizing of {} needs the {} component, which the readings do not tell", plan.target,
                     plan.component);
  return fits;
}

std::vector<SizingPlan> sizing_series(const std::vector<CaseInfo>& cases,
                                      const std::vector<std::string>& sizes) {
  std::map<std::string, std::vector<double>> sizes_of_class;
  for (const CaseInfo& info : cases) {
    std::vector<double> own;
    own.reserve(sizes.size());
    for (const std::string& name : sizes) own.push_back(info.numbers.at(name));
    if (sizes_of_class.emplace(info.label, own).first->second != own) return {};
  }
  std::vector<SizingPlan> plans;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    std::map<std::vector<double>, std::pair<std::set<double>, std::vector<std::string>>> series;
    for (auto [label, others] : sizes_of_class) {
      const double size = std::exchange(others[i], 0);
      series[others].first.insert(size);
      series[others].second.push_back(label);
    }
    for (const auto& [others, members] : series)
      if (members.first.size() >= 3) plans.push_back({.target = sizes[i], .classes = members.second});
  }
  return plans;
}

}  // namespace foucault::inverse
