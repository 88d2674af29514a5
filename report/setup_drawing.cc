#include "foucault/report/setup_drawing.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "foucault/inspection/problem/probe_geometry.h"
#include "foucault/report/probe_drawing.h"
#include "foucault/report/signal_plots.h"

namespace foucault::report {
namespace {

using Fill = Region::Fill;

Series series_of(std::string name, const Polyline& line, Series::Style style) {
  Region points = region_of("", Fill::metal, line);
  return {std::move(name), std::move(points.x), std::move(points.y), style};
}

Region defect_region(const Material& material, const Polyline& outline) {
  return material == Material{} ? region_of("defect", Fill::cavity, outline)
                                : region_of("inclusion", Fill::inclusion, outline);
}

Region feature_region(const Feature& feature, const Polyline& outline) {
  return region_of(feature.name, feature.body.material == Material{} ? Fill::air : Fill::fitting, outline);
}

std::vector<Region> defect_regions(const Inspection& inspection, SlotView view) {
  std::vector<Region> regions;
  for (const Body& defect : inspection.defects)
    regions.push_back(defect_region(defect.material, side_outline(defect, view, {})));
  return regions;
}

Region layer_region(const Material& material, const SectionBox& box) {
  std::string name = material.conductivity > 0 ? rounded(material.conductivity / 1e6) + " MS/m" : "insulator";
  if (material.relative_permeability != 1)
    name += (material.is_linear() ? ", µr " : ", µr up to ") + rounded(material.relative_permeability);
  const Fill fill = material.relative_permeability > 1 ? Fill::magnetic_metal
                    : material.conductivity > 0        ? Fill::metal
                                                       : Fill::insulator;
  return region_of(name, fill, box_outline(box));
}

constexpr SectionBox empty_window{infinity, -infinity, infinity, -infinity};

/// Widens the window, in metres, to hold points in millimetres.
void enclose(SectionBox& window, const std::vector<double>& x, const std::vector<double>& y) {
  for (std::size_t i = 0; i < x.size(); ++i)
    window = {std::min(window.left, x[i] * millimetre), std::max(window.right, x[i] * millimetre),
              std::min(window.top, y[i] * millimetre), std::max(window.bottom, y[i] * millimetre)};
}

SectionBox window_round(const Plot& plot) {
  SectionBox window = empty_window;
  for (const Region& region : plot.regions) enclose(window, region.x, region.y);
  for (const Series& series : plot.series) enclose(window, series.x, series.y);
  return window.left <= window.right ? window : SectionBox{-millimetre, millimetre, 0, 0};
}

SectionBox with_margin(const SectionBox& window, double share) {
  const double margin = share * std::max(window.width(), window.height());
  return {window.left - margin, window.right + margin, window.top - margin, window.bottom + margin};
}

void set_window(Plot& plot, const SectionBox& window) {
  plot.x.limits = {window.left / millimetre, window.right / millimetre};
  plot.y.limits = {window.top / millimetre, window.bottom / millimetre};
  plot.equal_scales = true;
}

/// Frames what the plot holds, and lays the specimen under it. A thick block runs out of the picture.
void add_specimen(Plot& plot, const Setup& setup, double margin, double least_aspect) {
  SectionBox window = window_round(plot);
  for (const Feature& feature : setup.specimen.features) {
    const SectionBox box = bounding_box(feature.body);
    if (box.left > window.right + window.width() || box.right < window.left - window.width()) continue;
    // Of a tube sheet, only the near end.
    const double reach = std::max(window.width(), window.height());
    window = {std::clamp(box.left, window.left - reach, window.left),
              std::clamp(box.right, window.right, window.right + reach), std::min(window.top, box.top),
              std::clamp(box.bottom, window.bottom, window.bottom + reach)};
  }
  window.top = std::min(window.top, 0.0);
  window.bottom = std::max(window.bottom, std::min(setup.specimen.wall_thickness(), 0.5 * window.width()));
  window = with_margin(window, margin);
  const double lacking = std::max(0.0, least_aspect * window.height() - window.width());
  window.left -= lacking / 2;
  window.right += lacking / 2;
  set_window(plot, window);
  plot.x.title = "x (mm)";
  plot.y.title = "depth (mm)";
  plot.y.reversed = true;

  const auto depths = setup.specimen.interface_depths();
  const SectionBox beyond = with_margin(window, 0.1);
  std::vector<Region> layers;
  for (std::size_t i = 0; i < setup.specimen.layers.size() && depths[i] < window.bottom; ++i)
    layers.push_back(
        layer_region(setup.specimen.layers[i].material,
                     {beyond.left, beyond.right, depths[i], std::min(depths[i + 1], beyond.bottom)}));
  for (const Feature& feature : setup.specimen.features)
    if (const Polyline outline = side_outline(feature.body, SlotView::along_scan, beyond); !outline.empty())
      layers.push_back(feature_region(feature, outline));
  plot.regions.insert(plot.regions.begin(), layers.begin(), layers.end());
}

double middle_of(const Scan& scan) {
  const auto [first, last] = std::ranges::minmax(scan.x_mm);
  return (first + last) / 2 * millimetre;
}

Plot probe_and_defects(const Inspection& inspection, double probe_x) {
  Plot plot{.regions = defect_regions(inspection, SlotView::along_scan)};
  for (Region& region : probe_from_side(inspection.setup, probe_x)) plot.regions.push_back(std::move(region));
  return plot;
}

/// Dashes, as dots would hide a crack that lies along the scan.
Series scan_outline(const Scan& scan) {
  SectionBox box = empty_window;
  enclose(box, scan.x_mm, scan.z_mm.empty() ? std::vector(scan.x_mm.size(), 0.0) : scan.z_mm);
  if (box.height() == 0)
    return series_of("scan", {{box.left, box.top}, {box.right, box.top}}, Series::Style::dashed);
  Polyline outline = box_outline(box);
  outline.push_back(outline.front());
  return series_of("scanned area", outline, Series::Style::dashed);
}

Table layer_table(const Setup& setup) {
  Table table{"Layers", {"Thickness (mm)", "Conductivity (MS/m)", "Relative permeability"}};
  const auto [lowest, highest] =
      std::minmax_element(setup.drive.frequencies_hz.begin(), setup.drive.frequencies_hz.end());
  std::vector<double> frequencies;
  if (!setup.drive.frequencies_hz.empty()) frequencies = {*lowest};
  if (setup.drive.frequencies_hz.size() > 1) frequencies.push_back(*highest);
  for (const double frequency : frequencies)
    table.header.push_back(fmt::format("Skin depth at {} (mm)", frequency_text(frequency)));
  for (const Layer& layer : setup.specimen.layers) {
    auto& row = table.rows.emplace_back(std::vector{rounded(layer.thickness / millimetre, 4),
                                                    rounded(layer.material.conductivity / 1e6, 4),
                                                    rounded(layer.material.relative_permeability, 4)});
    for (const double frequency : frequencies) {
      const double skin_depth = layer.material.skin_depth(frequency) / millimetre;
      row.push_back(rounded(std::isfinite(skin_depth) ? skin_depth : not_a_number));
    }
  }
  if (setup.specimen.geometry == Geometry::tube)
    table.caption = fmt::format("From the inner radius, {} mm, outwards.",
                                rounded(setup.specimen.tube_inner_radius / millimetre, 4));
  return table;
}

std::string drawn_case_text(const Scenario& scenario, const Case& drawn) {
  if (scenario.case_count() == 1) return fmt::format("The scenario's only case, {}.", drawn.name);
  std::string text = fmt::format("One of the {} cases is drawn: {}.", scenario.case_count(), drawn.name);
  for (const Range& range : scenario.families().front().ranges)
    if (!range.meaning.is_of_defect())
      text += fmt::format(" Over all cases, {} ranges from {} to {}.", range.key, rounded(range.min, 4),
                          rounded(range.max, 4));
  return text;
}

}  // namespace

Plot setup_drawing(const Inspection& inspection) {
  const Setup& setup = inspection.setup;
  Plot plot = probe_and_defects(inspection, middle_of(setup.scan));
  plot.title = "Set-up, to scale";
  if (setup.specimen.geometry == Geometry::tube)
    plot.caption = setup.specimen.is_solid_rod()
                       ? "Half of the rod, whose axis lies at depth 0."
                       : fmt::format("One wall of the tube, whose axis lies at depth {} mm.",
                                     rounded(-setup.specimen.tube_inner_radius / millimetre, 4));
  if (setup.scan.x_mm.size() > 1 && setup.scan.z_mm.empty()) {
    SectionBox window = window_round(plot);
    enclose(window, setup.scan.x_mm, std::vector(setup.scan.x_mm.size(), 0.0));
    const double above_probe = with_margin(window, 0.05).top / millimetre;
    plot.series.push_back(
        {"probe positions", setup.scan.x_mm, std::vector(setup.scan.x_mm.size(), above_probe),
         setup.scan.x_mm.size() <= 60 ? Series::Style::line_and_points : Series::Style::line});
  }
  add_specimen(plot, setup, 0.06, 1.3);
  return plot;
}

Plot top_view(const Inspection& inspection) {
  const Setup& setup = inspection.setup;
  const Specimen& specimen = setup.specimen;
  Plot plot{.title = specimen.has_z() ? "From above, to scale" : "The bore unrolled, to scale"};
  plot.x.title = "x (mm)";
  plot.y.title = specimen.has_z() ? "z (mm)" : "round the bore (mm)";
  plot.regions = probe_from_above(setup, middle_of(setup.scan));
  plot.series.push_back(scan_outline(setup.scan));
  SectionBox window = window_round(plot);
  const auto take_in = [&](const Body& body) {
    const Region own = region_of("", Fill::metal, top_outline(body, {}));
    enclose(window, own.x, own.y);
  };
  std::ranges::for_each(inspection.defects, take_in);
  std::ranges::for_each(specimen.features, take_in, &Feature::body);
  window = with_margin(window, 0.06);
  set_window(plot, window);
  const SectionBox beyond = with_margin(window, 0.1);
  std::vector<Region> below;
  if (!specimen.layers.empty()) below.push_back(layer_region(specimen.layers[0].material, beyond));
  for (const Feature& feature : specimen.features)
    below.push_back(feature_region(feature, top_outline(feature.body, beyond)));
  plot.regions.insert(plot.regions.begin(), below.begin(), below.end());
  for (const Body& defect : inspection.defects)
    plot.regions.push_back(defect_region(defect.material, top_outline(defect, beyond)));
  return plot;
}

Plot defect_drawing(const Inspection& inspection) {
  Plot plot{.title = "The defect, to scale", .regions = defect_regions(inspection, SlotView::along_length)};
  add_specimen(plot, inspection.setup, 0.2, 1.6);
  if (std::ranges::any_of(inspection.defects, &Body::is<Slot>)) plot.x.title = "along the slot (mm)";
  return plot;
}

Plot flux_picture(const Inspection& inspection, double probe_x, const std::vector<Polyline>& flux_lines) {
  Plot plot = probe_and_defects(inspection, probe_x);
  plot.title = "Flux lines";
  add_specimen(plot, inspection.setup, 0.35, 1.7);
  for (const Polyline& line : flux_lines) plot.series.push_back(series_of("", line, Series::Style::guide));
  return plot;
}

void add_setup(Page& page, const Scenario& scenario, const Case& drawn) {
  const Inspection& inspection = drawn.inspection;
  page.paragraph(drawn_case_text(scenario, drawn));
  const bool has_top_view =
      inspection.has_3d_bodies() || (inspection.is_3d() && !has_plain_probe(inspection.setup) &&
                                     !probe_from_above(inspection.setup, 0).empty());
  const bool has_second = !inspection.defects.empty() || has_top_view;
  page.figure(setup_drawing(inspection), has_second ? Page::Width::half : Page::Width::full);
  if (has_second) page.figure(has_top_view ? top_view(inspection) : defect_drawing(inspection));
  if (!inspection.setup.specimen.layers.empty()) page.table(layer_table(inspection.setup));
  for (const Table& table : probe_tables(inspection.setup)) page.table(table);
}

}  // namespace foucault::report
