#include "foucault/inverse/masks.h"

#include <algorithm>
#include <cmath>

#include "foucault/inspection/shapes/body_outline.h"
#include "foucault/support/error.h"

namespace foucault::inverse {
namespace {

constexpr double most_pixels = 4096.0 * 4096;
constexpr double usual_pixels = 64;

/// Between two kinks, the cover is sampled at this many places to a pixel's width.
constexpr double strips_per_pixel = 8;

/// Adds the part of the upright line at x that lies in any polygon, for a strip of that width. All is in
/// pixels.
void add_strip(std::span<const Polygon> polygons, double x, double width, const MaskGrid& grid,
               std::vector<float>& mask) {
  std::vector<std::pair<double, double>> spans;
  for (const Polygon& polygon : polygons) {
    const std::vector<double> depths = crossings_at(polygon, x);
    for (std::size_t i = 0; i < depths.size(); i += 2) spans.emplace_back(depths[i], depths[i + 1]);
  }
  std::ranges::sort(spans);
  double reached = 0;
  for (const auto& [top, bottom] : spans)
    for (reached = std::max(reached, top); reached < std::min<double>(bottom, grid.depth.count);) {
      const auto row = static_cast<std::size_t>(reached);
      const double next = std::min(bottom, row + 1.0);
      float& share = mask[row * grid.x.count + static_cast<std::size_t>(x)];
      share = std::min(share + static_cast<float>(width * (next - reached)), 1.0F);
      reached = next;
    }
}

void require_outlines(const Signals& signals) {
  // A simulated case with a defect has that defect's place among its numbers.
  const auto lacks_outline = [](const CaseInfo& info) {
    return info.outlines.empty() && info.label != "sound" &&
           (!info.is_simulated() || info.numbers.contains("x_mm"));
  };
  if (const auto found = std::ranges::find_if(signals.cases, lacks_outline); found != signals.cases.end())
    throw InputError(
        "{}: case '{}' has no outline; simulate it to an .h5 file, as a .csv table keeps none, or give it "
        "the "
        "column outline_mm",
        signals.source, found->name);
}

}  // namespace

PixelAxis pixels_between(double from, double to, double step) {
  const double count = std::ceil((to - from) / step - 1e-9);
  if (!(step > 0 && count >= 1 && count <= most_pixels))
    throw InputError(
        "pixels from {:g} to {:g} mm in steps of {:g} mm make no grid; give FROM:TO:STEP, rising", from, to,
        step);
  return {from, step, static_cast<std::size_t>(count)};
}

std::vector<double> pixel_centres(const PixelAxis& axis) {
  std::vector<double> centres;
  for (std::size_t i = 0; i < axis.count; ++i) centres.push_back(axis.from + (i + 0.5) * axis.step);
  return centres;
}

MaskGrid mask_grid(const Signals& signals, std::optional<PixelAxis> x, std::optional<PixelAxis> depth) {
  require_outlines(signals);
  SectionBox box{infinity, -infinity, 0, -infinity};
  for (const CaseInfo& info : signals.cases)
    for (const OutlineMm& outline : info.outlines)
      for (const auto& [along, down] : outline)
        box = {std::min(box.left, along), std::max(box.right, along), std::min(box.top, down),
               std::max(box.bottom, down)};
  if (!(box.width() > 0) && !(x && depth))
    throw InputError("{}: no case has a defect that could set the grid; give both of its axes",
                     signals.source);
  const double step = x ? x->step : depth ? depth->step : std::max(box.width(), box.height()) / usual_pixels;
  const MaskGrid grid{x ? *x : pixels_between(box.left, box.right, step),
                      depth ? *depth : pixels_between(box.top, box.bottom, step)};
  if (static_cast<double>(grid.x.count) * grid.depth.count > most_pixels)
    throw InputError("a mask of {} by {} pixels is over the limit of {:.0f} in all", grid.x.count,
                     grid.depth.count, most_pixels);
  return grid;
}

std::vector<float> mask_of(const std::vector<OutlineMm>& outlines, const MaskGrid& grid) {
  std::vector<Polygon> polygons;
  std::vector<double> kinks;  // so that a crack far narrower than a pixel still counts in full
  for (const OutlineMm& outline : outlines) {
    Polygon& polygon = polygons.emplace_back();
    for (const auto& [x, depth] : outline) {
      polygon.push_back({(x - grid.x.from) / grid.x.step, (depth - grid.depth.from) / grid.depth.step});
      kinks.push_back(std::clamp<double>(polygon.back().x, 0, grid.x.count));
    }
  }
  std::ranges::sort(kinks);
  std::vector<float> mask(grid.x.count * grid.depth.count);
  for (std::size_t i = 0; i + 1 < kinks.size(); ++i)
    for (double from = kinks[i], to = 0; from < kinks[i + 1]; from = to) {
      to = std::min(kinks[i + 1], (std::floor(from * strips_per_pixel) + 1) / strips_per_pixel);
      add_strip(polygons, std::min((from + to) / 2, std::nextafter(to, from)), to - from, grid, mask);
    }
  return mask;
}

void write_masks(const std::filesystem::path& file, const Signals& signals, const MaskGrid& grid) {
  require_outlines(signals);
  hdf5::Writer writer(file, masks_format);
  const hdf5::Group& root = writer.root();
  std::vector<std::string> names;
  for (const CaseInfo& info : signals.cases) names.push_back(info.name);
  const hdf5::Dataset masks =
      root.create_dataset<float>("mask", {names.size(), grid.depth.count, grid.x.count});
  masks.attach_scales({root.write("case", names), root.write("depth_mm", pixel_centres(grid.depth)),
                       root.write("x_mm", pixel_centres(grid.x))});
  for (std::size_t i = 0; i < names.size(); ++i)
    masks.write_rows<float>(i, mask_of(signals.cases[i].outlines, grid));
  writer.commit();
}

}  // namespace foucault::inverse
