#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "foucault/report/setup_drawing.h"
#include "foucault/report/signal_plots.h"
#include "foucault/report/thinning.h"
#include "foucault/study/inversion_output.h"

namespace foucault {
namespace {

constexpr std::size_t most_fits_drawn = 6;
constexpr std::size_t most_fitted_curves_drawn = 4;

std::string per_cent(double share) { return report::rounded(100 * share, 2) + " %"; }

std::string interval_text(const fit::Estimate& estimate) {
  return fmt::format("{} to {}", estimate_text(estimate, estimate.low),
                     estimate_text(estimate, estimate.high));
}

/// "defects.0.depth_mm" as "defect 0: depth (mm)".
std::string readable_key(std::string key) {
  for (const auto& [suffix, unit] : {std::pair<std::string_view, std::string_view>{"_mm", " (mm)"},
                                     {"_deg", " (°)"},
                                     {"_s_per_m", " (S/m)"}})
    if (key.ends_with(suffix)) key.replace(key.size() - suffix.size(), suffix.size(), unit);
  if (key.starts_with("defects.")) key.erase(6, 1);
  key.insert(key.rfind('.'), 1, ':');
  std::ranges::replace(key, '.', ' ');
  std::ranges::replace(key, '_', ' ');
  return key;
}

/// The places of a curve to draw, in rising order; of a raster, those on the line through its peak.
std::vector<std::size_t> drawn_places(const fit::FittedCurve& curve, const Signals& signals) {
  std::vector<std::size_t> order(curve.places.size());
  std::iota(order.begin(), order.end(), 0);
  if (!curve.is_sweep && !signals.z_mm.empty()) {
    const std::size_t peak =
        std::ranges::max(order, {}, [&](std::size_t i) { return std::abs(curve.measured[i]); });
    std::erase_if(order, [&](std::size_t i) {
      return signals.z_mm[curve.places[i]] != signals.z_mm[curve.places[peak]];
    });
  }
  std::ranges::sort(order, {}, [&](std::size_t i) {
    return (curve.is_sweep ? signals.frequencies_hz : signals.x_mm)[curve.places[i]];
  });
  return order;
}

report::TraceSet fit_over_data(const fit::FittedCurve& curve, const Inversion& inversion) {
  using Style = report::Series::Style;
  const Signals& signals = inversion.signals;
  const char* data_name = signals.origin == Signals::Origin::measured ? "measured" : "data";
  report::TraceSet set{.title = signals.channels[curve.channel],
                       .channel = signals.channels[curve.channel],
                       .is_change = !curve.is_level || inversion.is_change_from_air,
                       .is_sweep = curve.is_sweep,
                       .per_metre = inversion.scenario.setup().geometry == Geometry::planar,
                       .traces = {{.name = "fit"}, {.name = data_name, .style = Style::points}}};
  if (!curve.is_sweep)
    set.title += fmt::format(" at {}", report::frequency_text(signals.frequencies_hz[curve.frequency]));
  for (const std::size_t i : drawn_places(curve, signals)) {
    for (report::Trace& trace : set.traces)
      trace.along.push_back((curve.is_sweep ? signals.frequencies_hz : signals.x_mm)[curve.places[i]]);
    set.traces[0].values.push_back(curve.fitted[i]);
    set.traces[1].values.push_back(curve.measured[i]);
  }
  return set;
}

/// The residual in per cent: of the peak along a scan, of each reading along a sweep.
report::Plot residual_plot(const report::TraceSet& set) {
  report::Plot plot = report::deviation_curves(set, report::Component::real);
  const report::Trace &fitted = set.traces[0], &measured = set.traces[1];
  plot.title = set.title + ": residual";
  plot.y = {set.is_sweep ? "data − fit (% of the reading)" : "data − fit (% of the peak)"};
  plot.series = {{"real part", fitted.along}, {"imaginary part", fitted.along}};
  double peak = 0;
  for (const Complex value : measured.values) peak = std::max(peak, std::abs(value));
  for (std::size_t i = 0; i < fitted.values.size(); ++i) {
    const Complex share = 100.0 * (measured.values[i] - fitted.values[i]) /
                          (set.is_sweep ? std::abs(measured.values[i]) : peak);
    plot.series[0].y.push_back(share.real());
    plot.series[1].y.push_back(share.imag());
  }
  return plot;
}

report::Table ranking_table(const CaseInversion& result) {
  report::Table table{"Candidates",
                      {"Shape", "Support", "Residual", "Fitted numbers"},
                      {},
                      "Support is each shape's share of the evidence, among those tried."};
  for (const ShapeFit& shape : result.shapes) {
    std::string numbers;
    for (const fit::Estimate& estimate : shape.fit.estimates)
      numbers += fmt::format("{}{} = {}", numbers.empty() ? "" : ", ",
                             estimate.key.substr(estimate.key.rfind('.') + 1),
                             estimate_text(estimate, estimate.value));
    table.rows.push_back({shape.name, fmt::format("{:.0f} %", 100 * shape.fit.support),
                          per_cent(shape.fit.rms_of_peak), numbers});
  }
  return table;
}

report::Table all_cases_table(const Inversion& inversion) {
  report::Table table{"", {"Case", "Shape", "Residual", "Doubts"}, {}, "90 % intervals are in brackets."};
  std::vector<std::string> keys;
  for (const CaseInversion& result : inversion.cases) {
    const ShapeFit& best = result.shapes.front();
    std::string doubts;
    for (const fit::Doubt& doubt : best.fit.doubts) doubts += (doubts.empty() ? "" : ", ") + doubt.kind;
    auto& row =
        table.rows.emplace_back(std::vector{result.name, best.name, per_cent(best.fit.rms_of_peak), doubts});
    for (const fit::Estimate& estimate : best.fit.estimates) {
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
  for (const fit::Estimate& estimate : best.fit.estimates)
    keys.push_back({readable_key(estimate.key), estimate_text(estimate, estimate.value),
                    "90 %: " + interval_text(estimate)});
  keys.push_back({"residual", per_cent(best.fit.rms_of_peak), "RMS over the peak"});
  page.key_figures(keys);
  for (const fit::Doubt& doubt : best.fit.doubts) page.warning(fmt::format("Doubt: {}.", doubt.message));
  if (result.shapes.size() > 1) page.table(ranking_table(result));
  if (!best.inspection.flaws.empty() || !best.inspection.slots.empty()) {
    report::Plot found = report::defect_drawing(best.inspection);
    found.title = "The defect found: " + best.name;
    page.figure(found);
    page.figure(report::setup_drawing(best.inspection));
  }
  for (const std::size_t i : report::spread_evenly(best.fit.curves.size(), most_fitted_curves_drawn)) {
    const report::TraceSet set = fit_over_data(best.fit.curves[i], inversion);
    page.figure(report::deviation_curves(set, report::Component::real));
    page.figure(report::deviation_curves(set, report::Component::imaginary));
    page.figure(report::impedance_plane(set));
    page.figure(residual_plot(set));
  }
  for (const auto& [channel, ohm] : best.fit.resistance_offsets_ohm)
    page.paragraph(
        fmt::format("The fit of {} includes a resistance offset of {} Ω.", channel, report::rounded(ohm)));
}

}  // namespace

report::Page inversion_page(const Inversion& inversion) {
  const auto file_name = [](const std::string& path) {
    return std::filesystem::path(path).filename().string();
  };
  report::Page page(
      "Model fit of " + file_name(inversion.signals.source),
      "The unknowns of " + file_name(inversion.scenario.source()) + ", by bounded least squares");
  if (inversion.cases.size() > 1) {
    page.section("All cases");
    page.table(all_cases_table(inversion));
  }
  for (const std::size_t i : report::spread_evenly(inversion.cases.size(), most_fits_drawn))
    add_fitted_case(page, inversion, inversion.cases[i]);
  page.section("Record");

  page.list(inversion.notes);
  page.listing("Scenario", inversion.scenario.resolved());
  return page;
}

}  // namespace foucault
