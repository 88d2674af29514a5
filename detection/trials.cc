#include "foucault/detection/trials.h"

#include <algorithm>
#include <map>

#include "foucault/signals/tables/table.h"
#include "foucault/support/error.h"
#include "foucault/support/spelling.h"

namespace foucault::detection {
namespace {

constexpr std::size_t most_trials = 1'000'000;

bool is_headed(const Heading& heading, const std::string& name) {
  const std::string key = parse_heading(name).key;
  return heading.text == name || (!key.empty() && (heading.key == key || heading.name == key));
}

std::size_t column_headed(const LabTable& table, const std::string& name) {
  std::vector<std::string> known;
  std::vector<std::size_t> exact, alike;
  for (const Heading& heading : table.headings()) {
    if (is_headed(heading, name)) (heading.text == name ? exact : alike).push_back(known.size());
    known.push_back(heading.text);
  }
  const std::vector<std::size_t>& found = exact.empty() ? alike : exact;
  if (found.size() == 1) return found[0];
  if (found.empty())
    throw InputError("{}: there is no column {}{}", table.lines().file(), excerpt(name),
                     suggestion(name, known));
  throw InputError("{}: {} could be column {} or {}; give each a heading of its own", table.lines().file(),
                   excerpt(name), found[0] + 1, found[1] + 1);
}

std::optional<std::size_t> flaw_column(const LabTable& table, const TrialColumns& columns) {
  if (columns.flaw) return column_headed(table, *columns.flaw);
  for (const std::string_view name : {"flaw_id", "flaw", "id"})
    for (std::size_t i = 0; i < table.headings().size(); ++i)
      if (table.headings()[i].key == name) return i;
  return std::nullopt;
}

/// NaN for an empty cell.
double hit_at(LabTable& table, std::size_t column) {
  const std::string word = lower_case(table.cell(column));
  if (says_no_value(word)) return not_a_number;
  if (is_among(word, "hit h yes y true found detected")) return 1;
  if (is_among(word, "miss m no n false missed")) return 0;
  const double value = table.try_number(column).value_or(not_a_number);
  if (value != 0 && value != 1) table.fail_at(column, "must be 1 or 0, hit or miss, or yes or no");
  return value;
}

}  // namespace

double Trials::flaw_count() const {
  double count = 0;
  for (const Trial& trial : flawed) count += trial.weight;
  return count;
}

Trials read_trials(Lines lines, const TrialColumns& columns, const Progress& progress) {
  const std::string file(lines.file());
  if (columns.responses.empty() == columns.hits.empty())
    throw InputError("{}: a table needs either --response COLUMN with --threshold, or --hit COLUMN", file);
  const std::vector<std::string>& names = columns.hits.empty() ? columns.responses : columns.hits;
  const auto is_known = [&](const Heading& heading) {
    return is_headed(heading, columns.size) ||
           std::ranges::any_of(names, [&](const std::string& name) { return is_headed(heading, name); });
  };
  LabTable table(std::move(lines),
                 {.is_known = is_known, .decimal_mark = columns.decimal_mark, .warn = progress.warn});
  const std::size_t size_column = column_headed(table, columns.size);
  const std::optional<std::size_t> name_column = flaw_column(table, columns);
  std::vector<std::size_t> outcome_columns(names.size());
  std::ranges::transform(names, outcome_columns.begin(),
                         [&](const auto& name) { return column_headed(table, name); });

  Trials trials{.kind = columns.hits.empty() ? Trials::Kind::response : Trials::Kind::hit_or_miss,
                .size_name = table.headings()[size_column].text,
                .outcome_name = names.size() == 1 ? table.headings()[outcome_columns[0]].text : "response",
                .source = file};
  std::map<std::pair<std::string, double>, std::size_t> flaw_named;
  std::vector<std::size_t> flaw_of_trial, repeats;
  std::size_t empty_cells = 0;
  while (table.next_row()) {
    const double size = table.number(size_column);
    if (size < 0) table.fail_at(size_column, "is below 0, and so no size");
    std::size_t flaw = repeats.size();
    if (name_column && !table.cell(*name_column).empty())
      flaw = flaw_named.try_emplace({std::string(table.cell(*name_column)), size}, flaw).first->second;
    repeats.resize(std::max(repeats.size(), flaw + 1));
    std::size_t empty = 0;
    for (const std::size_t column : outcome_columns) {
      const double outcome = columns.hits.empty() ? table.number_or_missing(column) : hit_at(table, column);
      if (std::isnan(outcome)) {
        ++empty;
      } else if (size == 0) {
        trials.unflawed.push_back(outcome);
      } else {
        trials.flawed.push_back({size, outcome});
        flaw_of_trial.push_back(flaw);
        ++repeats[flaw];
      }
    }
    // It may be a flaw that gave no signal, and to drop those would flatter the inspection.
    if (empty == outcome_columns.size())
      table.lines().fail(
          "this flaw has no result; for a miss write 0, or the --floor, and else delete the row");
    empty_cells += empty;
    if (trials.flawed.size() > most_trials)
      table.lines().fail(fmt::format("the limit is {} trials", most_trials));
  }
  if (empty_cells > 0)
    progress.warn(fmt::format("{}: {} empty cells were taken for repeats that were not made, not for misses",
                              trials.source, empty_cells));
  for (std::size_t i = 0; i < trials.flawed.size(); ++i)
    trials.flawed[i].weight = 1.0 / repeats[flaw_of_trial[i]];
  return trials;
}

}  // namespace foucault::detection
