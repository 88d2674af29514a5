#include "foucault/inverse/model.h"

#include <algorithm>

#include "foucault/inverse/conform.h"
#include "foucault/learning/transforms/kernel_pca.h"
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

/// A classifier that knows sound scans tells a weak defect from noise better than the strength can. But it
/// may also call a strong, strange scan sound, and that must never pass as an all-clear.
void settle_soundness(const Familiarity::Verdict& verdict, bool is_of_whole_readings, Index sound_class,
                      Index row, Matrix& scores, Answer& answer) {
  const bool is_called_sound = learning::largest_in_row(scores, row) == sound_class;
  answer.is_sound = verdict.is_faint || (is_called_sound && (verdict.may_be_sound || is_of_whole_readings));
  if (is_called_sound && !answer.is_sound) {
    scores(row, sound_class) = learning::unseen_class_score;
    answer.is_unfamiliar = true;
  }
}

void add_intervals(const Model& model, Answer& answer) {
  const learning::Row clues = model.error_clues(answer);
  auto estimate = answer.numbers.begin();
  for (const Estimator& estimator : model.estimators)
    for (const PredictedNumber& number : estimator.numbers) {
      number.add_interval(clues, *estimate);
      const bool is_out_of_range =
          number.place_in_range(estimate->high) < -0.1 || number.place_in_range(estimate->low) > 1.1;
      if (is_out_of_range && !answer.is_sound) answer.is_unfamiliar = true;
      ++estimate;
    }
}

}  // namespace

void PredictedNumber::add_interval(const learning::Row& clues, Estimate& estimate) const {
  const double half_width = band.half_width(clues);
  estimate.low = estimate.value - half_width;
  estimate.high = estimate.value + half_width;
}

void PredictedNumber::exchange(const learning::Archive& archive) {
  archive("name", name);
  archive("lowest", lowest);
  archive("highest", highest);
  band.exchange(archive / "band");
}

void Estimator::widen_ranges(const Matrix& values) {
  for (Index i = 0; i < values.cols(); ++i) {
    numbers[i].lowest = std::min(numbers[i].lowest, values.col(i).minCoeff());
    numbers[i].highest = std::max(numbers[i].highest, values.col(i).maxCoeff());
  }
}

Matrix Estimator::outputs_of(const Matrix& rows) const {
  Matrix outputs = learner.predict(rows);
  if (outputs.cols() != std::ssize(classes) + std::ssize(numbers))
    throw InputError("the model is damaged: its learner's outputs do not match its targets");
  return outputs;
}

void Estimator::explain(const learning::Row& outputs, Answer& answer) const {
  if (!classes.empty()) {
    const Matrix probabilities = learning::softmax(sharpness * outputs);
    const Index best = learning::largest_in_row(outputs, 0);
    answer.label = classes[best];
    answer.confidence = probabilities(0, best);
  }
  for (Index i = 0; i < std::ssize(numbers); ++i) answer.numbers.push_back({numbers[i].name, outputs[i]});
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

std::vector<Answer> Model::estimate(Matrix rows) const {
  const std::vector<Familiarity::Verdict> verdicts = familiarity.judge(rows);
  std::vector<Answer> answers;
  answers.reserve(verdicts.size());
  for (const Familiarity::Verdict& verdict : verdicts)
    answers.push_back({.is_sound = verdict.may_be_sound,
                       .is_unfamiliar = verdict.novelty > 1,
                       .strength = verdict.strength,
                       .novelty = verdict.novelty});
  for (const Estimator& estimator : estimators) {
    Matrix outputs = estimator.outputs_of(rows);
    const Index sound_class = std::ranges::find(estimator.classes, sound_label) - estimator.classes.begin();
    for (Index i = 0; i < rows.rows(); ++i) {
      if (sound_class < std::ssize(estimator.classes))
        settle_soundness(verdicts[i], inputs.uses_whole_readings, sound_class, i, outputs, answers[i]);
      estimator.explain(outputs.row(i), answers[i]);
    }
    if (estimator.is_locator()) rows.rightCols(1) = outputs;
  }
  add_components(estimators.back().learner, rows, answers);
  return answers;
}

learning::Row Model::error_clues(const Answer& answer) const {
  std::vector<double> clues{std::log(answer.strength + 1e-3), std::log(answer.novelty + 0.05)};
  auto estimate = answer.numbers.begin();
  for (const Estimator& estimator : estimators) {
    for (const PredictedNumber& number : estimator.numbers) {
      const double place = std::clamp(2 * number.place_in_range((estimate++)->value) - 1, -1.0, 1.0);
      clues.insert(clues.end(), {place, place * place});
    }
    for (const std::string& label : estimator.classes)
      clues.push_back(label == answer.label ? answer.confidence : 0);
  }
  return Eigen::Map<const learning::Row>(clues.data(), std::ssize(clues));
}

std::vector<Answer> Model::infer(Signals signals) const {
  signals = conform(inputs, std::move(signals), ignores_offsets());
  std::vector<Answer> answers = estimate(inputs.rows_of(signals));
  for (std::size_t i = 0; i < answers.size(); ++i) {
    answers[i].case_name = signals.cases[i].name;
    add_intervals(*this, answers[i]);
  }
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
    archive.require(line.peak >= 0 && line.peak < peaks_per_channel * inputs.series_count() / inputs.parts());
}

}  // namespace foucault::inverse
