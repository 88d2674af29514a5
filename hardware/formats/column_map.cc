#include "foucault/hardware/formats/column_map.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "foucault/signals/processing/match.h"
#include "foucault/signals/tables/text.h"
#include "foucault/support/error.h"

namespace foucault {

std::string full_channel_name(const std::string& name) {
  if (name.empty()) throw InputError("a channel's name is empty");
  for (const char* quantity : {".Z", ".V", ".Bx", ".By", ".Bz"})
    if (lower_case(name).ends_with(lower_case(quantity))) return name.substr(0, name.rfind('.')) + quantity;
  return name == unnamed_impedance ? name : name + ".Z";
}

ColumnMap::ColumnMap(std::vector<Heading> headings, std::size_t width, const ImportOptions& options,
                     TextPlace header)
    : header_(header), headings_(std::move(headings)), given_frequency_hz_(options.frequency_hz) {
  if (headings_.empty() && options.columns.empty())
    ask_for_columns(fmt::format("the table's {} columns have no headings", width));
  headings_.resize(width);
  for (const Heading& heading : headings_) roles_.push_back(role_of(heading));
  rename_columns(options.columns);
  settle_typed_columns();
  for (std::size_t i = 0; i < width; ++i)
    if (roles_[i] && roles_[i]->kind >= Kind::x_or_reactance)
      ask_for_columns(fmt::format("{} has no known unit, so it may be a position or an impedance",
                                  excerpt(headings_[i].text)));
  find_channels(options);
  for (const auto& [column, kind] : {std::pair(&frequency_, Kind::frequency), {&x_, Kind::x}, {&z_, Kind::z}})
    use_column(*column = find(kind));
  check_frequencies();
}

void ColumnMap::check_frequencies() const {
  const bool headings_say =
      std::ranges::all_of(channels_, [](const ChannelColumns& channel) { return channel.frequency_hz > 0; });
  if (!frequency_ && !given_frequency_hz_ && !headings_say)
    header_.fail(
        "the table has no frequency column; give 'import --frequency HZ', or name the column with --columns");
  if (given_frequency_hz_ && !(*given_frequency_hz_ > 0)) throw InputError("--frequency must be above 0");
}

void ColumnMap::rename_columns(const std::vector<std::string>& names) {
  const std::size_t by_heading =
      std::ranges::count_if(names, [](const std::string& name) { return contains(name, "="); });
  if (by_heading == 0 && !names.empty()) {
    if (names.size() > headings_.size())
      header_.fail(
          fmt::format("--columns names {} columns, and the table has {}", names.size(), headings_.size()));
    for (std::size_t i = 0; i < headings_.size(); ++i) rename_column(i, i < names.size() ? names[i] : "-");
    return;
  }
  if (by_heading != names.size())
    throw InputError("--columns takes either one name per column, or only COLUMN=NAME pairs");
  const std::vector<Heading> original = headings_;
  for (const std::string& name : names) {
    const std::string_view column = trimmed(std::string_view(name).substr(0, name.rfind('=')));
    const std::string key = parse_heading(column).key;
    const auto found = std::ranges::find_if(
        original, [&](const Heading& other) { return other.key == key || other.name == key; });
    const double index = parse_number(column).value_or(found - original.begin() + 1) - 1;
    if (index < 0 || index >= original.size() || index != std::floor(index))
      ask_for_columns(fmt::format("there is no column {}", excerpt(column)));
    rename_column(index, trimmed(std::string_view(name).substr(name.rfind('=') + 1)));
  }
}

void ColumnMap::rename_column(std::size_t column, std::string_view name) {
  Heading heading = parse_heading(name == "-" ? "" : name);
  const auto stated = parse_unit(headings_[column].unit);
  const auto given = parse_unit(heading.unit);
  if (stated && given && stated->dimension == given->dimension && stated->scale != given->scale)
    header_.fail(fmt::format("--columns calls {} {}, which is another unit", excerpt(headings_[column].text),
                             excerpt(name)));
  if (heading.unit.empty() && stated && !heading.key.empty()) heading.unit = headings_[column].unit;
  if (!heading.frequency_hz) heading.frequency_hz = headings_[column].frequency_hz;
  roles_[column] = role_of(heading);
  const bool describes_case = heading.key == "label" || heading.key == "group" || heading.key == "role" ||
                              (given && given->dimension == Unit::Dimension::length);
  if (!roles_[column] && !heading.key.empty() && !describes_case)
    ask_for_columns(fmt::format("{} in --columns is not a known kind of column{}", excerpt(name),
                                heading.unit.empty() ? "" : " in that unit"));
  headings_[column] = std::move(heading);
  if (roles_[column]) typed_columns_.push_back(column);
}

/// What the user types may leave out hertz and ohms, as the help says.
void ColumnMap::settle_typed_columns() {
  const auto has = [&](Kind kind) {
    return std::ranges::any_of(roles_, [&](const auto& role) { return role && role->kind == kind; });
  };
  for (const std::size_t i : typed_columns_) {
    if (!roles_[i] || !headings_[i].unit.empty()) continue;
    ColumnRole& role = *roles_[i];
    const bool lacks_reactance = has(Kind::real) && !has(Kind::imaginary) && !has(Kind::inductance);
    const auto bare_xs = std::ranges::count_if(
        roles_, [](const auto& other) { return other && other->kind == Kind::x_or_reactance; });
    if (role.kind == Kind::x_or_reactance && lacks_reactance && bare_xs == 1) role.kind = Kind::imaginary;
    if (role.kind == Kind::z_or_magnitude && has(Kind::phase) && !has(Kind::magnitude))
      role.kind = Kind::magnitude;
    if (role.kind == Kind::frequency) role.unit = parse_unit("Hz");
    if (role.kind == Kind::real || role.kind == Kind::imaginary || role.kind == Kind::magnitude)
      role.unit = parse_unit("ohm");
  }
}

std::optional<std::size_t> ColumnMap::find(Kind kind, const Source& source, bool is_change) const {
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < roles_.size(); ++i) {
    if (!roles_[i] || roles_[i]->kind != kind || roles_[i]->source != source ||
        roles_[i]->is_change != is_change)
      continue;
    if (found)
      ask_for_columns(fmt::format("{} and {} hold the same quantity", excerpt(headings_[*found].text),
                                  excerpt(headings_[i].text)));
    found = i;
  }
  return found;
}

