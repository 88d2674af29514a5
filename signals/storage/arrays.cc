#include "foucault/signals/storage/arrays.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "foucault/signals/storage/database.h"
#include "foucault/signals/storage/layout.h"
#include "foucault/support/error.h"

namespace foucault {
namespace {

std::string sample_dimension(const Signals& header) { return header.is_over_time() ? "time" : "frequency"; }
std::string sample_variable(const Signals& header) {
  return header.is_over_time() ? "time_s" : "frequency_hz";
}

template <class Value, class Owner, class Member>
NamedArray column_of(std::string_view name, const char* dimension, const std::vector<Owner>& owners,
                     Member member) {
  std::vector<Value> column(owners.size());
  std::ranges::transform(owners, column.begin(), member);
  return owning_array(std::string(name), {dimension}, {owners.size()}, std::move(column));
}

/// xarray joins only signals that have the same coordinates, so all are there, stated or not.
template <class Owner>
void add_fact_columns(const char* dimension, const std::vector<Owner>& owners,
                      std::vector<NamedArray>& arrays) {
  for (const Fact<Owner>& fact : facts_of<Owner>()) {
    const auto column_as = [&]<class Value>(const Value&) {
      return column_of<Value>(fact.name, dimension, owners,
                              [&](const Owner& owner) { return std::get<Value>(fact.get(owner)); });
    };
    arrays.push_back(std::visit(column_as, fact.get(Owner())));
  }
}

/// xarray keeps coordinates with the readings, and its masks leave them alone.
std::string coordinates_of(const Signals& header) {
  std::string names = fmt::format("label group is_test setup_mark {} x_mm{}", sample_variable(header),
                                  header.z_mm.empty() ? "" : " z_mm");
  for (const auto& fact : facts_of<CaseInfo>()) (names += ' ') += fact.name;
  for (const auto& fact : facts_of<ChannelInfo>()) (names += ' ') += fact.name;
  return names;
}

NamedArray numbers_array(const std::vector<CaseInfo>& cases, const CaseInfo& columns) {
  std::vector<double> numbers;
  for (const CaseInfo& info : cases)
    for (const auto& column : columns.numbers) {
      const auto found = info.numbers.find(column.first);
      numbers.push_back(found == info.numbers.end() ? not_a_number : found->second);
    }
  return owning_array("parameters", {"case", "parameter"}, {cases.size(), columns.numbers.size()},
                      std::move(numbers));
}

void add_series_arrays(const Signals& block, const CaseInfo& columns, std::vector<NamedArray>& arrays) {
  CaseInfo own;
  for (const CaseInfo& info : block.cases)
    for (const auto& entry : info.series) add_facts(own.series[{}], entry.second);
  for (const Fact<SeriesInfo>& fact : facts_of<SeriesInfo>()) {
    const auto states_it = [&](const auto& entry) { return is_stated(fact.get(entry.second)); };
    if (std::ranges::none_of(columns.series, states_it)) {
      if (std::ranges::any_of(own.series, states_it))
        throw Error("the database was begun without {}", fact.name);
      continue;
    }
    std::vector<double> values;
    for (std::size_t c = 0; c < block.cases.size(); ++c)
      for (std::size_t sample = 0; sample < block.samples().size(); ++sample)
        for (std::size_t channel = 0; channel < block.channels.size(); ++channel)
          values.push_back(std::get<double>(fact.get(block.series_info(c, sample, channel))));
    arrays.push_back(owning_array(std::string(fact.name), {"case", sample_dimension(block), "channel"},
                                  {block.cases.size(), block.samples().size(), block.channels.size()},
                                  std::move(values)));
  }
}

NamedArray readings_array(const char* name, const std::vector<Complex>& values, const Signals& block) {
  using enum ChannelInfo::Parts;
  const std::vector<std::string> dimensions{"case", sample_dimension(block), "position", "channel"};
  const std::vector shape{block.cases.size(), block.samples().size(), block.x_mm.size(),
                          block.channels.size()};
  if (holds_pulses(block)) {
    std::vector<double> reals(values.size());
    std::ranges::transform(values, reals.begin(), [](Complex value) { return value.real(); });
    return owning_array(name, dimensions, shape, std::move(reals));
  }
  if (std::ranges::count(block.channels, both, &ChannelInfo::parts) == std::ssize(block.channels))
    return {name, dimensions, shape, std::span(values)};
  // To other programs, a 0 would pass for a reading.
  std::vector<Complex> marked = values;
  for (std::size_t i = 0; i < marked.size(); ++i) {
    const ChannelInfo::Parts parts = block.channels[i % block.channels.size()].parts;
    if (parts == real) marked[i].imag(not_a_number);
    if (parts == imaginary) marked[i].real(not_a_number);
  }
  return owning_array(name, dimensions, shape, std::move(marked));
}

}  // namespace

NamedArrays header_arrays(const Signals& header, const CaseInfo& columns) {
  NamedArrays arrays{.attributes = {{"origin", std::string(origin_word({.cases = {columns}}))},
                                    {"scenario", header.scenario},
                                    {"history", fmt::to_string(fmt::join(header.history, "\n"))}}};
  for (const auto& [key, value] : header.probe) arrays.attributes[std::string(probe_attribute) + key] = value;
  std::vector<NamedArray>& variables = arrays.variables;
  variables.emplace_back(scale_array(sample_dimension(header), header.samples())).attributes["units"] =
      header.is_over_time() ? "s" : "Hz";
  variables.emplace_back(scale_array("position", header.x_mm)).attributes["units"] = "mm";
  variables.push_back(scale_array("channel", names_of(header.channels)));
  std::vector<std::string> number_keys;
  for (const auto& number : columns.numbers) number_keys.push_back(number.first);
  if (!number_keys.empty()) variables.push_back(scale_array("parameter", std::move(number_keys)));
  variables.push_back(owning_array(sample_variable(header), {sample_dimension(header)},
                                   {header.samples().size()}, header.samples()));
  variables.push_back(owning_array("x_mm", {"position"}, {header.x_mm.size()}, header.x_mm));
  if (!header.z_mm.empty())
    variables.push_back(owning_array("z_mm", {"position"}, {header.z_mm.size()}, header.z_mm));
  add_fact_columns("channel", header.channels, variables);
  return arrays;
}

std::vector<NamedArray> case_arrays(const Signals& block, const CaseInfo& columns, double setup_mark) {
  const std::vector<CaseInfo>& cases = block.cases;
  std::vector<NamedArray> arrays{
      column_of<std::string>("case", "case", cases, &CaseInfo::name),
      column_of<std::string>("label", "case", cases, &CaseInfo::label),
      column_of<std::string>("group", "case", cases, &CaseInfo::group),
      column_of<std::int64_t>("is_test", "case", cases, &CaseInfo::is_test),
      column_of<double>("setup_mark", "case", cases, [&](const CaseInfo&) { return setup_mark; })};
  add_fact_columns("case", cases, arrays);
  arrays.emplace_back(readings_array("base", block.base, block)).attributes["coordinates"] =
      coordinates_of(block);
  arrays.emplace_back(readings_array("delta", block.delta, block)).attributes["coordinates"] =
      coordinates_of(block);
  if (!columns.numbers.empty()) arrays.push_back(numbers_array(cases, columns));
  add_series_arrays(block, columns, arrays);
  return arrays;
}

NamedArrays arrays_of(Signals signals) {
  const auto kept = std::make_shared<Signals>(std::move(signals));
  const CaseInfo columns = columns_of(*kept);
  NamedArrays arrays = header_arrays(*kept, columns);
  arrays.attributes["format"] = std::string(database_format.name);
  arrays.attributes["format_version"] = static_cast<double>(database_format.version);
  for (NamedArray& array : case_arrays(*kept, columns, setup_mark(*kept))) {
    if (!array.owner) array.owner = kept;
    arrays.variables.push_back(std::move(array));
  }
  kept->cases = std::vector<CaseInfo>();
  return arrays;
}

bool is_database_variable(std::string_view name) {
  constexpr std::array<std::string_view, 13> own{
      "case", "label", "group",   "is_test",      "setup_mark", "parameter", "parameters",
      "base", "delta", "channel", "frequency_hz", "x_mm",       "z_mm"};
  return std::ranges::count(own, name) > 0 || is_fact_name(name);
}

}  // namespace foucault
