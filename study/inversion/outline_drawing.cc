#include "foucault/study/inversion/outline_drawing.h"

#include <fmt/core.h>

#include "foucault/report/setup_drawing.h"

namespace foucault {
namespace {

report::Region filled(std::string name, report::Region::Fill fill, const Polygon& polygon) {
  report::Region region{.name = std::move(name), .fill = fill};
  for (const auto& [x, depth] : polygon) {
    region.x.push_back(x);
    region.y.push_back(depth);
  }
  return region;
}

report::Series closed_line(std::string name, report::Series::Style style, Polygon polygon) {
  polygon.push_back(polygon.front());
  report::Region points = filled("", {}, polygon);
  return {std::move(name), std::move(points.x), std::move(points.y), style};
}

Body void_of(Polygon polygon_mm) {
  for (SectionPoint& corner : polygon_mm) corner = {corner.x * millimetre, corner.depth * millimetre};
  return {CrossSection{std::move(polygon_mm)}};
}

}  // namespace

void add_outline(report::Plot& plot, const outline::Outline& found) {
  using Fill = report::Region::Fill;
  plot.regions.push_back(filled("90 % band", Fill::band, found.outer));
  if (!found.inner.empty()) plot.regions.push_back(filled("surely defect", Fill::air, found.inner));
  plot.series.push_back(closed_line("found", report::Series::Style::line, found.corners));
}

report::Plot outline_drawing(const Setup& setup, const outline::Outline& found,
                             const std::vector<OutlineMm>& truths) {
  using Fill = report::Region::Fill;
  std::vector<Polygon> known;
  Inspection framed{setup, {void_of(found.outer)}};
  for (const OutlineMm& truth : truths) {
    Polygon& polygon = known.emplace_back();
    for (const auto& [x, depth] : truth) polygon.push_back({x, depth});
    framed.defects.push_back(void_of(polygon));
  }
  report::Plot plot = report::defect_drawing(framed);
  std::erase_if(plot.regions, [](const report::Region& region) { return region.fill == Fill::cavity; });
  plot.title = "The outline found";
  plot.caption = "At any one place, the true edge lies in the band with a probability of 90 %.";
  add_outline(plot, found);
  for (const Polygon& truth : known)
    plot.series.push_back(closed_line("true", report::Series::Style::dashed, truth));
  if (known.size() == 1)
    plot.caption +=
        fmt::format(" The overlap with the true outline is {:.2f}.", overlap_of(found.corners, known[0]));
  return plot;
}

}  // namespace foucault
