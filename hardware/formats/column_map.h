#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "foucault/hardware/formats/channel_search.h"
#include "foucault/hardware/formats/frequency_column.h"
#include "foucault/hardware/formats/import_options.h"
#include "foucault/hardware/formats/table_columns.h"

namespace foucault {

/// "coil" as "coil.Z"; a name with its quantity as it is.
std::string full_channel_name(const std::string& name);

/// Settles how a table's rows give readings, from its headings, its first rows and the user's options. What
/// is missing, ambiguous or contradictory is an InputError at the header.
class ColumnMap {
 public:
  struct Channel {
    std::string name;
    double frequency_hz = 0;  ///< From the headings; else 0.
    std::optional<ReadingFormula> whole;
    std::optional<ReadingFormula> change;
  };

  enum class Content { coordinate, reading, complex_reading };

  struct NumericColumn {
    std::size_t index;
    Content content;
  };

  ColumnMap(const std::vector<Heading>& headings, const TableSample& sample, const ImportOptions& options,
            TextPlace header);

  [[nodiscard]] const TableColumns& columns() const { return columns_; }
  [[nodiscard]] const std::vector<Channel>& channels() const { return channels_; }
  /// Those whose numbers are used.
  [[nodiscard]] const std::vector<NumericColumn>& numeric_columns() const { return numeric_columns_; }
  [[nodiscard]] bool is_reactance_alone() const { return is_reactance_alone_; }
  /// How the table was read where its headings did not say, such as "L and R in series".
  [[nodiscard]] const std::vector<std::string>& remarks() const { return remarks_; }
  [[nodiscard]] const std::vector<std::string>& doubts() const { return doubts_; }

  // These answer in hertz, millimetres and SI.
  /// The frequency to store the reading at; 0 for a row that was read with direct current.
  double frequency_hz(NumberRow row, const Channel& channel, TextPlace at);
  [[nodiscard]] double x_mm(NumberRow row) const { return coordinate(row, x_); }
  [[nodiscard]] double z_mm(NumberRow row) const { return coordinate(row, z_); }
  /// Of a hand probe, whose table has a time in place of a position.
  [[nodiscard]] std::optional<double> time_s(NumberRow row) const {
    return time_ ? std::optional(coordinate(row, time_)) : std::nullopt;
  }
  [[nodiscard]] Complex value(NumberRow row, const ReadingFormula& formula, double frequency_hz) const;

 private:
  struct Coordinate {
    std::size_t column;
    double scale;
  };

  std::optional<Coordinate> use_coordinate(ColumnRole::Kind kind);
  void use_time(const TableSample& sample);
  [[nodiscard]] CountedRows counted_rows(const TableSample& sample) const;
  void use_channel(const FoundChannel& found, const ImportOptions& options);
  ReadingFormula use_choice(const FormulaChoice& choice);
  void use_tank_alone(const ImportOptions& options);
  void settle_frequencies(const CountedRows& rows, const TableSample& sample);
  [[nodiscard]] std::string channel_name(const std::string& given, char quantity) const;
  static double coordinate(NumberRow row, const std::optional<Coordinate>& place) {
    if (!place) return 0;
    const double value = place->scale * row[place->column].real();
    // 0.0003 m is to be the 0.3 mm of another file, not 0.30000000000000004.
    return place->scale == 1 ? value : to_digits(value, 15);
  }

  TableColumns columns_;
  std::vector<NumericColumn> numeric_columns_;
  std::optional<double> given_frequency_hz_;
  std::optional<double> tank_capacitance_;
  std::optional<Coordinate> frequency_, x_, z_, time_;
  std::optional<double> tank_frequency_hz_;  ///< That which a tank's readings are all stored at.
  std::optional<SteadyFrequencies> steady_frequencies_;
  std::vector<Channel> channels_;
  bool is_reactance_alone_ = false;
  std::vector<std::string> remarks_;
  std::vector<std::string> doubts_;
};

}  // namespace foucault
