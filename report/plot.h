#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace foucault::report {

struct Axis {
  std::string title;  ///< With its unit, such as "x (mm)".
  bool logarithmic = false;
  bool from_zero = false;
  bool reversed = false;                            ///< Such as depth, which grows downwards.
  std::optional<std::pair<double, double>> limits;  ///< Without them the axis spans the data.
};

/// Points in the order of drawing. A NaN, or a value below zero on a logarithmic axis, leaves a gap.
struct Series {
  enum class Style {
    line,
    dashed,
    points,
    line_and_points,
    marked,   ///< Large outlined diamonds, such as a classifier's prototypes.
    crosses,  ///< Large crosses, such as the unknown cases.
    guide,    ///< A thin grey line, such as y = x or a flux line.
  };

  std::string name;  ///< Its legend entry, which series of one name share; empty for none.
  std::vector<double> x;
  std::vector<double> y;
  Style style = Style::line;
  std::string group;        ///< Series of one group share a colour. Empty: its name is its group.
  std::vector<double> low;  ///< With `high`, a band round a line or error bars on points; may be empty.
  std::vector<double> high;
  std::vector<std::string> labels;  ///< A text beside each point; may be empty.
};

/// A filled polygon under the series, such as a layer or a coil.
struct Region {
  enum class Fill {
    metal,
    magnetic_metal,
    insulator,
    driven_coil,
    pick_up,
    sensor,
    cavity,
    inclusion,
    air,
    fitting,
    core,
    shield,
    band  ///< Where an edge may lie.
  };

  std::string name;  ///< Its legend entry, which regions of one name share; empty for none.
  std::vector<double> x;
  std::vector<double> y;
  Fill fill = Fill::metal;
};

/// Curves, scatter and drawings. Long series are thinned for drawing, keeping their peaks.
struct Plot {
  std::string title;
  std::string caption;
  Axis x;
  Axis y;
  std::vector<Series> series;
  std::vector<Region> regions;
  bool equal_scales = false;  ///< A unit is as long on both axes, so that angles and shapes are true.
};

/// A table of counts or scores shaded by value, each cell showing its number: a confusion matrix.
struct HeatMap {
  std::string title;
  std::string caption;
  std::string column_title;
  std::string row_title;
  std::vector<std::string> columns;
  std::vector<std::string> rows;
  std::vector<double> values;  ///< Row by row; NaN leaves a cell empty.
};

/// Values at the points of a raster, drawn to scale: a C-scan. Large ones are binned, keeping peaks.
struct Image {
  std::string title;
  std::string caption;
  Axis x;
  Axis y;
  std::string value_title;
  std::vector<double> x_values;  ///< One per value, in any order, as are `y_values`.
  std::vector<double> y_values;
  std::vector<double> values;
};

}  // namespace foucault::report
