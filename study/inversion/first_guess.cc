#include "foucault/study/inversion/first_guess.h"

#include "foucault/inspection/cases/sampling.h"

namespace foucault {

std::map<std::string, double> first_guess(const inverse::Answer& answer,
                                          std::span<const SolverModel* const> candidates) {
  std::map<std::string, double> guess;
  for (const SolverModel* model : candidates) {
    // Models answer with a case's `numbers`. At a point where no two are equal by chance, one that equals an
    // unknown is that unknown: a groove's depth is its height, and a buried void has a top but no depth.
    const std::vector<Range>& unknowns = model->unknowns();
    if (unknowns.empty()) continue;
    const std::vector<double> values = fit::values_at(unknowns, space_filling_point(unknowns.size(), 0, 0));
    std::map<std::string, double> numbers = model->case_at(values).numbers;
    // Models of format version 1 call a buried defect's top its depth.
    if (numbers.contains("top_mm") && answer.find("top_mm") == nullptr)
      numbers.emplace("depth_mm", numbers.at("top_mm"));
    for (std::size_t i = 0; i < unknowns.size(); ++i)
      for (const auto& [name, value] : numbers)
        if (const inverse::Estimate* estimate = answer.find(name); estimate != nullptr && value == values[i])
          guess.emplace(unknowns[i].key, estimate->value);
  }
  return guess;
}

}  // namespace foucault
