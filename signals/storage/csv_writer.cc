#include <fmt/compile.h>
#include <fmt/ranges.h>

#include <array>
#include <utility>

#include "foucault/signals/known.h"
#include "foucault/signals/storage/case_columns.h"
#include "foucault/signals/storage/csv.h"
#include "foucault/signals/storage/fact_columns.h"
#include "foucault/signals/storage/layout.h"

namespace foucault {
namespace {

/// Adds a comma and the shortest digits that read back as the same double.
void append_cell(std::string& row, double value) {
  std::array<char, 32> digits;  // NOLINT: filled below
  row.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE(",{}"), value));
}

/// Two cells, of which those that were not read are empty. A pulse has one.
void append_cells(std::string& row, Complex value, ChannelInfo::Parts parts, bool is_pulse) {
  const auto append_part = [&](double part, ChannelInfo::Parts other) {
    if (is_known(value) && parts != other)
      append_cell(row, part);
    else
      row += ',';
  };
  append_part(value.real(), ChannelInfo::Parts::imaginary);
  if (!is_pulse) append_part(value.imag(), ChannelInfo::Parts::real);
}

std::vector<std::string> as_cells(const std::vector<double>& values) {
  std::vector<std::string> cells(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) append_cell(cells[i], values[i]);
  return cells;
}

/// A channel's name and reading. Its base mostly stays the same along a simulated scan.
class ReadingCells {
 public:
  ReadingCells(const ChannelInfo& channel, bool is_pulse)
      : name_(',' + text_to_cell(channel.name)), parts_(channel.parts), is_pulse_(is_pulse) {}

  void append_to(std::string& row, Complex base, Complex delta) {
    if (base != base_) append_cells(with_base_ = name_, base_ = base, parts_, is_pulse_);
    row += with_base_;
    if (is_known(delta))
      append_cells(row, delta, parts_, is_pulse_);
    else
      row += is_pulse_ ? ",nan" : ",nan,nan";  // empty cells would look like a file that was cut short
  }

 private:
  std::string name_;
  ChannelInfo::Parts parts_;
  bool is_pulse_;
  std::string with_base_;
  Complex base_ = not_read;
};

}  // namespace

/// The columns after the readings. Every row states every fact, so that any choice of rows is a whole table.
class SignalCsvWriter::Layout {
 public:
  Layout(const Signals& header, CaseInfo columns) : columns_(std::move(columns)) {
    ChannelInfo channels;
    for (const ChannelInfo& channel : header.channels) add_facts(channels, channel);
    if (holds_pulses(header)) channels.parts = ChannelInfo::Parts::both;  // the headings say it
    SeriesInfo series;
    for (const auto& entry : columns_.series) add_facts(series, entry.second);
    case_facts_ = {columns_, true};
    channel_facts_ = {channels, true};
    more_case_facts_ = {columns_, false};
    more_channel_facts_ = {channels, false};
    series_facts_ = {series, false};
  }

  [[nodiscard]] std::string headings() const {
    std::string text;
    if (!columns_.label.empty()) text += ",label";
    if (!columns_.group.empty()) text += ",group";
    if (columns_.is_test) text += ",role";
    for (const auto& [key, value] : columns_.numbers)
      text += ',' + number_heading(is_fact_name(key) ? std::string(number_prefix) + key : key);
    return text + ",format_version" + case_facts_.headings() + channel_facts_.headings() + ",history" +
           more_case_facts_.headings() + more_channel_facts_.headings() + series_facts_.headings();
  }

