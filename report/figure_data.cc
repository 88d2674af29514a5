#include "foucault/report/figure_data.h"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "foucault/report/thinning.h"
#include "foucault/support/error.h"

namespace foucault::report {
namespace {

using Json = nlohmann::json;

// More than a screen can tell apart, and little enough for a phone to draw at once.
constexpr std::size_t most_points = 4000;
constexpr std::size_t most_series = 400;
constexpr std::size_t fewest_points_per_series = 48;
constexpr std::size_t most_cells_per_side = 101;

/// Null where it cannot be drawn, else with few enough digits to keep the page small.
Json drawable(double value, const Axis& axis = {}) {
  if (!std::isfinite(value) || (axis.logarithmic && value <= 0)) return nullptr;
  const std::string text = fmt::format("{:.8g}", value);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

Json drawables(const std::vector<double>& values, const std::vector<std::size_t>& chosen, const Axis& axis) {
  Json list = Json::array();
  if (values.empty()) return list;
  for (const std::size_t i : chosen) list.push_back(drawable(values.at(i), axis));
  return list;
}

Json drawables(const std::vector<double>& values) {
  return drawables(values, spread_evenly(values.size(), values.size()), {});
}

Json axis_data(const Axis& axis) {
  Json data{{"title", axis.title},
            {"logarithmic", axis.logarithmic},
            {"from_zero", axis.from_zero},
            {"reversed", axis.reversed}};
  if (axis.limits) data["limits"] = *axis.limits;
  return data;
}

Json series_data(const Plot& plot, const Series& series, std::size_t budget) {
  static constexpr std::array styles{"line",   "dashed",  "points", "line_and_points",
                                     "marked", "crosses", "guide"};
  if (series.x.size() != series.y.size())
    throw Error("the series '{}' of the figure '{}' has {} x and {} y", series.name, plot.title,
                series.x.size(), series.y.size());
  const auto chosen = points_to_draw(series, budget);
  std::vector<std::string> labels;
  if (!series.labels.empty())
    for (const std::size_t i : chosen) labels.push_back(series.labels.at(i));
  return {{"name", series.name},
          {"group", series.group.empty() ? series.name : series.group},
          {"style", styles.at(static_cast<std::size_t>(series.style))},
          {"x", drawables(series.x, chosen, plot.x)},
          {"y", drawables(series.y, chosen, plot.y)},
          {"low", drawables(series.low, chosen, plot.y)},
          {"high", drawables(series.high, chosen, plot.y)},
          {"labels", labels}};
}

Json region_data(const Region& region) {
  static constexpr std::array fills{"metal",  "magnetic_metal", "insulator", "driven_coil", "pick_up",
                                    "sensor", "cavity",         "inclusion", "air",         "fitting",
                                    "core",   "shield",         "band"};
  return {{"name", region.name},
          {"fill", fills.at(static_cast<std::size_t>(region.fill))},
          {"x", drawables(region.x)},
          {"y", drawables(region.y)}};
}

/// No "<" is left, so no text can close the script element that holds it.
std::string script_text(const Json& data) {
  return boost::replace_all_copy(data.dump(-1, ' ', false, Json::error_handler_t::replace), "<", "\\u003c");
}

}  // namespace

std::string figure_data(const Plot& plot) {
  const auto chosen = spread_evenly(plot.series.size(), most_series);
  std::size_t total = 1;
  for (const std::size_t i : chosen) total += plot.series[i].x.size();
  Json series = Json::array(), regions = Json::array();
  for (const std::size_t i : chosen) {
    const std::size_t share = plot.series[i].x.size() * most_points / total + 1;
    series.push_back(series_data(plot, plot.series[i], std::max(share, fewest_points_per_series)));
  }
  for (const Region& region : plot.regions) regions.push_back(region_data(region));
  return script_text({{"kind", "plot"},
                      {"x", axis_data(plot.x)},
                      {"y", axis_data(plot.y)},
                      {"equal_scales", plot.equal_scales},
                      {"series", series},
                      {"regions", regions}});
}

std::string figure_data(const HeatMap& map) {
  const std::size_t columns = map.columns.size();
  if (map.values.size() != map.rows.size() * columns)
    throw Error("the heat map '{}' has {} values for {} rows and {} columns", map.title, map.values.size(),
                map.rows.size(), columns);
  Json data{{"kind", "heat_map"},         {"column_title", map.column_title},
            {"row_title", map.row_title}, {"columns", Json::array()},
            {"rows", Json::array()},      {"values", Json::array()}};
  const auto shown_columns = spread_evenly(columns, most_cells_per_side);
  for (const std::size_t column : shown_columns) data["columns"].push_back(map.columns[column]);
  for (const std::size_t row : spread_evenly(map.rows.size(), most_cells_per_side)) {
    data["rows"].push_back(map.rows[row]);
    for (const std::size_t column : shown_columns)
      data["values"].push_back(drawable(map.values[row * columns + column]));
  }
  return script_text(data);
}

std::string figure_data(const Image& image) {
  const BinnedImage grid = binned(image, most_cells_per_side);
  return script_text({{"kind", "image"},
                      {"x", axis_data(image.x)},
                      {"y", axis_data(image.y)},
                      {"value_title", image.value_title},
                      {"x_edges", drawables(grid.x_edges)},
                      {"y_edges", drawables(grid.y_edges)},
                      {"values", drawables(grid.values)}});
}

}  // namespace foucault::report
