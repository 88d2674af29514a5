#include "foucault/study/pages/steel_figures.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "foucault/fem/steel_picture.h"
#include "foucault/inspection/problem/probe_geometry.h"
#include "foucault/report/signal_plots.h"

namespace foucault {
namespace {

constexpr int steel_columns = 100;  // as many as a page draws

/// The steel under and in the probe, as far as B reaches a third of its peak at the loop's point.
SectionBox magnetised_box(const Inspection& inspection, double probe_x, const FieldMap& fields) {
  const Specimen& specimen = inspection.setup.specimen;
  double reach = specimen.wall_thickness();
  for (const ProbePiece& piece : pieces_of(inspection.setup))
    reach = std::max(reach, 1.5 * (std::abs(piece.place.x) + piece.half_sizes()[0]));
  const SectionPoint point = section_point(specimen, fields.loop.position);
  SectionBox box{point.x, point.x, point.depth, point.depth};
  const double least = std::ranges::max(fields.loop.b) / 3;
  for (std::size_t i = 0; i < fields.samples.size(); ++i) {
    const SectionPoint place = section_point(specimen, fields.samples[i].position);
    if (!fields.magnetisation[i].is_nonlinear || fields.magnetisation[i].peak_b < least) continue;
    const double x = std::clamp(place.x, probe_x - reach, probe_x + reach);
    box = {std::min(box.left, x), std::max(box.right, x), std::min(box.top, place.depth),
           std::max(box.bottom, place.depth)};
  }
  box.bottom = std::max(box.bottom, std::min(specimen.wall_thickness(), box.width() / 2));
  return box;
}

report::Image steel_image(const Inspection& inspection, const FieldMap& fields, const SectionBox& window,
                          double (*value)(const SteelPixel&)) {
  report::Image image{.x = {"x (mm)"}, .y = {.title = "depth (mm)", .reversed = true}};
  const int rows =
      std::clamp(static_cast<int>(2 * steel_columns * window.height() / window.width()), 12, steel_columns);
  for (const SteelPixel& pixel :
       steel_picture(fields, inspection.setup.specimen, window, steel_columns, rows)) {
    image.x_values.push_back(pixel.place.x / millimetre);
    image.y_values.push_back(pixel.place.depth / millimetre);
    image.values.push_back(value(pixel));
  }
  return image;
}

report::Plot loop_plot(const Specimen& specimen, const BhLoop& loop) {
  const SectionPoint point = section_point(specimen, loop.position);
  report::Plot plot{
      .title = "The B-H loop at a point",
      .caption = fmt::format("At x = {:.3g} mm and a depth of {:.3g} mm, along the field. Of a steady field, "
                             "the curve up to its working point.",
                             point.x / millimetre, point.depth / millimetre),
      .x = {"H (kA/m)"},
      .y = {"B (T)"},
      .series = {{.x = loop.h, .y = loop.b}}};
  for (double& h : plot.series[0].x) h /= 1e3;
  return plot;
}

}  // namespace

void add_steel_figures(report::Page& page, const Inspection& inspection, double probe_x,
                       const FieldMap& fields) {
  if (fields.loop.b.empty()) return;
  const SectionBox whole = magnetised_box(inspection, probe_x, fields);
  const Specimen& specimen = inspection.setup.specimen;
  page.figure(loop_plot(specimen, fields.loop));
  if (whole.width() <= 0 || whole.height() <= 0) return;
  report::Image flux =
      steel_image(inspection, fields, whole, [](const SteelPixel& pixel) { return pixel.peak_b; });
  flux.title = "Flux density in the steel";
  flux.value_title = "peak B (T)";
  flux.caption =
      fmt::format("The largest in a period, with the probe at x = {:.4g} mm.", probe_x / millimetre);
  page.figure(flux);

  const double wall = std::min(specimen.wall_thickness(), whole.bottom);
  const bool has_steel_wall =
      std::ranges::any_of(specimen.layers, [](const Layer& layer) { return !layer.material.is_linear(); });
  const SectionBox close =
      has_steel_wall ? SectionBox{probe_x - 3 * wall, probe_x + 3 * wall, 0, wall} : whole;
  report::Image slope = steel_image(inspection, fields, close, [](const SteelPixel& pixel) {
    return std::log10(std::max(pixel.differential_permeability, 1.0));
  });
  slope.title = "Where the steel is saturated";
  slope.value_title = "log₁₀ of dB/dH over µ0";
  slope.caption =
      "The slope of the B-H curve at that peak. It is 0 in full saturation, and about 3 in soft steel below "
      "its knee.";
  page.figure(slope);
}

void add_harmonic_figure(report::Page& page, const Drive& drive, const Signals& signals) {
  if (drive.harmonics.size() < 2 || drive.harmonics.size() != signals.frequencies_hz.size() ||
      signals.cases.empty())
    return;
  const double drive_hz = drive.harmonics.front().drive_hz;
  const std::size_t first =
      std::ranges::find(drive.harmonics, Harmonic{drive_hz, 1}) - drive.harmonics.begin();
  if (first == drive.harmonics.size()) return;
  report::Plot plot{
      .title = "Harmonics",
      .caption = fmt::format("Of {} at {}: each one's peak along the scan, over that of the fundamental.",
                             signals.cases.front().name, report::frequency_text(drive_hz)),
      .x = {"harmonic"},
      .y = {.title = "over the fundamental", .logarithmic = true}};
  constexpr std::size_t most_channels = 6;
  const std::size_t channels = signals.channels.size();
  for (std::size_t channel = 0; channel < std::min(channels, most_channels); ++channel) {
    for (const std::vector<Complex>* values : {&signals.base, &signals.delta}) {
      const auto peak = [&](std::size_t frequency) {
        double largest = 0;
        for (std::size_t position = 0; position < signals.x_mm.size(); ++position)
          largest = std::max(
              largest,
              std::abs((*values)[(frequency * signals.x_mm.size() + position) * channels + channel]));
        return largest;
      };
      const std::string& name = signals.channels[channel].name;
      const bool is_base = values == &signals.base;
      report::Series series{
          .name = name + (is_base ? ", sound" : ", change"),
          .style = is_base ? report::Series::Style::line_and_points : report::Series::Style::dashed,
          .group = name};
      for (std::size_t i = 0; i < drive.harmonics.size() && peak(first) > 0; ++i) {
        if (drive.harmonics[i].drive_hz != drive_hz || drive.harmonics[i].order == 0 || peak(i) == 0)
          continue;
        series.x.push_back(drive.harmonics[i].order);
        series.y.push_back(peak(i) / peak(first));
      }
      if (series.x.size() > 1) plot.series.push_back(std::move(series));
    }
  }
  if (!plot.series.empty()) page.figure(plot);
}

}  // namespace foucault
