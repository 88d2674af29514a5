#include "foucault/report/comparison_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "foucault/report/signal_plots.h"
#include "foucault/signals/scans.h"

namespace foucault::report {
namespace {

std::string as_percent(double fraction) { return rounded(100 * fraction) + " %"; }

std::string curve_title(const Signals& measured, const Comparison::Curve& curve) {
  return fmt::format(
      "{}: {}{}", measured.cases[curve.case_index].name, measured.channels[curve.channel],
      curve.frequency ? " at " + frequency_text(measured.frequencies_hz[*curve.frequency]) : "");
}

/// Of a raster, the row through the measured peak.
Trace compared_trace(const Signals& signals, const Signals& measured, const Comparison::Curve& curve) {
  Trace trace;
  if (!curve.frequency) {
    trace.along = signals.frequencies_hz;
    for (std::size_t f = 0; f < trace.along.size(); ++f)
      trace.values.push_back(signals.delta[signals.index(curve.case_index, f, 0, curve.channel)]);
    return trace;
  }
  const auto index = [&](std::size_t p) {
    return signals.index(curve.case_index, *curve.frequency, p, curve.channel);
  };
  double peak = -1;
  std::vector<std::size_t> peak_row;
  for (const auto& [z, row] : group_positions(measured.z_mm, measured.x_mm.size())) {
    const double earlier_peak = peak;
    for (const std::size_t p : row) peak = std::fmax(peak, std::abs(measured.delta[index(p)]));
    if (peak > earlier_peak) peak_row = row;
  }
  for (const std::size_t p : peak_row) {
    if (std::isnan(measured.delta[index(p)].real())) continue;
    trace.along.push_back(signals.x_mm[p]);
    trace.values.push_back(signals.delta[index(p)]);
  }
  return trace;
}

void add_curve_figures(Page& page, const Comparison& comparison, const Comparison::Curve& curve) {
  const Signals& measured = comparison.measured;
  Trace reading = compared_trace(measured, measured, curve);
  Trace model = compared_trace(comparison.simulated, measured, curve);
  reading.name = measured.origin == Signals::Origin::measured ? "measured" : source_name(measured);
  reading.style = Series::Style::points;
  model.name = comparison.simulated.origin == Signals::Origin::simulated ? "simulated"
                                                                         : source_name(comparison.simulated);
  if (!comparison.fitted.empty()) model.name += ", fitted";
  TraceSet set{.channel = measured.channels[curve.channel],
               .is_change = comparison.quantity != Comparison::Quantity::whole_reading,
               .is_sweep = !curve.frequency,
               .traces = {model, reading}};
  page.section(curve_title(measured, curve));
  const auto add = [&](Plot plot, const char* title) {
    plot.title = title;
    page.figure(plot);
  };
  add(deviation_curves(set, Component::real), "Real part");
  add(deviation_curves(set, Component::imaginary), "Imaginary part");
  add(impedance_plane(set), "Impedance plane");
  Plot residual;
  residual.x = deviation_curves(set, Component::real).x;
  residual.y.title = "Residual (% of the measured peak)";
  residual.series = {{"real part", model.along}, {"imaginary part", model.along}};
  const double peak =
      std::abs(std::ranges::max(reading.values, {}, [](Complex value) { return std::norm(value); }));
  for (std::size_t i = 0; i < model.values.size(); ++i) {
    const Complex percent = 100.0 * (model.values[i] - reading.values[i]) / peak;
    residual.series[0].y.push_back(percent.real());
    residual.series[1].y.push_back(percent.imag());
  }
  add(residual, "Simulation minus measurement");
}

}  // namespace

Page comparison_page(const Comparison& comparison) {
  const Agreement& overall = comparison.overall;
  Page page(fmt::format("{} against {}", source_name(comparison.simulated), source_name(comparison.measured)),
            fmt::format("The {} at {} points. {}", comparison.quantity_name(), overall.points,
                        comparison.fitted.empty() ? "Nothing was fitted." : "The simulation was fitted."));
  std::vector<KeyFigure> figures{
      {"RMS over peak", as_percent(overall.rms_of_peak)},
      {"Largest difference", as_percent(overall.max_of_peak), "of the measured peak"},
      {"Peak error", as_percent(overall.peak_error)},
      {"Phase error", rounded(overall.phase_error_deg) + "°", "at the measured peak"}};
  if (const auto& part = comparison.worst_part)
    figures.push_back(
        {"Worst part", as_percent(part->rms_of_peak), "RMS over its own peak: " + part->name()});
  page.key_figures(figures);
  if (comparison.variation)
    page.warning(
        fmt::format("A defect hardly counts in the {}. With each scan less its mean, RMS over peak is {}.",
                    comparison.quantity_name(), as_percent(comparison.variation->rms_of_peak)));
  if (comparison.points_left_out > 0)
    page.warning(
        fmt::format("{} measured points were not simulated, and are left out.", comparison.points_left_out));
  Table fitted{"Fitted to the measurement", {"Number", "Value"}};
  for (const auto& [name, value] : comparison.fitted) fitted.rows.push_back({name, rounded(value, 4)});
  if (!fitted.rows.empty()) page.table(fitted);
  std::vector<Comparison::Curve> curves = comparison.curves;
  std::ranges::stable_sort(curves, std::greater(), [](const Comparison::Curve& curve) {
    return std::fmax(curve.agreement.rms_of_peak, 0);
  });
  Table errors{"Each curve, the worst first",
               {"Curve", "Points", "RMS over peak", "Peak error", "Phase error (°)"}};
  for (const Comparison::Curve& curve : curves)
    errors.rows.push_back({curve_title(comparison.measured, curve), std::to_string(curve.agreement.points),
                           as_percent(curve.agreement.rms_of_peak), as_percent(curve.agreement.peak_error),
                           rounded(curve.agreement.phase_error_deg)});
  if (curves.size() > 1) page.table(errors);
  constexpr std::size_t most_plotted = 6;
  for (std::size_t i = 0; i < std::min(curves.size(), most_plotted); ++i)
    add_curve_figures(page, comparison, curves[i]);
  if (comparison.measured.history.empty()) return page;
  page.section("The measurement's history");
  page.list(comparison.measured.history);
  return page;
}

}  // namespace foucault::report
