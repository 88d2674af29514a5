#include "foucault/hardware/formats/trace_layout.h"

#include <algorithm>
#include <map>
#include <regex>

#include "foucault/hardware/formats/column_map.h"
#include "foucault/signals/channel_info.h"
#include "foucault/signals/tables/time_headings.h"
#include "foucault/support/error.h"

namespace foucault {
namespace {

using Traces = ImportOptions::Traces;

/// With fewer, a row of numbered headings is more likely a list of channels.
constexpr std::size_t fewest_times_in_row = 8;

struct TraceUnit {
  char quantity = 'V';  ///< Or B or I.
  double scale = 1;
};

bool is_scope_channel(const Heading& heading) {
  static const std::regex name("(ch|chan|channel|c)_?([0-9]+|[a-h])|volts?|value|ampl");
  return heading.name.size() < 20 && std::regex_match(heading.name, name);
}

std::optional<TraceUnit> trace_unit(const Heading& heading) {
  if (const auto unit =
          parse_unit(heading.unit.empty() && heading.key != "t" ? heading.text : heading.unit)) {
    if (unit->dimension == Unit::Dimension::voltage) return TraceUnit{'V', unit->scale};
    if (unit->dimension == Unit::Dimension::flux_density) return TraceUnit{'B', unit->scale};
  }
  // "Channel A" is no current.
  const bool may_be_current =
      !heading.unit.empty() || heading.key.starts_with("current") || heading.key.starts_with("i_");
  const auto amperes = may_be_current ? current_unit(heading) : std::nullopt;
  return amperes ? std::optional(TraceUnit{'I', *amperes}) : std::nullopt;
}

/// Of "0.25", "0.25 ms", "t=250us" and "V at 0.25 ms". Without a unit it is in seconds.
std::optional<double> time_in_heading(const Heading& heading) {
  static const std::regex form(
      R"((?:t[ _=]*|.* at |.*@ *)?(-?[0-9][0-9.,]*(?:e[-+]?[0-9]+)?)[ _(]*([^ ()0-9]*)\)?)",
      std::regex::icase);
  std::smatch found;
  if (heading.text.size() > 60 || !std::regex_match(heading.text, found, form)) return std::nullopt;
  const auto number = parse_number(replaced(found[1], ",", "."));
  const auto unit = found[2].length() == 0 ? std::optional(1.0) : seconds_in(found[2].str());
  return number && unit ? std::optional(to_digits(*number * *unit, 15)) : std::nullopt;
}

bool holds_phasors(const TableColumns& columns) {
  std::size_t parts = 0;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::optional<ColumnRole>& role = columns[i].role;
    if (columns[i].is_complex || columns[i].heading.frequency_hz) return true;
    if (!role || is_time(columns[i].heading)) continue;
    if (role->kind == ColumnRole::Kind::frequency) return true;
    if (!role->is_value() || role->meanings.is_vague) continue;
    if ((role->unit && !trace_unit(columns[i].heading)) || ++parts > 1) return true;
  }
  return false;
}

class LayoutFinder {
 public:
  LayoutFinder(const TableColumns& columns, const TableSample& sample, const ImportOptions& options)
      : columns_(columns), sample_(sample), options_(options) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const auto& [heading, role, is_complex, is_typed] = columns[i];
      const bool is_numeric = sample.columns[i].real_cells > 0;
      if (is_time(heading) && is_numeric) {
        if (!layout_.time_column) layout_.time_column = i;
      } else if ((role && !role->is_value() && !role->is_open()) || (is_typed && heading.key.empty()) ||
                 is_among(heading.key, "index sample samples n no no. nr point")) {
        continue;
      } else if (is_length(heading) || is_among(heading.key, "label group role")) {
        layout_.described.push_back(i);
      } else if (is_numeric || trace_unit(heading)) {  // whose cells are then refused, and not passed over
        numeric_.push_back(i);
      }
    }
  }

  std::optional<TraceLayout> find() {
    const std::size_t timed = std::ranges::count_if(
        numeric_, [&](std::size_t i) { return time_in_heading(columns_[i].heading).has_value(); });
    const bool is_asked = options_.traces || options_.time_step_s;
    if (!is_asked && (holds_phasors(columns_) || (!layout_.time_column && timed < fewest_times_in_row)))
      return std::nullopt;
    if (numeric_.empty())
      return is_asked ? (columns_.header().fail("no column holds readings"), std::nullopt) : std::nullopt;
    if (options_.time_step_s && !(*options_.time_step_s > 0)) throw InputError("--time-step must be above 0");
    if (options_.time_step_s && layout_.time_column)
      columns_.header().fail("the table has a column of times, so --time-step does not apply");
    const bool is_wide = !layout_.time_column && numeric_.size() >= fewest_times_in_row;
    if (is_wide && !options_.traces && timed < fewest_times_in_row &&
        sample_.lines.size() >= fewest_times_in_row && !columns_.find(ColumnRole::Kind::case_name) &&
        layout_.described.empty())
      columns_.header().fail(
          "its rows or its columns may be the traces; give --traces rows, cases or channels");
    if (options_.traces ? options_.traces == Traces::rows : is_wide)
      lay_out_rows(timed);
    else
      lay_out_columns();
    return std::move(layout_);
  }

 private:
  /// `own` is the heading's name for it, which counts where the user gave none.
  [[nodiscard]] std::string channel_name(const std::string& own, char quantity) const {
    const std::string name = own.empty() ? options_.channel.value_or("") : own;
    const std::string symbol = quantity == 'B' ? "" : std::string{quantity};
    const std::string full = contains(name, ".") ? full_channel_name(name) : name;
    const ChannelInfo channel = channel_called(full);
    if (!channel.symbol().empty() && channel.symbol().front() == quantity) return full;
    if (symbol.empty() || (!channel.symbol().empty() && !is_impedance(channel)))
      columns_.header().fail(
          fmt::format("the readings need a channel that suits their unit, such as 'import --channel {}'",
                      quantity == 'B' ? "sensor.By" : "pickup." + symbol));
    return name.empty() ? symbol : name + '.' + symbol;
  }

  /// That of the channel that the user named, or else volts.
  TraceUnit assumed_unit() {
    const ChannelInfo named = channel_called(full_channel_name(options_.channel.value_or("coil")));
    const bool is_volts = is_impedance(named) || named.symbol() == "V";
    layout_.doubts = {fmt::format("the readings have no unit, and are taken to be in {}",
                                  is_volts ? "V" : named.base_unit())};
    return {is_volts ? 'V' : named.symbol().front()};
  }

  void lay_out_rows(std::size_t timed) {
    layout_.has_rows_as_traces = true;
    layout_.starts_with_times = !options_.time_step_s && timed == 0;
    const std::string channel = channel_name("", assumed_unit().quantity);
    for (const std::size_t i : numeric_) {
      const Heading& heading = columns_[i].heading;
      const bool is_numbered =
          heading.text.empty() || heading.text.find_first_of("0123456789") != std::string::npos;
      if (timed > 0 ? !time_in_heading(heading) : !is_numbered) {
        layout_.described.push_back(i);
        continue;
      }
      const auto count = static_cast<double>(layout_.values.size());
      layout_.values.push_back({.column = i,
                                .channel = channel,
                                .time_s = options_.time_step_s ? to_digits(count * *options_.time_step_s, 15)
                                                               : time_in_heading(heading)});
    }
    const std::vector<TraceLayout::Values>& values = layout_.values;
    if (values.size() < 2) columns_.header().fail("its rows hold no traces");
    if (timed > 0 && !options_.time_step_s && values[1].time_s >= values[0].time_s.value_or(0) + 1)
      columns_.header().fail(
          "its headings count the readings, or lack a unit of time; give --time-step SECONDS");
  }

  void lay_out_columns() {
    if (!layout_.time_column && !options_.time_step_s)
      columns_.header().fail(
          "the table has no column of times; give --time-step SECONDS, or name it with --columns");
    const auto heading_of = [&](std::size_t i) -> const Heading& { return columns_[i].heading; };
    const auto is_reading = [&](std::size_t i) {
      return trace_unit(heading_of(i)) || is_scope_channel(heading_of(i));
    };
    if (std::ranges::any_of(numeric_, is_reading))
      std::erase_if(numeric_, [&](std::size_t i) {
        if (!is_reading(i)) layout_.described.push_back(i);
        return !is_reading(i);
      });
    const auto quantity_of = [&](std::size_t i) {
      return trace_unit(heading_of(i)).value_or(TraceUnit()).quantity;
    };
    const bool are_channels = std::ranges::any_of(numeric_, [&](std::size_t i) {
      return is_scope_channel(heading_of(i)) || !channel_in(heading_of(i)).symbol().empty() ||
             quantity_of(i) != quantity_of(numeric_.front());
    });
    const bool are_cases =
        options_.traces ? options_.traces == Traces::cases
                        : numeric_.size() > 1 && !are_channels && !columns_.find(ColumnRole::Kind::case_name);
    std::map<std::string, int> uses;
    for (const std::size_t i : numeric_) ++uses[title_of(heading_of(i))];
    for (const std::size_t i : numeric_) {
      const Heading& heading = heading_of(i);
      const std::optional<TraceUnit> stated = trace_unit(heading);
      const TraceUnit unit = stated ? *stated : assumed_unit();
      const bool is_titled = !title_of(heading).empty() && uses[title_of(heading)] == 1;
      const std::string number = std::to_string(layout_.values.size() + 1);
      const ChannelInfo named = channel_in(heading);
      std::string own = named.symbol().empty() ? "" : named.name;
      if (own.empty() && !are_cases && numeric_.size() > 1)
        own = is_titled ? title_of(heading) : "CH" + number;
      if (numeric_.size() == 1 ? options_.channel.has_value() : are_cases) own.clear();
      layout_.values.push_back({i, channel_name(own, unit.quantity), unit.scale,
                                heading.key.starts_with("delta"),
                                !are_cases  ? ""
                                : is_titled ? title_of(heading)
                                            : "trace-" + number});
    }
    layout_.time_scale = options_.time_step_s.value_or(1);
    if (!layout_.time_column) return;
    const Heading& time = heading_of(*layout_.time_column);
    layout_.time_scale = time_unit(time).value_or(1);
    if (!time_unit(time))
      layout_.doubts.push_back(
          "the times have no unit, and are taken to be in s; --columns names another, as time_ms");
  }

  /// The heading as typed, without its unit.
  static std::string title_of(const Heading& heading) {
    std::string_view text =
        trimmed(std::string_view(heading.text)
                    .substr(0, std::min(heading.text.find_first_of("(["), heading.text.find("\uff08"))));
    if (!heading.unit.empty() && text.size() == trimmed(heading.text).size() && text.ends_with(heading.unit))
      text = text.substr(0, text.find_last_of(" _/,"));
    return std::string(text);
  }

  /// Of "pickup.V (mV)" and "Bz (mT)".
  static ChannelInfo channel_in(const Heading& heading) {
    const std::string title = title_of(heading);
    if (title.empty()) return {};
    const std::string full = full_channel_name(contains(title, ".") ? title : '.' + title);
    const ChannelInfo channel = channel_called(full.starts_with('.') ? full.substr(1) : full);
    return is_impedance(channel) ? ChannelInfo() : channel;
  }

  const TableColumns& columns_;
  const TableSample& sample_;
  const ImportOptions& options_;
  TraceLayout layout_;
  std::vector<std::size_t> numeric_;
};

}  // namespace

bool is_trace_heading(const Heading& heading) {
  if (heading.name.empty()) return false;  // in a row of units
  return is_time(heading) || trace_unit(heading) || is_scope_channel(heading) || is_length(heading) ||
         is_among(heading.key, "case specimen label group role repeat");
}

std::optional<TraceLayout> find_trace_layout(const TableColumns& columns, const TableSample& sample,
                                             const ImportOptions& options) {
  return LayoutFinder(columns, sample, options).find();
}

}  // namespace foucault