  /// The cells of a series' rows before the history, and those after it.
  [[nodiscard]] std::pair<std::string, std::string> cells(const CaseInfo& info) const {
    std::string text;
    if (!columns_.label.empty()) text += ',' + text_to_cell(info.label);
    if (!columns_.group.empty()) text += ',' + text_to_cell(info.group);
    if (columns_.is_test) text += info.is_test ? ",test" : ",train";
    for (const auto& column : columns_.numbers) {
      const auto number = info.numbers.find(column.first);
      if (number == info.numbers.end() || !std::isfinite(number->second))
        text += ',';
      else
        append_cell(text, number->second);
    }
    return {fmt::format("{},{}{}", text, signals_format_version, case_facts_.cells(info)),
            more_case_facts_.cells(info)};
  }
  [[nodiscard]] std::pair<std::string, std::string> cells(ChannelInfo channel, bool is_pulse) const {
    if (is_pulse) channel.parts = ChannelInfo::Parts::both;
    return {channel_facts_.cells(channel), more_channel_facts_.cells(channel)};
  }
  [[nodiscard]] std::string cells(const SeriesInfo& series) const { return series_facts_.cells(series); }

 private:
  CaseInfo columns_;
  FactColumnWriter<CaseInfo> case_facts_, more_case_facts_;
  FactColumnWriter<ChannelInfo> channel_facts_, more_channel_facts_;
  FactColumnWriter<SeriesInfo> series_facts_;
};

SignalCsvWriter::SignalCsvWriter(const std::filesystem::path& file, const Signals& header,
                                 const CaseInfo& columns)
    : output_(file), layout_(std::make_unique<Layout>(header, columns)) {
  output_.append(fmt::format("case,{},x_mm,channel,{}{}{}\n",
                             header.is_over_time() ? "time_s" : "frequency_hz",
                             holds_pulses(header) ? "base,delta" : "base_re,base_im,delta_re,delta_im",
                             header.z_mm.empty() ? "" : ",z_mm", layout_->headings()));
}

SignalCsvWriter::~SignalCsvWriter() = default;

void SignalCsvWriter::append(const Signals& part) {
  const std::vector<std::string> samples = as_cells(part.samples());
  const std::vector<std::string> xs = as_cells(part.x_mm);
  const std::vector<std::string> zs = as_cells(part.z_mm);
  const std::string history = text_to_cell(fmt::to_string(fmt::join(part.history, history_separator)));
  const std::string without_series = layout_->cells(SeriesInfo());
  std::vector<ReadingCells> readings;
  std::vector<std::pair<std::string, std::string>> channel_cells;
  for (const ChannelInfo& channel : part.channels) {
    readings.emplace_back(channel, holds_pulses(part));
    channel_cells.push_back(layout_->cells(channel, holds_pulses(part)));
  }
  std::vector<std::string> series_cells(readings.size());
  std::string rows;
  for (std::size_t c = 0, i = 0; c < part.cases.size(); ++c) {
    const CaseInfo& info = part.cases[c];
    const auto case_cells = layout_->cells(info);
    std::string_view own_history =
        history;  // it is long, and only for people, so it stands once in each case
    for (std::size_t sample = 0; sample < samples.size(); ++sample) {
      const std::string start = text_to_cell(info.name) + samples[sample];
      for (std::size_t channel = 0; channel < readings.size(); ++channel)
        series_cells[channel] =
            info.series.empty() ? without_series : layout_->cells(part.series_info(c, sample, channel));
      for (std::size_t position = 0; position < xs.size(); ++position) {
        for (std::size_t channel = 0; channel < readings.size(); ++channel, ++i) {
          if (!is_known(part.base[i]) && !is_known(part.delta[i])) continue;
          readings[channel].append_to(rows.append(start).append(xs[position]), part.base[i], part.delta[i]);
          if (!zs.empty()) rows += zs.at(position);
          rows.append(case_cells.first).append(channel_cells[channel].first) += ',';
          rows.append(std::exchange(own_history, "")).append(case_cells.second);
          rows.append(channel_cells[channel].second).append(series_cells[channel]) += '\n';
        }
        if (constexpr std::size_t block = 1 << 18; rows.size() > block) {
          output_.append(rows);
          rows.clear();
        }
      }
    }
  }
  output_.append(rows);
}

void write_signal_csv(const std::filesystem::path& file, const Signals& signals) {
  SignalCsvWriter writer(file, signals, columns_of(signals));
  writer.append(signals);
  writer.commit();
}

}  // namespace foucault
