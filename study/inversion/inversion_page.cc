#include <fmt/core.h>

#include <algorithm>

#include "foucault/inverse/fit/estimate_text.h"
#include "foucault/report/setup_drawing.h"
#include "foucault/report/signal_plots.h"
#include "foucault/report/thinning.h"
#include "foucault/signals/processing/scans.h"
#include "foucault/study/inversion/inversion_output.h"
#include "foucault/study/inversion/outline_drawing.h"

namespace foucault {
namespace {

constexpr std::size_t most_fits_drawn = 6;
constexpr std::size_t most_fitted_curves_drawn = 4;

/// "defects.0.depth_mm" as "defect 0: depth (mm)".
std::string readable_key(std::string key) {
  for (const auto& [suffix, unit] : {std::pair<std::string_view, std::string_view>{"_mm", " (mm)"},
                                     {"_mm2", " (mm²)"},
                                     {"_deg", " (°)"},
                                     {"_percent", " (%)"},
                                     {"_uh", " (µH)"},
                                     {"_pf", " (pF)"},
                                     {"_s_per_m", " (S/m)"}})
    if (key.ends_with(suffix)) key.replace(key.size() - suffix.size(), suffix.size(), unit);
  if (key.starts_with("defects.")) key.erase(6, 1);
  if (const std::size_t dot = key.rfind('.'); dot != std::string::npos) key.insert(dot, 1, ':');
  std::ranges::replace(key, '.', ' ');
  std::ranges::replace(key, '_', ' ');
  return key;
}

report::TraceSet empty_set_for(const fit::FittedCurve& curve, const Inversion& inversion) {
  const Signals& signals = inversion.signals;
  report::TraceSet set{.title = signals.channels[curve.channel].name,
                       .channel = signals.channels[curve.channel],
                       .is_change = curve.is_change,
                       .is_sweep = curve.is_sweep,
                       .is_over_time = signals.is_over_time()};
  if (inversion.scenario.setup().specimen.is_endless() && !set.channel.is_field())
    set.channel.extent = ChannelInfo::Extent::per_metre;
  if (!curve.is_sweep) set.title += fmt::format(" at {}", report::sample_text(signals, curve.frequency));
  if (curve.is_about_mean) set.title += ", less its mean";
  return set;
}

void add_fitted_c_scans(report::Page& page, const fit::FittedCurve& curve, const Inversion& inversion) {
  std::vector<Complex> residual(curve.measured.size());
  std::ranges::transform(curve.measured, curve.fitted, residual.begin(), std::minus());
  report::TraceSet set = empty_set_for(curve, inversion);
  for (const report::Trace& trace :
       {report::Trace{"the data", {}, curve.measured}, {"the residual", {}, residual}}) {
    set.traces = {trace};
    page.figure(report::c_scan(inversion.signals, set, report::Component::magnitude));
  }
}

void add_fit_over_data(report::Page& page, const fit::FittedCurve& curve, const Inversion& inversion) {
  const Signals& signals = inversion.signals;
  report::TraceSet set = empty_set_for(curve, inversion);
  if (!curve.is_sweep && fit::is_raster(signals)) {
    add_fitted_c_scans(page, curve, inversion);
    set.title += ", through the peak";
  }
  set.traces = {report::trace_of(signals, curve.fitted, curve.measured, curve.is_sweep),
                report::trace_of(signals, curve.measured, curve.measured, curve.is_sweep)};
  if (set.traces[0].values.size() == 1) {
    const Complex data = set.traces[1].values[0], fitted = set.traces[0].values[0];
    page.paragraph(fmt::format("At {}, the {} {} is {} from the fit.",
                               report::sample_text(signals, curve.frequency),
                               curve.is_level ? "level of" : "change in", set.channel.name,
                               report::per_cent(std::abs(1.0 - fitted / data), 2)));
    return;
  }
  set.traces[0].name = "fit";
  set.traces[1].name = is_measured(signals) ? "measured" : "data";
  set.traces[1].style = report::Series::Style::points;
  report::add_overlay(page, set);
}

report::Table ranking_table(const CaseInversion& result) {
  report::Table table{"Candidates",
                      {"Shape", "Support", "Residual", "Fitted numbers"},
                      {},
                      "Support is each shape's share of the evidence, among those tried. Free outlines and "
                      "named shapes are ranked apart."};
  for (const ShapeFit& shape : result.shapes) {
    std::string numbers;
    for (const fit::Estimate& estimate : shape.fit.estimates)
      numbers += fmt::format("{}{} = {}", numbers.empty() ? "" : ", ",
                             estimate.key.substr(estimate.key.rfind('.') + 1),
                             estimate_text(estimate, estimate.value));
    table.rows.push_back(
        {shape.name, fmt::format("{:.0f} %", 100 * shape.fit.support), residual_text(shape.fit), numbers});
  }
  return table;
}

report::Table probe_table(const fit::Fit& fit) {
  report::Table table{"How the probe differs from its drawing",
                      {"Error", "Found", "90 % interval"},
                      {},
                      "These were fitted together with the unknowns, whose intervals count them."};
  for (const fit::Estimate& error : fit.probe_errors)
    table.rows.push_back({readable_key(error.key), estimate_text(error, error.value), interval_text(error)});
  return table;
}

report::Table all_cases_table(const Inversion& inversion) {
  report::Table table{"", {"Case", "Shape", "Residual", "Doubts"}, {}, "90 % intervals are in brackets."};
  std::vector<std::string> keys;
  for (const CaseInversion& result : inversion.cases) {
    if (result.shapes.empty()) {
      table.rows.push_back({result.name, "not fitted"});
      continue;
    }
    const ShapeFit& best = result.shapes.front();
    std::string doubts;
    for (const fit::Doubt& doubt : best.fit.doubts)
      doubts += fmt::format("{}{}", doubts.empty() ? "" : ", ", word_for(doubt.kind));
    auto& row = table.rows.emplace_back(std::vector{result.name, best.name, residual_text(best.fit), doubts});
    for (const fit::Estimate& estimate : estimates_of(best)) {
      const std::size_t place = std::ranges::find(keys, estimate.key) - keys.begin();
      if (place == keys.size()) keys.push_back(estimate.key);
      row.resize(4 + keys.size());
      row[4 + place] =
          fmt::format("{} ({})", estimate_text(estimate, estimate.value), interval_text(estimate));
    }
  }
  for (const std::string& key : keys) table.header.push_back(readable_key(key));
  for (auto& row : table.rows) row.resize(table.header.size());
  return table;
}

void add_fitted_case(report::Page& page, const Inversion& inversion, const CaseInversion& result) {
  const ShapeFit& best = result.shapes.front();
  page.section(result.name);
  std::vector<report::KeyFigure> keys;
  for (const fit::Estimate& estimate : estimates_of(best))
    keys.push_back({readable_key(estimate.key), estimate_text(estimate, estimate.value),
                    "90 %: " + interval_text(estimate)});
  keys.push_back({"residual", residual_text(best.fit),
                  best.fit.is_only_noise   ? "the scans show no signal"
                  : is_sweep_fit(best.fit) ? "RMS over each reading, or over a floor for the faintest"
                                           : "RMS over the peak"});
  page.key_figures(keys);
  for (const fit::Doubt& doubt : best.fit.doubts) page.warning(fmt::format("Doubt: {}.", doubt.message));
  if (result.shapes.size() > 1) page.table(ranking_table(result));
  if (!best.inspection.defects.empty()) {
    const CaseInfo& info = inversion.signals.cases[&result - inversion.cases.data()];
    report::Plot found = best.outline ? outline_drawing(best.inspection.setup, *best.outline, info.outlines)
                                      : report::defect_drawing(best.inspection);
    found.title = "The defect found: " + best.name;
    page.figure(found, best.outline ? report::Page::Width::full : report::Page::Width::half);
    page.figure(!best.inspection.has_3d_bodies() ? report::setup_drawing(best.inspection)
                                                 : report::top_view(best.inspection));
  }
  if (std::ranges::any_of(best.fit.curves, &fit::FittedCurve::is_about_mean))
    page.paragraph(
        "Each scan's mean was removed from the data and from the fit, as the readings have no reference on "
        "sound "
        "metal. Sound metal therefore does not lie at zero.");
  for (const std::size_t i : report::spread_evenly(best.fit.curves.size(), most_fitted_curves_drawn))
    add_fit_over_data(page, best.fit.curves[i], inversion);
  if (!best.fit.probe_errors.empty()) page.table(probe_table(best.fit));
  for (const auto& [channel, ohm] : best.fit.resistance_offsets_ohm)
    page.paragraph(
        fmt::format("The fit of {} includes a resistance offset of {} Ω.", channel, report::rounded(ohm)));
}

}  // namespace

report::Page inversion_page(const Inversion& inversion) {
  report::Page page("Model fit of " + source_name(inversion.signals),
                    fmt::format("The unknowns of {}, by bounded least squares",
                                std::filesystem::path(inversion.scenario.source()).filename().string()));
  std::vector<const CaseInversion*> fitted;
  std::vector<std::string> failures;
  for (const CaseInversion& result : inversion.cases) {
    if (result.shapes.empty())
      failures.push_back(fmt::format("{}: {}", result.name, result.failure));
    else
      fitted.push_back(&result);
  }
  if (!failures.empty())
    page.warning(
        fmt::format("{} of the {} cases could not be fitted:", failures.size(), inversion.cases.size()));
  page.list(failures);
  if (inversion.cases.size() > 1) {
    page.section("All cases");
    page.table(all_cases_table(inversion));
  }
  for (const std::size_t i : report::spread_evenly(fitted.size(), most_fits_drawn))
    add_fitted_case(page, inversion, *fitted[i]);
  page.section("Record");
  page.list(inversion.notes);
  page.listing("Scenario", inversion.scenario.resolved());
  return page;
}

}  // namespace foucault
