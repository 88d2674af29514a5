#include "foucault/inverse/model.h"

#include "foucault/inverse/conform.h"
#include "foucault/learning/kernel_pca.h"
#include "foucault/support/error.h"

namespace foucault::inverse {
namespace {

void add_sizes_from_peaks(const std::vector<SizingLine>& lines, const Matrix& peaks,
                          std::vector<Answer>& answers) {
  for (Index i = 0; i < peaks.rows(); ++i)
    for (const SizingLine& sizing : lines) {
      if (!sizing.covers(answers[i].label)) continue;
      const double size = sizing.line.at(peaks(i, sizing.peak));
      const double half_width = sizing.line.half_width(peaks(i, sizing.peak));
      answers[i].sizes_from_peaks.push_back({sizing.target, size, size - half_width, size + half_width});
    }
}

void add_components(const learning::Chain& learner, const Matrix& rows, std::vector<Answer>& answers) {
  const auto* kernel_pca = learner.find<learning::KernelPca>();
  if (kernel_pca == nullptr) return;
  const Matrix scores = learner.output_of(*kernel_pca, rows);
  for (Index i = 0; i < rows.rows(); ++i)
    answers[i].components.assign(scores.row(i).begin(), scores.row(i).end());
}

}  // namespace

void PredictedNumber::exchange(const learning::Archive& archive) {
  archive("name", name);
  archive("lowest", lowest);
  archive("highest", highest);
  band.exchange(archive);
}

void Estimator::explain(const learning::Row& outputs, double strength, Answer& answer) const {
  if (outputs.size() != std::ssize(classes) + std::ssize(numbers))
    throw InputError("the model is damaged: its learner's outputs do not match its targets");
  if (!classes.empty()) {
    const Matrix probabilities = learning::softmax(sharpness * outputs);
    const Index best = learning::largest_in_row(outputs, 0);
    answer.label = classes[best];
    answer.confidence = probabilities(0, best);
  }
  for (Index i = 0; i < std::ssize(numbers); ++i) {
    const PredictedNumber& number = numbers[i];
    const double half_width = number.band.half_width(strength);
    answer.numbers.push_back({number.name, outputs[i], outputs[i] - half_width, outputs[i] + half_width});
    const double margin = half_width + 0.1 * (number.highest - number.lowest);
    if (!answer.is_sound && (outputs[i] < number.lowest - margin || outputs[i] > number.highest + margin))
      answer.is_unfamiliar = true;
  }
}

void Estimator::exchange(const learning::Archive& archive) {
  archive("method", method);
  archive("settings", settings);
  learner.exchange(archive / "learner");
  archive("classes", classes);
  archive("sharpness", sharpness);
  archive.list("numbers", numbers);
  archive.require(learner.find<learning::ScanView>() != nullptr && classes.empty() != numbers.empty());
}

std::vector<Answer> Model::infer(Signals signals) const {
  signals = conform(inputs, std::move(signals), ignores_offsets());
  Matrix rows = inputs.rows_of(signals);
  const std::vector<Familiarity::Verdict> verdicts = familiarity.judge(rows);
  std::vector<Answer> answers;
  answers.reserve(verdicts.size());
  for (const Familiarity::Verdict& verdict : verdicts)
    answers.push_back({.case_name = signals.cases[answers.size()].name,
                       .is_sound = verdict.is_sound,
                       .is_unfamiliar = verdict.novelty > 1,
                       .novelty = verdict.novelty});
  for (const Estimator& estimator : estimators) {
    const Matrix outputs = estimator.learner.predict(rows);
    for (Index i = 0; i < rows.rows(); ++i)
      estimator.explain(outputs.row(i), verdicts[i].strength, answers[i]);
    if (estimator.is_locator()) rows.rightCols(1) = outputs;
  }
  add_components(estimators.back().learner, rows, answers);
  for (Answer& answer : answers) answer.is_sound = answer.is_sound || answer.label == sound_label;
  if (!sizing.empty())
    add_sizes_from_peaks(sizing, scan_peaks(inputs, std::move(signals), ignores_offsets()), answers);
  return answers;
}

learning::ScanView::Baseline Model::baseline() const {
  auto least = learning::ScanView::Baseline::drift;
  for (const Estimator& estimator : estimators)
    least = std::min(least, estimator.learner.find<learning::ScanView>()->options().baseline);
  return least;
}

void Model::exchange(const learning::Archive& archive) {
  inputs.exchange(archive / "inputs");
  archive.list("estimators", estimators);
  archive.list("sizing", sizing);
  familiarity.exchange(archive / "familiarity");
  archive("trained_on", trained_on);
  archive("seed", seed);
  archive.require(!estimators.empty() && familiarity.scales().size() == inputs.series_count() &&
                  familiarity.mean_power().size() == inputs.x_mm.size());
  for (const SizingLine& line : sizing)
    archive.require(line.peak >= 0 && line.peak < 3 * inputs.series_count() / inputs.parts());
}

}  // namespace foucault::inverse
