#include "foucault/hardware/formats/column_map.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "foucault/hardware/drivers/overload.h"
#include "foucault/signals/processing/match.h"
#include "foucault/signals/tables/text.h"
#include "foucault/signals/tables/time_headings.h"
#include "foucault/support/error.h"

namespace foucault {

std::string full_channel_name(const std::string& name) {
  if (name.empty()) throw InputError("a channel's name is empty");
  for (const char* quantity : {".Z", ".V", ".Bx", ".By", ".Bz", ".I"})
    if (lower_case(name).ends_with(lower_case(quantity))) return name.substr(0, name.rfind('.')) + quantity;
  return name == unnamed_impedance ? name : name + ".Z";
}

ColumnMap::ColumnMap(const std::vector<Heading>& headings, const TableSample& sample,
                     const ImportOptions& options, TextPlace header)
    : columns_(headings, sample, options.columns, header),
      given_frequency_hz_(options.frequency_hz),
      tank_capacitance_(options.tank_capacitance),
      frequency_(use_coordinate(ColumnRole::Kind::frequency)),
      x_(use_coordinate(ColumnRole::Kind::x)),
      z_(use_coordinate(ColumnRole::Kind::z)) {
  if (given_frequency_hz_ && !(*given_frequency_hz_ >= 0))
    throw InputError("--frequency must be above 0, or 0 for a steady field");
  use_time(sample);
  const CountedRows rows = counted_rows(sample);
  if (tank_capacitance_)
    use_tank_alone(options);
  else
    for (const FoundChannel& found : find_channels(columns_, sample, rows.frequencies_hz))
      use_channel(found, options);
  settle_frequencies(rows, sample);
  if (is_reactance_alone_) remarks_.emplace_back("the reactance alone");
}

std::optional<ColumnMap::Coordinate> ColumnMap::use_coordinate(ColumnRole::Kind kind) {
  const auto column = columns_.find(kind);
  if (!column) return std::nullopt;
  columns_.require_unit(*column);
  numeric_columns_.push_back({*column, Content::coordinate});
  const ColumnRole role = columns_[*column].role.value_or(ColumnRole());
  const double scale = role.unit ? role.unit->scale : 1;
  return Coordinate{*column, role.is_negated ? -scale : scale};
}

/// Beside a position or a frequency, a time is only an analyzer's stamp, unless the user has named it.
void ColumnMap::use_time(const TableSample& sample) {
  for (std::size_t i = 0; i < columns_.size() && !time_; ++i) {
    const Heading& heading = columns_[i].heading;
    const bool is_axis = !x_ && !z_ && !frequency_ && given_frequency_hz_ && time_unit(heading) &&
                         sample.columns[i].real_cells == sample.lines.size();
    if (!is_time(heading) || !(is_axis || columns_[i].is_typed)) continue;
    time_ = {i, time_unit(heading).value_or(1)};
    numeric_columns_.push_back({i, Content::coordinate});
  }
}

CountedRows ColumnMap::counted_rows(const TableSample& sample) const {
  CountedRows rows;
  for (std::size_t row = 0; row < sample.lines.size(); ++row) {
    const auto written = [&](const Coordinate& place) {
      return sample.columns[place.column].values[row].real();
    };
    rows.frequencies_hz.push_back(frequency_ ? frequency_->scale * written(*frequency_)
                                             : given_frequency_hz_.value_or(0));
    rows.places.emplace_back(x_ ? written(*x_) : 0, z_ ? written(*z_) : 0);
    if (frequency_ && written(*frequency_) > 0)
      rows.frequency_rounding =
          sample.columns[frequency_->column].rounding.of(written(*frequency_)) / written(*frequency_);
  }
  return rows;
}

void ColumnMap::use_channel(const FoundChannel& found, const ImportOptions& options) {
  if (found.whole && found.change && found.whole->dimension != found.change->dimension)
    columns_.ask_for_names("the readings and their changes have units of different kinds");
  Channel channel{.frequency_hz = found.source.frequency_hz};
  Unit::Dimension dimension{};
  for (const auto& [choice, formula] :
       {std::pair(&found.whole, &channel.whole), {&found.change, &channel.change}}) {
    if (!*choice) continue;
    *formula = use_choice(**choice);
    dimension = (*choice)->dimension;
  }
  const char quantity = dimension == Unit::Dimension::voltage        ? 'V'
                        : dimension == Unit::Dimension::flux_density ? 'B'
                                                                     : 'Z';
  channel.name =
      channel_name(found.source.coil.empty() ? options.channel.value_or("") : found.source.coil, quantity);
  channels_.push_back(std::move(channel));
}

ReadingFormula ColumnMap::use_choice(const FormulaChoice& choice) {
  if (!choice.contradiction.empty()) columns_.header().fail(choice.contradiction);
  const ReadingFormula& formula = choice.formula;
  if (formula.first) numeric_columns_.push_back({formula.first->column, Content::reading});
  numeric_columns_.push_back({formula.second.column, formula.second.measure == Measure::phasor
                                                         ? Content::complex_reading
                                                         : Content::reading});
  is_reactance_alone_ = formula.is_reactance_alone();
  if (choice.assumes_series) remarks_.emplace_back("a series circuit assumed");
  doubts_.insert(doubts_.end(), choice.doubts.begin(), choice.doubts.end());
  return formula;
}

void ColumnMap::use_tank_alone(const ImportOptions& options) {
  if (!(tank_capacitance_ > 0.0)) throw InputError("--tank-capacitance-pf must be above 0");
  if (!frequency_) columns_.ask_for_names("--tank-capacitance-pf needs a column of the tank's frequency");
  channels_.push_back({.name = channel_name(options.channel.value_or(""), 'Z'),
                       .whole = ReadingFormula{.second = {frequency_->column, Measure::inductance, 1}}});
}

void ColumnMap::settle_frequencies(const CountedRows& rows, const TableSample& sample) {
  const bool headings_say =
      std::ranges::all_of(channels_, [](const Channel& channel) { return channel.frequency_hz > 0; });
  if (!frequency_ && !given_frequency_hz_ && !headings_say)
    columns_.header().fail(
        "the table has no frequency column; give 'import --frequency HZ', or name the column with --columns");
  if (!frequency_) return;
  const auto& whole = channels_.front().whole;
  // One reading of a tank, as in air, shows nothing. The user has then said where to store it.
  const bool is_moved = is_reactance_alone_ && given_frequency_hz_ && rows.frequencies_hz.size() == 1 &&
                        !same_frequency(rows.frequencies_hz[0], *given_frequency_hz_);
  if (tank_capacitance_ ||
      (channels_.size() == 1 && whole && (is_moved || is_tank_frequency(rows, *whole, sample)))) {
    tank_frequency_hz_ = given_frequency_hz_.value_or(nominal_tank_frequency(rows));
    is_reactance_alone_ = true;
    remarks_ = {fmt::format("an LC tank at {:.9g} Hz", *tank_frequency_hz_)};
  } else if ((steady_frequencies_ = SteadyFrequencies::of(rows, given_frequency_hz_))) {
    remarks_.emplace_back("the frequency's jitter taken out");
  }
}

std::string ColumnMap::channel_name(const std::string& given, char quantity) const {
  if (given.empty() && (quantity == 'Z' || columns_.find(ColumnRole::Kind::channel))) return {quantity};
  std::string name = contains(given, ".") ? full_channel_name(given) : given + '.' + quantity;
  if (given.empty() || !contains(name, std::string{'.', quantity}) || name.ends_with(".B"))
    columns_.header().fail(
        fmt::format("the readings need a channel that suits their unit, such as 'import --channel {}'",
                    quantity == 'B'   ? "sensor.By"
                    : quantity == 'V' ? "pickup.V"
                                      : "coil"));
  return name;
}

double ColumnMap::frequency_hz(NumberRow row, const Channel& channel, TextPlace at) {
  double hz = frequency_                 ? coordinate(row, frequency_)
              : channel.frequency_hz > 0 ? channel.frequency_hz
                                         : given_frequency_hz_.value_or(0);
  if (hz == 0 || is_overload_code(hz)) return hz;
  if (tank_frequency_hz_) {
    if (!is_near_tank_frequency(hz, *tank_frequency_hz_))
      at.fail(fmt::format("the tank's frequency is {} Hz, too far from {} Hz to be of the same scan", hz,
                          *tank_frequency_hz_));
    return *tank_frequency_hz_;
  }
  if (steady_frequencies_) hz = steady_frequencies_->steadied(hz);
  if (given_frequency_hz_ && !same_frequency(hz, *given_frequency_hz_))
    at.fail(fmt::format("the frequency is {} Hz, but --frequency says {}", hz, *given_frequency_hz_));
  if (channel.frequency_hz > 0 && !same_frequency(hz, channel.frequency_hz))
    at.fail(fmt::format("the frequency is {} Hz, but a heading says {}", hz, channel.frequency_hz));
  return hz;
}

Complex ColumnMap::value(NumberRow row, const ReadingFormula& formula, double frequency_hz) const {
  const double omega = angular_frequency(frequency_hz);
  if (!tank_frequency_hz_) return formula.value(row, omega);
  const double own_omega = angular_frequency(coordinate(row, frequency_));
  const double inductance = tank_capacitance_ ? 1 / (own_omega * own_omega * *tank_capacitance_)
                                              : formula.value(row, own_omega).imag() / own_omega;
  return {0, omega * inductance};
}

}  // namespace foucault
