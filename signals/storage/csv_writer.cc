#include <fmt/compile.h>
#include <fmt/format.h>

#include <array>
#include <set>

#include "foucault/signals/known.h"
#include "foucault/signals/storage/case_columns.h"
#include "foucault/signals/storage/csv.h"

namespace foucault {
namespace {

/// Adds a comma and the shortest digits that read back as the same double.
void append_cell(std::string& row, double value) {
  std::array<char, 32> digits;  // NOLINT: filled below
  row.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE(",{}"), value));
}

void append_cells(std::string& row, Complex value) {
  if (!is_known(value)) {
    row += ",,";
    return;
  }
  append_cell(row, value.real());
  append_cell(row, value.imag());
}

std::vector<std::string> as_cells(const std::vector<double>& values) {
  std::vector<std::string> cells(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) append_cell(cells[i], values[i]);
  return cells;
}

/// A channel's name and base, which stays the same along a simulated scan.
class ChannelCells {
 public:
  explicit ChannelCells(const ChannelInfo& channel) : name_(',' + text_to_cell(channel.name)) {}

  const std::string& with_base(Complex base) {
    if (base != base_) append_cells(cells_ = name_, base_ = base);
    return cells_;
  }

 private:
  std::string name_;
  std::string cells_;
  Complex base_ = not_read;
};

}  // namespace

SignalCsvWriter::SignalCsvWriter(const std::filesystem::path& file, const Signals& layout)
    : output_(file), is_raster_(!layout.z_mm.empty()), row_end_("\n") {
  std::set<std::string> names;
  for (const CaseInfo& info : layout.cases) {
    has_label_ |= !info.label.empty();
    has_group_ |= !info.group.empty();
    has_role_ |= info.is_test;
    for (const auto& [name, value] : info.numbers) names.insert(name);
  }
  number_names_.assign(names.begin(), names.end());
  std::string header = "case,frequency_hz,x_mm,channel,base_re,base_im,delta_re,delta_im";
  if (is_raster_) header += ",z_mm";
  if (has_label_) header += ",label";
  if (has_group_) header += ",group";
  if (has_role_) header += ",role";
  for (const std::string& name : number_names_) header += ',' + number_heading(name);
  first_row_end_ = row_end_;
  if (!layout.history.empty()) {
    header += ",origin,history";
    first_row_end_ = fmt::format(",{},{}\n", origin_word(layout) == "unknown" ? "" : origin_word(layout),
                                 text_to_cell(fmt::to_string(fmt::join(layout.history, history_separator))));
    row_end_ = ",,\n";
  }
  output_.append(header + '\n');
}

std::string SignalCsvWriter::case_cells(const CaseInfo& info) const {
  std::string cells;
  if (has_label_) cells += ',' + text_to_cell(info.label);
  if (has_group_) cells += ',' + text_to_cell(info.group);
  if (has_role_) cells += info.is_test ? ",test" : ",train";
  for (const std::string& name : number_names_) {
    const auto number = info.numbers.find(name);
    if (number == info.numbers.end() || !std::isfinite(number->second))
      cells += ',';
    else
      append_cell(cells, number->second);
  }
  return cells;
}

void SignalCsvWriter::append(const Signals& part) {
  const std::vector<std::string> frequencies = as_cells(part.frequencies_hz);
  const std::vector<std::string> xs = as_cells(part.x_mm);
  const std::vector<std::string> zs = as_cells(part.z_mm);
  std::vector<ChannelCells> channels(part.channels.begin(), part.channels.end());
  std::string rows;
  std::size_t i = 0;
  for (const CaseInfo& info : part.cases) {
    const std::string described = case_cells(info);
    for (const std::string& frequency : frequencies) {
      const std::string start = text_to_cell(info.name) + frequency;
      for (std::size_t position = 0; position < xs.size(); ++position) {
        for (std::size_t channel = 0; channel < channels.size(); ++channel, ++i) {
          if (!is_known(part.base[i]) && !is_known(part.delta[i])) continue;
          rows.append(start).append(xs[position]).append(channels[channel].with_base(part.base[i]));
          if (is_known(part.delta[i]))
            append_cells(rows, part.delta[i]);
          else
            rows += ",nan,nan";  // empty cells would look like a file that was cut short
          if (is_raster_) rows += zs.at(position);
          rows.append(described).append(first_row_end_.empty() ? row_end_ : first_row_end_);
          first_row_end_.clear();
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
  SignalCsvWriter writer(file, signals);
  writer.append(signals);
  writer.commit();
}

}  // namespace foucault
