#pragma once

#include "foucault/hardware/formats/import_options.h"
#include "foucault/hardware/formats/table_columns.h"

namespace foucault {

/// Where a table of real traces keeps its times and its readings.
struct TraceLayout {
  struct Values {
    std::size_t column = 0;
    std::string channel;
    double scale = 1;  ///< To volts, tesla or amperes.
    bool is_change = false;
    std::string case_name;         ///< If the column is a case.
    std::optional<double> time_s;  ///< If the column is a time, and each row a trace.
  };

  std::optional<std::size_t> time_column;
  double time_scale = 1;  ///< Of that column or, without one, of the rows' count: to seconds.
  bool has_rows_as_traces = false;
  bool starts_with_times = false;  ///< In its first row of numbers.
  std::vector<Values> values;
  std::vector<std::size_t> described;  ///< The columns that describe a case.
  std::vector<std::string> doubts;
};

/// Whether a heading may stand over a table of traces.
bool is_trace_heading(const Heading& heading);

/// None if the table holds something else.
std::optional<TraceLayout> find_trace_layout(const TableColumns& columns, const TableSample& sample,
                                             const ImportOptions& options);

}  // namespace foucault
