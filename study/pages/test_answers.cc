#include "foucault/study/pages/test_answers.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "foucault/report/setup_drawing.h"
#include "foucault/study/inversion/outline_drawing.h"
#include "foucault/study/pages/published.h"

namespace foucault::study {
namespace {

using inverse::Estimate;

/// What the learner or the fit says of one case.
struct Reply {
  std::string label;
  std::vector<Estimate> numbers;
  std::vector<std::string> remarks;

  [[nodiscard]] const Estimate* find(const std::string& name) const {
    const auto found = std::ranges::find(numbers, name, &Estimate::name);
    return found == numbers.end() ? nullptr : &*found;
  }
};

/// The learner or the fit, with a reply for each single test case.
struct Respondent {
  std::string name;
  std::vector<std::string> classes;
  std::vector<Reply> replies;

  [[nodiscard]] bool lacks_class(const std::string& label) const {
    return !classes.empty() && label != inverse::sound_label && std::ranges::count(classes, label) == 0;
  }
};

const CaseInfo& single_test(const Study& study, std::size_t place) {
  return study.tests.cases[study.single_tests()->cases[place]];
}

Respondent learner_of(const Study& study) {
  Respondent learner{study.training.method(), inverse::classes_of(study.training.model)};
  for (const std::size_t i : study.single_tests()->cases) {
    const inverse::Answer& answer = study.test_answers[i];
    Reply& reply = learner.replies.emplace_back(Reply{answer.is_sound ? inverse::sound_label : answer.label});
    if (answer.is_unfamiliar()) reply.remarks.emplace_back("the scan is unlike the training set");
    if (answer.is_sound) continue;
    reply.numbers = answer.numbers;
    for (const Estimate& size : answer.sizes_from_peaks)
      if (reply.find(size.name) == nullptr) reply.numbers.push_back(size);
  }
  return learner;
}

Respondent fit_of(const Study& study) {
  const FittedTests& fitted = study.fitted.value();
  Respondent fit{"model fit", fitted.classes};
  for (const FittedTest& test : fitted.cases) {
    const std::string& true_label = single_test(study, fit.replies.size()).label;
    Reply& reply = fit.replies.emplace_back(Reply{test.label, test.numbers, test.doubts});
    if (fit.lacks_class(true_label))
      reply.remarks.emplace_back(
          "its shape is no candidate, so the sizes are those of the nearest one, not its own");
  }
  return fit;
}

std::vector<Respondent> respondents_of(const Study& study) {
  std::vector<Respondent> all{learner_of(study)};
  if (study.fitted) all.push_back(fit_of(study));
  return all;
}

Tally tally_of(const Study& study, const Respondent& respondent) {
  Tally tally{respondent.replies.size()};
  double error = 0;
  double located = 0;
  for (std::size_t i = 0; i < tally.cases; ++i) {
    const CaseInfo& truth = single_test(study, i);
    tally.named_right += respondent.replies[i].label == truth.label ? 1 : 0;
    tally.of_unknown_class += respondent.lacks_class(truth.label) ? 1 : 0;
    const Estimate* position = respondent.replies[i].find(inverse::position_target);
    if (position == nullptr || !truth.numbers.contains(position->name)) continue;
    error += std::abs(position->value - truth.numbers.at(position->name));
    ++located;
  }
  if (located > 0) tally.mean_position_error_mm = error / located;
  return tally;
}

/// To two digits of the interval's wider side.
std::string with_interval(const Estimate& estimate) {
  const double half_width = std::max(estimate.high - estimate.value, estimate.value - estimate.low);
  if (!std::isnormal(half_width)) return report::rounded(estimate.value, 4);
  const int decimals = std::clamp(1 - static_cast<int>(std::floor(std::log10(half_width))), 0, 9);
  return fmt::format("{0:.{2}f} ± {1:.{2}f}", estimate.value, half_width, decimals);
}

std::vector<std::string> estimated_names(const std::vector<Respondent>& respondents) {
  std::vector<std::string> names;
  for (const Respondent& respondent : respondents)
    for (const Reply& reply : respondent.replies)
      for (const Estimate& estimate : reply.numbers)
        if (std::ranges::count(names, estimate.name) == 0) names.push_back(estimate.name);
  return names;
}

bool is_defect(const report::Region& region) {
  return region.fill == report::Region::Fill::cavity || region.fill == report::Region::Fill::inclusion;
}

}  // namespace

Tally learner_tally(const Study& study) { return tally_of(study, learner_of(study)); }
Tally fit_tally(const Study& study) { return tally_of(study, fit_of(study)); }

std::string fit_description(const Study& study) {
  const FittedTests& fitted = study.fitted.value();
  return fmt::format(
      "The model fit, as in 'foucault invert', uses no training set. It has both parts of the learner's "
      "channels, "
      "with {}, and chooses among these shapes: {}. It fits with the solver that simulated the scans, which "
      "no "
      "real probe follows so closely.",
      fitted.noise_of_peak > 0 ? fmt::format("noise of {:g} % of the peak", 100 * fitted.noise_of_peak)
                               : "no added noise",
      fmt::join(fitted.classes, ", "));
}

report::Table answer_table(const Study& study) {
  const std::vector<Respondent> respondents = respondents_of(study);
  const std::vector<std::string> names = estimated_names(respondents);
  report::Table table{.title = "Each test case, with 90 % intervals",
                      .header = {"Case", "Answer by", "Class"}};
  table.header.insert(table.header.end(), names.begin(), names.end());
  const auto add_row = [&](std::vector<std::string> row, const auto& cell_for) {
    for (const std::string& name : names) row.push_back(cell_for(name));
    table.rows.push_back(std::move(row));
  };
  for (std::size_t i = 0; i < study.single_tests()->cases.size(); ++i) {
    const CaseInfo& truth = single_test(study, i);
    add_row({truth.name, "truth", truth.label}, [&](const std::string& name) {
      return truth.numbers.contains(name) ? fmt::format("{:.4g}", truth.numbers.at(name)) : "";
    });
    if (const PublishedResult published = published_for_case(study, truth.name); !published.case_name.empty())
      add_row({"", "published", published.label}, [&](const std::string& name) {
        return name == inverse::position_target && published.x_mm ? fmt::format("{:g}", *published.x_mm) : "";
      });
    for (const Respondent& respondent : respondents)
      add_row({"", respondent.name, respondent.replies[i].label}, [&](const std::string& name) {
        const Estimate* estimate = respondent.replies[i].find(name);
        return estimate != nullptr ? with_interval(*estimate) : "";
      });
  }
  return table;
}

std::vector<std::string> answer_remarks(const Study& study) {
  std::vector<std::string> remarks;
  for (const Respondent& respondent : respondents_of(study))
    for (std::size_t i = 0; i < respondent.replies.size(); ++i)
      for (const std::string& remark : respondent.replies[i].remarks)
        remarks.push_back(fmt::format("{}, by {}: {}", single_test(study, i).name, respondent.name, remark));
  return remarks;
}

std::optional<report::Plot> fitted_outlines(const Study& study) {
  if (!study.fitted || study.scenario.is_3d()) return std::nullopt;
  report::Plot plot{.title = "Fitted outlines",
                    .caption = "Each test case is a specimen of its own; they are drawn together here.",
                    .x = {.title = "x (mm)"},
                    .y = {.title = "depth (mm)", .from_zero = true, .reversed = true},
                    .equal_scales = true};
  const auto add_outlines = [&](const Inspection& inspection, const std::string& name,
                                report::Series::Style style) {
    if (inspection.defects.empty()) return;
    for (report::Region& region : report::defect_drawing(inspection).regions) {
      if (!is_defect(region)) continue;
      region.x.push_back(region.x.front());
      region.y.push_back(region.y.front());
      plot.series.push_back({name, region.x, region.y, style});
    }
  };
  for (std::size_t i = 0; i < study.fitted->cases.size(); ++i) {
    const Case truth = study.scenario.draw(study.scenario.find_case(single_test(study, i).name));
    if (const FittedTest& test = study.fitted->cases[i]; test.outline)
      add_outline(plot, *test.outline);
    else
      add_outlines(test.inspection, "found", report::Series::Style::line);
    add_outlines(truth.inspection, "true", report::Series::Style::dashed);
  }
  // The sure parts lie over all the bands, as those of neighbours may overlap.
  std::ranges::stable_sort(plot.regions, std::greater(), &report::Region::fill);
  if (!plot.regions.empty())
    plot.caption += " These outlines are free: the fit knows nothing of their shapes.";
  return plot;
}

}  // namespace foucault::study
