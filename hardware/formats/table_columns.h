#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "foucault/hardware/formats/column_roles.h"
#include "foucault/signals/tables/table.h"

namespace foucault {

/// A table's columns under the names that count: those of --columns, and else the file's own.
class TableColumns {
 public:
  struct Column {
    Heading heading;
    std::optional<ColumnRole> role;
    bool is_complex = false;
    bool is_typed = false;  ///< Named by --columns.
  };

  /// Traces may be called anything.
  enum class Names { known, any };

  TableColumns(const std::vector<Heading>& headings, const TableSample& sample,
               const std::vector<std::string>& names, TextPlace header, Names allowed = Names::known);

  [[nodiscard]] std::size_t size() const { return columns_.size(); }
  const Column& operator[](std::size_t index) const { return columns_[index]; }
  [[nodiscard]] std::string quoted(std::size_t index) const { return excerpt(columns_[index].heading.text); }
  [[nodiscard]] std::vector<Heading> headings() const;
  [[nodiscard]] const TextPlace& header() const { return header_; }

  /// The one column of a kind other than `value`, if there is one.
  [[nodiscard]] std::optional<std::size_t> find(ColumnRole::Kind kind) const;
  void require_unit(std::size_t index) const;
  [[noreturn]] void refuse_twins(std::size_t first, std::size_t second) const;
  [[noreturn]] void ask_for_names(std::string_view cause) const;

 private:
  void rename(const std::vector<std::string>& names);
  void rename(std::size_t index, std::string_view name);
  void settle_typed_columns();
  void settle_prefixed_coordinates();

  std::vector<Column> columns_;
  TextPlace header_;
  Names allowed_;
};

}  // namespace foucault
