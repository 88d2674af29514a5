#include "foucault/report/comparison_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "foucault/report/signal_plots.h"
#include "foucault/signals/processing/scans.h"

namespace foucault::report {
namespace {

std::string curve_title(const Signals& measured, const Comparison::Curve& curve) {
  return fmt::format("{}: {}{}", measured.cases[curve.case_index].name, measured.channels[curve.channel].name,
                     curve.frequency ? " at " + sample_text(measured, *curve.frequency) : "");
}

void add_curve_figures(Page& page, const Comparison& comparison, const Comparison::Curve& curve) {
  const Signals& measured = comparison.measured;
  const auto values_in = [&](const Signals& signals) {
    return curve.frequency ? scan_values(signals, curve.case_index, *curve.frequency, curve.channel)
                           : sweep_values(signals, curve.case_index, 0, curve.channel);
  };
  const std::vector<Complex> readings = values_in(measured);
  Trace reading = trace_of(measured, readings, readings, !curve.frequency);
  Trace model = trace_of(measured, values_in(comparison.simulated), readings, !curve.frequency);
  reading.name = is_measured(measured) ? "measured" : source_name(measured);
  reading.style = Series::Style::points;
  model.name = is_simulated(comparison.simulated) ? "simulated" : source_name(comparison.simulated);
  if (!comparison.fitted.empty()) model.name += ", fitted";
  ChannelInfo channel = measured.channels[curve.channel];
  if (comparison.simulated.channels[curve.channel].is_per_metre())
    channel.extent = ChannelInfo::Extent::per_metre;
  page.section(curve_title(measured, curve));
  add_overlay(page, {.title = measured.channels[curve.channel].name,
                     .channel = channel,
                     .is_change = comparison.quantity != Comparison::Quantity::whole_reading,
                     .is_sweep = !curve.frequency,
                     .is_over_time = measured.is_over_time(),
                     .traces = {model, reading}});
}

}  // namespace

Page comparison_page(const Comparison& comparison) {
  const Agreement& overall = comparison.overall;
  Page page(fmt::format("{} against {}", source_name(comparison.simulated), source_name(comparison.measured)),
            fmt::format("The {} at {} points. {}", comparison.quantity_name(), overall.points,
                        comparison.fitted.empty() ? "Nothing was fitted." : "The simulation was fitted."));
  std::vector<KeyFigure> figures{
      {"RMS over peak", per_cent(overall.rms_of_peak)},
      {"Largest difference", per_cent(overall.max_of_peak), "of the measured peak"},
      {"Peak error", per_cent(overall.peak_error)}};
  if (!std::isnan(overall.phase_error_deg))
    figures.push_back({"Phase error", rounded(overall.phase_error_deg) + "°", "at the measured peak"});
  if (const auto& part = comparison.worst_part)
    figures.push_back({"Worst part", per_cent(part->rms_of_peak), "RMS over its own peak: " + part->name()});
  page.key_figures(figures);
  if (comparison.variation)
    page.warning(
        fmt::format("A defect hardly counts in the {}. With each scan less its mean, RMS over peak is {}.",
                    comparison.quantity_name(), per_cent(comparison.variation->rms_of_peak)));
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
                           per_cent(curve.agreement.rms_of_peak), per_cent(curve.agreement.peak_error),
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