std::optional<ColumnMap::Pair> ColumnMap::find_pair(const Source& source, bool is_change) const {
  static constexpr std::pair<Kind, Kind> pairs[] = {{Kind::real, Kind::imaginary},
                                                    {Kind::real, Kind::inductance},
                                                    {Kind::magnitude, Kind::phase},
                                                    {Kind::inductance, Kind::quality},
                                                    {Kind::parallel_resistance, Kind::parallel_inductance}};
  // Changes of magnitude and phase, or of a parallel circuit, do not add up to a change of impedance.
  for (const auto& [first_kind, second_kind] : std::span(pairs).first(is_change ? 2 : std::size(pairs))) {
    const auto first = find(first_kind, source, is_change);
    const auto second = find(second_kind, source, is_change);
    if (first && second) return Pair{*first, *second};
  }
  return std::nullopt;
}

void ColumnMap::find_channels(const ImportOptions& options) {
  std::vector<Source> sources;
  for (std::size_t i = 0; i < roles_.size(); ++i) {
    if (!roles_[i] || !roles_[i]->is_value() || std::ranges::count(sources, roles_[i]->source) > 0) continue;
    const Source& source = sources.emplace_back(roles_[i]->source);
    const std::string heading = excerpt(headings_[i].text);
    if (headings_[i].frequency_hz && !(source.frequency_hz > 0))
      ask_for_columns(fmt::format("the frequency in {} is unclear", heading));
    ChannelColumns channel{.frequency_hz = source.frequency_hz,
                           .whole = find_pair(source, false),
                           .change = find_pair(source, true)};
    if (!channel.whole && !channel.change && source.frequency_hz > 0)
      ask_for_columns(fmt::format("{} has no partner at its frequency", heading));
    if (!channel.whole && !channel.change) continue;
    char quantity = 'Z';
    for (const auto& pair : {channel.whole, channel.change})
      if (pair) quantity = use_pair(*pair);
    channel.name = channel_name(source.coil.empty() ? options.channel.value_or("") : source.coil, quantity);
    channels_.push_back(std::move(channel));
  }
  if (channels_.empty())
    ask_for_columns(
        "there is no pair of columns such as R and X, |Z| and phase, L and R, or the changes of R and of X "
        "or L");
}

