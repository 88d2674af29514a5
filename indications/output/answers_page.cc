#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "foucault/indications/survey_output.h"
#include "foucault/inverse/output/text.h"
#include "foucault/report/signals_report.h"

namespace foucault::indications {
namespace {

using inverse::Answer;

/// The names of all numbers that the answers give, in their order.
std::vector<std::string> number_names(const std::vector<Answer>& answers) {
  std::vector<std::string> names;
  for (const Answer& answer : answers)
    for (const auto* list : {&answer.numbers, &answer.sizes_from_peaks})
      for (const inverse::Estimate& estimate : *list)
        if (std::ranges::count(names, estimate.name) == 0) names.push_back(estimate.name);
  return names;
}

bool has_classes(const std::vector<Answer>& answers) {
  return std::ranges::any_of(answers,
                             [](const Answer& answer) { return answer.is_sound || !answer.label.empty(); });
}

report::Table answers_table(const std::vector<Answer>& answers, const std::vector<std::string>& names) {
  report::Table table{.header = {"No.", "Case", "Class", "Confidence"},
                      .caption = "Intervals hold the truth nine times in ten, unless the answer is flagged."};
  table.header.insert(table.header.end(), names.begin(), names.end());
  table.header.emplace_back("Flags");
  for (const Answer& answer : answers) {
    std::vector<std::string>& row = table.rows.emplace_back(
        std::vector<std::string>{std::to_string(table.rows.size() + 1), answer.case_name,
                                 answer.is_sound ? inverse::sound_label : answer.label,
                                 answer.label.empty() ? "" : fmt::format("{:.2f}", answer.confidence)});
    for (const std::string& name : names) {
      const inverse::Estimate* estimate = answer.is_sound ? nullptr : answer.find(name);
      row.push_back(estimate == nullptr ? "" : inverse::interval_text(*estimate));
    }
    std::vector<std::string_view> flags;
    for (const inverse::Flag flag : answer.flags)
      flags.emplace_back(std::array{"unlike the training set", "beyond the training range",
                                    "a neighbour overlaps", "the model is for an ideal bench"}
                             .at(static_cast<std::size_t>(flag)));
    row.push_back(fmt::to_string(fmt::join(flags, "; ")));
  }
  if (has_classes(answers)) return table;
  const auto drop_class = [](std::vector<std::string>& row) { row.erase(row.begin() + 2, row.begin() + 4); };
  drop_class(table.header);
  std::ranges::for_each(table.rows, drop_class);
  return table;
}

report::Plot number_plot(const std::vector<Answer>& answers, const std::string& name) {
  using Style = report::Series::Style;
  report::Plot plot{
      name,
      "With 90 % intervals.",
      {"number in the list"},
      {name},
      {{.name = "answers", .style = Style::points}, {.name = "flagged", .style = Style::points}}};
  for (std::size_t i = 0; i < answers.size(); ++i) {
    const inverse::Estimate* estimate = answers[i].find(name);
    if (estimate == nullptr || answers[i].is_sound) continue;
    report::Series& series = plot.series[answers[i].is_unfamiliar() ? 1 : 0];
    series.x.push_back(static_cast<double>(i + 1));
    series.y.push_back(estimate->value);
    series.low.push_back(estimate->low);
    series.high.push_back(estimate->high);
  }
  std::erase_if(plot.series, [](const report::Series& series) { return series.x.empty(); });
  return plot;
}

}  // namespace

report::Page answers_page(const std::vector<Answer>& answers, const Signals& scans, const Survey* survey,
                          const std::string& caveat) {
  report::Page page(
      std::filesystem::path(scans.source).filename().string(),
      is_simulated(scans) ? "A trained model's answers for simulated signals" : "A trained model's answers");
  std::vector<report::KeyFigure> counts{
      {"Answers", std::to_string(answers.size())},
      {"Flagged", std::to_string(std::ranges::count_if(answers, &Answer::is_unfamiliar)),
       "not to be relied on"}};
  if (has_classes(answers))
    counts.insert(
        counts.begin() + 1,
        {"Sound", std::to_string(std::ranges::count(answers, true, &Answer::is_sound)), "no defect shows"});
  page.key_figures(counts);
  page.warning(caveat);
  const std::vector<std::string> names = number_names(answers);
  page.section("Answers");
  page.table(answers_table(answers, names));
  for (const std::string& name : names)
    if (answers.size() > 1) page.figure(number_plot(answers, name));
  page.section("Signals");
  if (survey != nullptr) add_strip_charts(page, *survey);
  report::add_signal_figures(page, scans);
  return page;
}

}  // namespace foucault::indications
