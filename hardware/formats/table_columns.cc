#include "foucault/hardware/formats/table_columns.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "foucault/signals/tables/time_headings.h"
#include "foucault/support/error.h"

namespace foucault {
namespace {

void give_heading(TableColumns::Column& column, Heading heading) {
  column.role = column.is_complex && !heading.key.empty() ? role_of_complex(heading) : std::nullopt;
  if (!column.role) column.role = role_of(heading);
  column.heading = std::move(heading);
}

}  // namespace

TableColumns::TableColumns(const std::vector<Heading>& headings, const TableSample& sample,
                           const std::vector<std::string>& names, TextPlace header, Names allowed)
    : columns_(sample.columns.size()), header_(header), allowed_(allowed) {
  if (headings.empty() && names.empty() && allowed == Names::known)
    ask_for_names(fmt::format("the table's {} columns have no headings", size()));
  for (std::size_t i = 0; i < size(); ++i) {
    // Some programs write a real number where the imaginary part is 0.
    columns_[i].is_complex = 2 * sample.columns[i].complex_cells > sample.columns[i].real_cells;
    if (i < headings.size()) give_heading(columns_[i], headings[i]);
  }
  rename(names);
  if (allowed == Names::known) settle_typed_columns();
  settle_prefixed_coordinates();
  for (std::size_t i = 0; i < size(); ++i)
    if (const auto& role = columns_[i].role; role && role->is_open() && allowed == Names::known)
      ask_for_names(fmt::format("{} has no known unit, so it may be a position or an impedance", quoted(i)));
}

std::vector<Heading> TableColumns::headings() const {
  std::vector<Heading> all(size());
  std::ranges::transform(columns_, all.begin(), &Column::heading);
  return all;
}

void TableColumns::rename(const std::vector<std::string>& names) {
  const std::size_t by_heading =
      std::ranges::count_if(names, [](const std::string& name) { return contains(name, "="); });
  if (by_heading == 0 && !names.empty()) {
    if (names.size() > size())
      header_.fail(fmt::format("--columns names {} columns, and the table has {}", names.size(), size()));
    for (std::size_t i = 0; i < size(); ++i) rename(i, i < names.size() ? names[i] : "-");
    return;
  }
  if (by_heading != names.size())
    throw InputError("--columns takes either one name per column, or only COLUMN=NAME pairs");
  const std::vector<Heading> original = headings();
  for (const std::string& name : names) {
    const std::string_view column = trimmed(std::string_view(name).substr(0, name.rfind('=')));
    const std::string key = parse_heading(column).key;
    const auto found = std::ranges::find_if(
        original, [&](const Heading& other) { return other.key == key || other.name == key; });
    const double index = parse_number(column).value_or(found - original.begin() + 1) - 1;
    if (index < 0 || index >= original.size() || index != std::floor(index))
      ask_for_names(fmt::format("there is no column {}", excerpt(column)));
    rename(index, trimmed(std::string_view(name).substr(name.rfind('=') + 1)));
  }
}

void TableColumns::rename(std::size_t index, std::string_view name) {
  Column& column = columns_[index];
  Heading heading = parse_heading(name == "-" ? "" : name);
  const auto stated = parse_unit(column.heading.unit);
  const auto given = parse_unit(heading.unit);
  if (stated && given && stated->dimension == given->dimension && stated->scale != given->scale)
    header_.fail(fmt::format("--columns calls {} {}, which is another unit", quoted(index), excerpt(name)));
  if (const auto seconds = time_unit(column.heading);
      seconds && is_time(column.heading) && is_time(heading)) {
    if (time_unit(heading).value_or(*seconds) != *seconds)
      header_.fail(fmt::format("--columns calls {} {}, which is another unit", quoted(index), excerpt(name)));
    heading = column.heading;
  }
  if (heading.unit.empty() && stated && !heading.key.empty()) heading.unit = column.heading.unit;
  if (!heading.frequency_hz) heading.frequency_hz = column.heading.frequency_hz;
  Column renamed{.is_complex = column.is_complex, .is_typed = true};
  give_heading(renamed, heading);
  if (renamed.role && !renamed.role->prefix.empty())
    renamed.role.reset();  // a slip, or a case's "notch_x_mm"
  const bool describes_case =
      is_among(heading.key, "label group role") || (given && given->dimension == Unit::Dimension::length);
  if (!renamed.role && !heading.key.empty() && !describes_case && !is_time(heading) &&
      allowed_ == Names::known)
    ask_for_names(fmt::format("{} in --columns is not a known kind of column{}", excerpt(name),
                              heading.unit.empty() ? "" : " in that unit"));
  column = std::move(renamed);
}

/// What the user types may leave out hertz and ohms, and its L and R are in series, as the help says.
void TableColumns::settle_typed_columns() {
  const auto count = [&](auto test) {
    return std::ranges::count_if(columns_,
                                 [&](const Column& column) { return column.role && test(*column.role); });
  };
  const auto has = [&](Measure measure) {
    return count([&](const ColumnRole& role) { return role.measures(measure); }) > 0;
  };
  for (Column& column : columns_) {
    if (!column.is_typed || !column.role) continue;
    ColumnRole& role = *column.role;
    role.meanings.in_parallel = role.meanings.usual;
    role.meanings.is_vague = false;
    if (!column.heading.unit.empty()) continue;
    const bool lacks_reactance = has(Measure::real) && !has(Measure::imaginary) && !has(Measure::inductance);
    const auto bare_xs =
        count([](const ColumnRole& other) { return other.kind == ColumnRole::Kind::x_or_reactance; });
    if (role.kind == ColumnRole::Kind::x_or_reactance && lacks_reactance && bare_xs == 1)
      role.kind = ColumnRole::Kind::value;
    if (role.kind == ColumnRole::Kind::z_or_magnitude && has(Measure::phase) && !has(Measure::magnitude))
      role.kind = ColumnRole::Kind::value;
    role.unit = parse_unit(role.kind == ColumnRole::Kind::frequency ? "Hz" : "ohm");
    if (!role.has_fitting_unit()) role.unit.reset();
  }
}

/// "Stage X" is the position if no column is plainly so. "Notch X" stays a number of the case.
void TableColumns::settle_prefixed_coordinates() {
  for (Column& column : columns_) {
    if (!column.role || column.role->is_value() || column.role->prefix.empty()) continue;
    const ColumnRole role = *column.role;
    const auto any = [&](auto test) {
      return std::ranges::any_of(columns_,
                                 [&](const Column& other) { return other.role && test(*other.role); });
    };
    const bool has_plain_twin =
        any([&](const ColumnRole& other) { return other.kind == role.kind && other.prefix.empty(); });
    const bool goes_with_values =
        any([&](const ColumnRole& other) { return other.is_value() && other.prefix == role.prefix; });
    if (has_plain_twin || !(goes_with_values || is_of_the_scan(role.prefix))) column.role.reset();
  }
}

std::optional<std::size_t> TableColumns::find(ColumnRole::Kind kind) const {
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < size(); ++i) {
    if (const auto& role = columns_[i].role; !role || role->kind != kind) continue;
    if (found) refuse_twins(*found, i);
    found = i;
  }
  return found;
}

void TableColumns::require_unit(std::size_t index) const {
  if (const auto& role = columns_[index].role; role && !role->has_fitting_unit())
    ask_for_names(fmt::format("{} has no unit, or an unknown or ambiguous one", quoted(index)));
}

void TableColumns::refuse_twins(std::size_t first, std::size_t second) const {
  ask_for_names(fmt::format("{} and {} hold the same quantity", quoted(first), quoted(second)));
}

void TableColumns::ask_for_names(std::string_view cause) const {
  std::vector<std::string> texts;
  for (const Column& column : columns_)
    if (!column.heading.text.empty() && texts.size() < 16) texts.push_back(excerpt(column.heading.text));
  throw InputError(
      "{}:{}: {}; say what the columns hold, as in 'foucault import --columns frequency_hz,r_ohm,x_ohm' or "
      "'--columns x_mm,delta_r_ohm,delta_l_uH'{}{}",
      header_.file, std::max<std::size_t>(header_.line, 1), cause, texts.empty() ? "" : ". The headings are ",
      fmt::join(texts, ", "));
}

}  // namespace foucault
