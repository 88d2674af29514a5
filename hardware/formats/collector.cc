#include "foucault/hardware/formats/collector.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <span>

#include "foucault/hardware/drivers/overload.h"
#include "foucault/signals/processing/match.h"
#include "foucault/support/error.h"

namespace foucault {
namespace {

/// Three columns at a stated frequency, the first of which counts from 0 in steps too fine for a scan's.
bool is_bare_hand_probe(const TableSample& sample, const ImportOptions& options) {
  if (!options.frequency_hz || !options.columns.empty() || sample.columns.size() != 3 ||
      sample.lines.size() < 5)
    return false;
  constexpr double longest_step = 0.01;  // instruments read a hundred times a second or more
  const std::vector<Complex>& times = sample.columns[0].values;
  const double step = times.back().real() / static_cast<double>(times.size() - 1);
  for (std::size_t i = 0; i < times.size(); ++i)
    if (!(std::abs(times[i] - step * static_cast<double>(i)) < 0.01 * step)) return false;
  return step < longest_step;
}

}  // namespace

Complex cell_number(LabTable& table, std::size_t column, ColumnMap::Content content) {
  if (!table.holds_as_number(column) && table.cell(column).starts_with('#') &&
      parse_number(table.cell(column).substr(1)))
    return infinity;
  if (content == ColumnMap::Content::complex_reading) return table.complex_or_missing(column);
  return content == ColumnMap::Content::reading ? table.number_or_missing(column) : table.number(column);
}

ReadingCollector::ReadingCollector(std::string_view file, const ImportOptions& options,
                                   const Progress& progress)
    : file_(file),
      stem_(std::filesystem::path(file).stem().string()),
      options_(options),
      progress_(progress) {}

TableOptions ReadingCollector::table_options() const {
  return {.is_known = [](const Heading& heading) { return role_of(heading).has_value(); },
          .decimal_mark = options_.decimal_mark,
          .warn = progress_.warn};
}

void ReadingCollector::choose_case(std::string_view name, std::string_view repeat) {
  if (case_index_ && name == case_name_ && repeat == repeat_) return;
  case_name_ = name;
  repeat_ = repeat;
  case_index_ = builder_.case_named(repeat.empty() ? case_name_ : case_name_ + '-' + repeat_);
}

ColumnMap ReadingCollector::map_columns(const std::vector<Heading>& headings, const TableSample& sample,
                                        TextPlace header) {
  ColumnMap map(headings, sample, options_, header);
  if (is_reactance_alone_ == !map.is_reactance_alone())
    header.fail("of this table and the one above, only one holds the resistance; save them apart");
  is_reactance_alone_ = map.is_reactance_alone();
  const auto is_new = [](std::vector<std::string>& told, const std::string& text) {
    constexpr std::size_t most_told = 10;
    if (told.size() == most_told || std::ranges::count(told, text) > 0) return false;
    told.push_back(text);
    return true;
  };
  for (const std::string& remark : map.remarks()) is_new(remarks_, remark);
  for (const std::string& doubt : map.doubts())
    if (is_new(doubts_, doubt)) progress_.warn(fmt::format("{}:{}: {}", file_, header.line, doubt));
  return map;
}

void ReadingCollector::add_table(LabTable& table) {
  using Kind = ColumnRole::Kind;
  const TableSample sample = table.sample();
  std::vector<Heading> headings = table.headings();
  if (headings.empty() && is_bare_hand_probe(sample, options_)) {
    headings = parse_headings(
        contains(options_.channel.value_or(""), ".V") ? "time (s),X (V),Y (V)" : "time (s),R (ohm),X (ohm)",
        ',');
    progress_.warn(
        fmt::format("{}: it has no headings, and is read as {}, {} and {}; --columns says otherwise", file_,
                    headings[0].text, headings[1].text, headings[2].text));
  }
  ColumnMap map = map_columns(headings, sample, table.lines().place());
  const TableColumns& columns = map.columns();
  const auto case_column = columns.find(Kind::case_name);
  const auto repeat_column = columns.find(Kind::repeat);
  const auto channel_column = columns.find(Kind::channel);
  const auto text = [&](std::size_t column) {
    if (table.cell(column).empty()) table.fail_at(column, "is empty");
    return text_at(table, column);
  };
  // Lengths such as a depth may describe the case; an analyzer's times and levels do not.
  std::vector<std::size_t> described;
  for (std::size_t i = 0; i < table.width(); ++i) {
    const Heading& heading = columns[i].heading;
    if (!columns[i].role && (is_length(heading) || is_among(heading.key, "label group role")))
      described.push_back(i);
  }
  CaseColumns& case_columns = case_columns_.emplace_back(table, columns.headings(), described);
  std::vector<Complex> row(table.width());
  while (table.next_row()) {
    for (const auto& [i, content] : map.numeric_columns()) row[i] = cell_number(table, i, content);
    choose_case(case_column ? text(*case_column) : stem_, repeat_column ? text(*repeat_column) : "");
    CaseInfo& info = builder_.info(*case_index_);
    case_columns.read_row(table, info);
    if (repeat_column && info.group.empty() && !case_columns.has("group")) {
      info.group = case_name_;
      info.group_kind = GroupKind::repeats;
    }
    if (channel_column) channel_ = full_channel_name(std::string(text(*channel_column)));
    add_row(map, row, table.lines().place());
  }
  for (const std::size_t i : case_columns.varying()) varying_length_ = columns[i].heading.text;
}

void ReadingCollector::add_row(ColumnMap& map, NumberRow row, TextPlace at) {
  SignalBuilder::Reading& reading = reading_;
  reading.x_mm = map.x_mm(row);
  reading.z_mm = map.z_mm(row);
  reading.time_s = map.time_s(row);
  for (const ColumnMap::Channel& channel : map.channels()) {
    const auto any_cell = [&](auto is_such) {
      return (channel.whole && channel.whole->any_cell(row, is_such)) ||
             (channel.change && channel.change->any_cell(row, is_such));
    };
    const double frequency_hz = reading.frequency_hz = map.frequency_hz(row, channel, at);
    if (frequency_hz == 0 && options_.frequency_hz != 0.0) return direct_current_.add(at.line);
    if (reading.time_s && !same_frequency(*(carrier_hz_ = carrier_hz_.value_or(frequency_hz)), frequency_hz))
      at.fail("a trace over time has one frequency, and this is another; import each by itself");
    reading.channel = channel_.empty() ? channel.name : channel_;
    const bool is_overload = any_cell([](double value) { return is_overload_code(value); }) ||
                             is_overload_code(frequency_hz) || is_overload_code(reading.x_mm) ||
                             is_overload_code(reading.z_mm);
    if (is_overload || any_cell([](double value) { return std::isnan(value); })) {
      if (is_overload) overloads_.add(at.line);
      if (!is_overload && (lines_with_gaps_.empty() || lines_with_gaps_.back() != at.line))
        lines_with_gaps_.push_back(at.line);
      ++left_out_[point_of(reading)];
      continue;
    }
    reading.delta = channel.change ? map.value(row, *channel.change, frequency_hz) : 0;
    reading.base = channel.whole ? map.value(row, *channel.whole, frequency_hz) - reading.delta : not_read;
    if (channel.whole && !is_known(reading.base)) at.fail("these numbers give no finite reading");
    add_reading(reading, at);
  }
}

ReadingCollector::Point ReadingCollector::point_of(const SignalBuilder::Reading& reading) {
  if (!case_index_) choose_case(stem_, "");
  return {*case_index_, reading.time_s.value_or(reading.frequency_hz), reading.x_mm, reading.z_mm,
          std::string(reading.channel)};
}

void ReadingCollector::add_impedance(double frequency_hz, Complex impedance, TextPlace at) {
  if (frequency_hz == 0) return direct_current_.add(at.line);
  if (!is_known(impedance)) at.fail("these numbers give no finite reading");
  const std::string channel = full_channel_name(options_.channel.value_or(std::string(unnamed_impedance)));
  SignalBuilder::Reading reading{.frequency_hz = frequency_hz, .channel = channel, .base = impedance};
  add_reading(reading, at);
}

void ReadingCollector::add_reading(SignalBuilder::Reading& reading, TextPlace at) {
  const bool is_steady = reading.frequency_hz == 0 && options_.frequency_hz == 0.0;
  if (!(reading.frequency_hz > 0) && !is_steady) at.fail("the frequency must be above 0");
  if (std::isinf(std::norm(reading.base)) || !std::isfinite(std::norm(reading.delta) + reading.frequency_hz))
    at.fail("these numbers give no finite reading");
  if (!case_index_) choose_case(stem_, "");
  reading.case_index = *case_index_;
  // A point's n-th reading goes to the n-th repeat, so those that were left out must keep their turns.
  if (const auto gaps = left_out_.empty() ? left_out_.end() : left_out_.find(point_of(reading));
      gaps != left_out_.end()) {
    SignalBuilder::Reading gap = reading;
    gap.base = gap.delta = not_read;
    for (; gaps->second > 0; --gaps->second) builder_.add(gap);
  }
  builder_.add(reading);
}

void ReadingCollector::warn_of_doubts(const Signals& signals) const {
  const auto these = [](const Omissions& rows) {
    return rows.count == 1 ? "this reading" : fmt::format("this and {} more readings", rows.count - 1);
  };
  if (overloads_.count > 0)
    progress_.warn(fmt::format("{}:{}: the analyzer marked {} as overloaded or invalid, so left out", file_,
                               overloads_.first_line, these(overloads_)));
  if (direct_current_.count > 0)
    progress_.warn(fmt::format("{}:{}: the frequency of {} is 0, so left out", file_,
                               direct_current_.first_line, these(direct_current_)));
  if (builder_.averaged_count() > 0)
    progress_.warn(
        fmt::format("{}: the scan rests or dithers, so {} readings are averaged with earlier ones at their "
                    "places; a column "
                    "'repeat' or 'case' keeps readings apart",
                    file_, builder_.averaged_count()));
  if (!lines_with_gaps_.empty()) {
    const std::size_t more = lines_with_gaps_.size() - 1;
    const auto named = std::span(lines_with_gaps_).subspan(1, std::min<std::size_t>(more, 10));
    progress_.warn(
        fmt::format("{}:{}: a reading is missing, so left out{}", file_, lines_with_gaps_[0],
                    more == 0 ? ""
                              : fmt::format("; likewise on {} more of the lines: {}{}", more,
                                            fmt::join(named, ", "), more > named.size() ? ", ..." : "")));
  }
  for (std::size_t channel = 0; channel < signals.channels.size(); ++channel)
    if (!carrier_hz_ && is_impedance(signals.channels[channel]) && signals.base[channel].imag() < 0)
      progress_.warn(fmt::format(
          "{}: the reactance is negative at the lowest frequency, which a coil's is not. It is kept as it "
          "is; if the file holds -X, name that column minus_x_ohm in --columns",
          file_));
}

Signals ReadingCollector::finish(std::string_view format_name) {
  const std::size_t named_cases = builder_.case_count();
  if (builder_.is_empty() && direct_current_.count > 0)
    TextPlace{file_, direct_current_.first_line}.fail("the frequency must be above 0");
  Signals signals = builder_.finish(file_, SignalBuilder::Repeats::keep_as_cases);
  const bool has_recurring_points = signals.cases.size() > named_cases || builder_.averaged_count() > 0;
  if (varying_length_ && (has_recurring_points || signals.x_mm.size() == 1))
    throw InputError(
        "{}: the rows differ in {}; say what that is with 'foucault import --columns', as COLUMN=x_mm, "
        "z_mm or case, or - to skip it",
        file_, excerpt(*varying_length_));
  for (const CaseColumns& columns : case_columns_) columns.finish(signals, progress_);
  for (CaseInfo& info : signals.cases) info.origin = Origin::measured;
  for (ChannelInfo& channel : signals.channels) {
    channel.extent = ChannelInfo::Extent::whole;
    channel.carrier_hz = carrier_hz_.value_or(0);
    if (is_reactance_alone_ == true) channel.parts = ChannelInfo::Parts::imaginary;
  }
  signals.history = {fmt::format("imported {} as {}{}{}", std::filesystem::path(file_).filename().string(),
                                 format_name, remarks_.empty() ? "" : ": ", fmt::join(remarks_, ", "))};
  warn_of_doubts(signals);
  return signals;
}

}  // namespace foucault
