#include "foucault/inverse/scores.h"

#include <algorithm>
#include <cmath>

namespace foucault::inverse {
namespace {

std::optional<ClassScore> score_classes(const std::vector<Answer>& answers,
                                        const std::vector<CaseInfo>& cases,
                                        const std::vector<std::string>& classes) {
  ClassScore result{classes, std::vector<double>(classes.size() * classes.size())};
  for (std::size_t i = 0; i < answers.size(); ++i) {
    const std::size_t truth = std::ranges::find(classes, cases[i].label) - classes.begin();
    const std::size_t given = std::ranges::find(classes, answers[i].label) - classes.begin();
    if (std::max(truth, given) == classes.size()) continue;
    ++result.confusion[truth * classes.size() + given];
    ++result.count;
    result.accuracy += truth == given ? 1 : 0;
    result.mean_confidence += answers[i].confidence;
  }
  if (result.count == 0) return std::nullopt;
  result.accuracy /= static_cast<double>(result.count);
  result.mean_confidence /= static_cast<double>(result.count);
  return result;
}

void add_estimate(NumberScore& sums, const Estimate& estimate, double truth) {
  sums.truths.push_back(truth);
  sums.estimates.push_back(estimate.value);
  sums.mean_error += std::abs(estimate.value - truth);
  sums.rms_error += (estimate.value - truth) * (estimate.value - truth);
  sums.coverage += estimate.low <= truth && truth <= estimate.high ? 1 : 0;
  sums.mean_interval_width += estimate.high - estimate.low;
}

}  // namespace

const NumberScore* Scores::find(const std::string& name) const {
  const auto found = std::ranges::find(numbers, name, &NumberScore::name);
  return found == numbers.end() ? nullptr : &*found;
}

Scores score(const std::vector<Answer>& answers, const std::vector<CaseInfo>& cases,
             const std::vector<std::string>& known_classes) {
  Scores scores{score_classes(answers, cases, known_classes)};
  for (std::size_t i = 0; i < answers.size(); ++i)
    for (const Estimate& estimate : answers[i].numbers) {
      const auto truth = cases[i].numbers.find(estimate.name);
      if (truth == cases[i].numbers.end()) continue;
      if (scores.find(estimate.name) == nullptr) scores.numbers.push_back({estimate.name});
      add_estimate(*std::ranges::find(scores.numbers, estimate.name, &NumberScore::name), estimate,
                   truth->second);
    }
  for (NumberScore& sums : scores.numbers) {
    const auto count = static_cast<double>(sums.truths.size());
    sums.mean_error /= count;
    sums.rms_error = std::sqrt(sums.rms_error / count);
    sums.coverage /= count;
    sums.mean_interval_width /= count;
  }
  return scores;
}

}  // namespace foucault::inverse
