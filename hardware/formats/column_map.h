#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "foucault/hardware/formats/column_roles.h"
#include "foucault/hardware/formats/import_options.h"
#include "foucault/signals/tables/lines.h"
#include "foucault/support/numbers.h"

namespace foucault {

/// "coil" as "coil.Z"; a name with its quantity as it is.
std::string full_channel_name(const std::string& name);

/// Settles which columns of a table hold what, from its headings and the user's options. What is missing or
/// ambiguous is an InputError at the header.
class ColumnMap {
 public:
  using Kind = ColumnRole::Kind;
  using Source = ColumnRole::Source;

  /// Two columns that together give a complex value.
  struct Pair {
    std::size_t first;
    std::size_t second;
  };

  struct ChannelColumns {
    std::string name;
    double frequency_hz = 0;  ///< From the headings; else 0.
    std::optional<Pair> whole;
    std::optional<Pair> change;
  };

  ColumnMap(std::vector<Heading> headings, std::size_t width, const ImportOptions& options, TextPlace header);

  /// With those of --columns in place of the file's.
  [[nodiscard]] const std::vector<Heading>& headings() const { return headings_; }
  [[nodiscard]] std::optional<std::size_t> find(Kind kind, const Source& source = {},
                                                bool is_change = false) const;
  [[nodiscard]] const std::vector<ChannelColumns>& channels() const { return channels_; }
  /// Those whose numbers are used.
  [[nodiscard]] const std::vector<std::size_t>& numeric_columns() const { return numeric_columns_; }
  /// Whether one of them holds readings, and not their frequency or position.
  [[nodiscard]] bool is_reading(std::size_t column) const { return roles_[column]->is_value(); }
  [[nodiscard]] bool is_used(std::size_t column) const { return roles_[column].has_value(); }

  // These take a row of numbers as the file has them, and answer in hertz, millimetres and SI.
  [[nodiscard]] double frequency_hz(std::span<const double> row, const ChannelColumns& channel,
                                    TextPlace at) const;
  [[nodiscard]] double x_mm(std::span<const double> row) const { return coordinate(row, x_); }
  [[nodiscard]] double z_mm(std::span<const double> row) const { return coordinate(row, z_); }
  [[nodiscard]] Complex value(std::span<const double> row, Pair pair, double frequency_hz) const;

 private:
  void rename_columns(const std::vector<std::string>& names);
  void rename_column(std::size_t column, std::string_view name);
  void settle_typed_columns();
  void check_frequencies() const;
  void find_channels(const ImportOptions& options);
  [[nodiscard]] std::optional<Pair> find_pair(const Source& source, bool is_change) const;
  char use_pair(Pair pair);
  [[nodiscard]] std::string channel_name(const std::string& given, char quantity) const;
  void use_column(std::optional<std::size_t> column);
  [[nodiscard]] double scaled(std::span<const double> row, std::size_t column) const;
  [[nodiscard]] double coordinate(std::span<const double> row, std::optional<std::size_t> column) const;
  [[noreturn]] void ask_for_columns(std::string_view cause) const;

  TextPlace header_;
  std::vector<Heading> headings_;
  std::vector<std::optional<ColumnRole>> roles_;
  std::vector<std::size_t> typed_columns_;
  std::optional<double> given_frequency_hz_;
  std::optional<std::size_t> frequency_, x_, z_;
  std::vector<ChannelColumns> channels_;
  std::vector<std::size_t> numeric_columns_;
};

}  // namespace foucault