/// Returns the letter of its quantity: Z, V or B.
char ColumnMap::use_pair(Pair pair) {
  using enum Unit::Dimension;
  use_column(pair.first);
  use_column(pair.second);
  const auto quantity_of = [](const Unit& unit) {
    return unit.dimension == voltage ? 'V' : unit.dimension == flux_density ? 'B' : 'Z';
  };
  const char quantity = quantity_of(*roles_[pair.first]->unit);
  const ColumnRole& second = *roles_[pair.second];
  if (second.kind != Kind::phase && second.unit && quantity_of(*second.unit) != quantity)
    ask_for_columns("the two parts of a reading have units of different kinds");
  return quantity;
}

std::string ColumnMap::channel_name(const std::string& given, char quantity) const {
  if (given.empty() && (quantity == 'Z' || find(Kind::channel))) return {quantity};
  std::string name = contains(given, ".") ? full_channel_name(given) : given + '.' + quantity;
  if (given.empty() || !contains(name, std::string{'.', quantity}) || name.ends_with(".B"))
    header_.fail(
        fmt::format("the readings need a channel that suits their unit, such as 'import --channel {}'",
                    quantity == 'B'   ? "sensor.By"
                    : quantity == 'V' ? "pickup.V"
                                      : "coil"));
  return name;
}

void ColumnMap::use_column(std::optional<std::size_t> column) {
  if (!column) return;
  if (roles_[*column]->needs_unit() && !roles_[*column]->has_fitting_unit())
    ask_for_columns(
        fmt::format("{} has no unit, or an unknown or ambiguous one", excerpt(headings_[*column].text)));
  numeric_columns_.push_back(*column);
}

double ColumnMap::scaled(std::span<const double> row, std::size_t column) const {
  const ColumnRole& role = *roles_[column];
  return (role.is_negated ? -row[column] : row[column]) * (role.unit ? role.unit->scale : 1);
}

double ColumnMap::coordinate(std::span<const double> row, std::optional<std::size_t> column) const {
  if (!column) return 0;
  const double value = scaled(row, *column);
  if (roles_[*column]->unit->scale == 1) return value;
  // 0.0003 m is to be the 0.3 mm of another file, not 0.30000000000000004.
  std::array<char, 32> digits{};
  return parse_number({digits.data(), fmt::format_to(digits.data(), "{:.14e}", value)}).value_or(value);
}

double ColumnMap::frequency_hz(std::span<const double> row, const ChannelColumns& channel,
                               TextPlace at) const {
  const double hz = frequency_                 ? coordinate(row, frequency_)
                    : channel.frequency_hz > 0 ? channel.frequency_hz
                                               : given_frequency_hz_.value_or(0);
  if (given_frequency_hz_ && !same_frequency(hz, *given_frequency_hz_))
    at.fail(fmt::format("the frequency is {} Hz, but --frequency says {}", hz, *given_frequency_hz_));
  if (channel.frequency_hz > 0 && !same_frequency(hz, channel.frequency_hz))
    at.fail(fmt::format("the frequency is {} Hz, but a heading says {}", hz, channel.frequency_hz));
  return hz;
}

Complex ColumnMap::value(std::span<const double> row, Pair pair, double frequency_hz) const {
  const double first = scaled(row, pair.first);
  const double second = scaled(row, pair.second);
  const double omega = angular_frequency(frequency_hz);
  switch (roles_[pair.second]->kind) {
    case Kind::inductance:
      return {first, omega * second};
    case Kind::phase:
      return first < 0 ? Complex(not_a_number) : std::polar(first, second);
    case Kind::quality:
      return {std::abs(omega * first / second), omega * first};
    case Kind::parallel_inductance:
      return 1.0 / Complex(1 / first, -1 / (omega * second));
    default:
      return {first, second};
  }
}

void ColumnMap::ask_for_columns(std::string_view cause) const {
  std::vector<std::string> texts;
  for (const Heading& heading : headings_)
    if (!heading.text.empty() && texts.size() < 16) texts.push_back(excerpt(heading.text));
  throw InputError(
      "{}:{}: {}; say what the columns hold, as in 'foucault import --columns frequency_hz,r_ohm,x_ohm' or "
      "'--columns x_mm,delta_r_ohm,delta_l_uH'{}{}",
      header_.file, std::max<std::size_t>(header_.line, 1), cause, texts.empty() ? "" : ". The headings are ",
      fmt::join(texts, ", "));
}

}  // namespace foucault
