#include "foucault/inverse/model.h"

#include <algorithm>
#include "foucault/inverse/model_migration.h"

#include "foucault/inverse/bench/careful_bench.h"
#include "foucault/inverse/conform.h"
#include "foucault/inverse/effects.h"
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
      const Estimate estimate{sizing.target, size, size - half_width, size + half_width};
      answers[i].sizes_from_peaks.push_back(sizing.possible.held(estimate));
      if (!answers[i].is_sound && sizing.possible.excludes(estimate))
        answers[i].flags.insert(Flag::out_of_range);
    }
}

void add_components(const learning::Chain& learner, const Matrix& rows, std::vector<Answer>& answers) {
  const auto* kernel_pca = learner.find<learning::KernelPca>();
  if (kernel_pca == nullptr) return;
  const Matrix scores = learner.output_of(*kernel_pca, rows);
  for (Index i = 0; i < rows.rows(); ++i)
    answers[i].components.assign(scores.row(i).begin(), scores.row(i).end());
}

/// What the checks say of a scan, before any learner is heard.
Answer checked(const Model& model, const learning::Row& row, const Familiarity::Verdict& verdict,
               const Exemplars::Match& match) {
  Answer answer{.is_clear = !verdict.may_be_sound || model.clarity.is_clear(model.inputs, row, match),
                .strength = verdict.strength};
  answer.is_sound = !answer.is_clear;
  if (answer.is_clear) answer.novelty = std::max(verdict.novelty, match.misfit);
  if (answer.novelty > 1 || (answer.is_clear && verdict.is_faint)) answer.flags.insert(Flag::unlike_training);
  if (!model.exemplars.empty()) answer.roughness = {match.left, match.left_with_wobble};
  return answer;
}

/// A classifier that knows sound scans tells a weak defect from noise better than the strength can. But it
/// may also call a clear, strange scan sound, and that must never pass as an all-clear.
void classify_among_sound(const Model& model, const Estimator& classifier, Index sound_class,
                          learning::Row scores, bool is_faint, Answer& answer) {
  const bool is_called_sound = learning::largest_in_row(scores, 0) == sound_class;
  if (is_called_sound && answer.is_clear && !model.inputs.uses_whole_readings) {
    scores[sound_class] = learning::unseen_class_score;
    answer.flags.insert(Flag::unlike_training);
  }
  classifier.explain(scores, answer);
  answer.is_sound = answer.label == sound_label || (is_faint && !answer.is_clear);
}

/// `spreads` has for each number how far it may be off beyond what training saw.
void add_intervals(const Model& model, const learning::Row& spreads, Answer& answer) {
  const learning::Row clues = model.error_clues(answer);
  // As in a fit, the errors are taken to grow with a misfit that the allowances do not explain.
  const double excess = model.allowance == Allowance::careful_bench ? std::max(answer.novelty, 1.0) : 1;
  Index place = 0;
  for (const Estimator& estimator : model.estimators)
    for (const PredictedNumber& number : estimator.numbers) {
      const double value = answer.numbers[place].value;
      const double half_width = std::hypot(number.band.half_width(clues), spreads[place]);
      const Estimate estimate = number.with_interval(value, half_width);
      const bool is_out_of_range = number.place_in_range(estimate.high) < -0.1 ||
                                   number.place_in_range(estimate.low) > 1.1 ||
                                   number.possible.excludes(estimate);
      if (is_out_of_range && !answer.is_sound) answer.flags.insert(Flag::out_of_range);
      answer.numbers[place++] = number.possible.held(number.with_interval(value, excess * half_width));
    }
}

/// The signals in the model's form, and the cases with gaps once more, bridged by straight lines.
struct ConformedScans {
  std::vector<std::size_t> with_gaps;
  Signals by_chords;
  Signals all;

  ConformedScans(const Model& model, Signals signals) {
    signals = select_model_readings(model.inputs, std::move(signals));
    if (model.minds_gaps) with_gaps = cases_with_gaps(model.inputs, signals);
    Signals gappy = select_cases(signals, with_gaps);
    all = conform(model.inputs, std::move(signals), model.ignores_offsets());
    if (!with_gaps.empty())
      by_chords = conform(model.inputs, std::move(gappy), model.ignores_offsets(), Bridge::chord);
  }
};

/// A gap may hide the very place that tells a size. How far another way of bridging it moves each number
/// shows how much it matters.
Matrix spreads_from_gaps(const Model& model, const ConformedScans& scans,
                         const std::vector<Answer>& answers) {
  Matrix spreads = Matrix::Zero(std::ssize(answers), answers.empty() ? 0 : std::ssize(answers[0].numbers));
  if (scans.with_gaps.empty()) return spreads;
  const std::vector<Answer> others = model.estimate(model.inputs.rows_of(scans.by_chords));
  for (std::size_t i = 0; i < others.size(); ++i)
    for (Index j = 0; j < spreads.cols(); ++j) {
      const auto row = static_cast<Index>(scans.with_gaps[i]);
      spreads(row, j) = others[i].numbers[j].value - answers[row].numbers[j].value;
    }
  return spreads;
}

}  // namespace

Estimate PredictedNumber::with_interval(double value, double half_width) const {
  constexpr double normal_90_per_cent = 1.645;
  const double unseen = normal_90_per_cent * relative_error * value;
  // The shrinkage is that of a usual scan, and a clean one has less.
  const double below = std::max(value - shrinkage.truth_for(value - half_width), half_width);
  const double above = std::max(shrinkage.truth_for(value + half_width) - value, half_width);
  return {name, value, value - std::hypot(below, unseen), value + std::hypot(above, unseen)};
}

void PredictedNumber::exchange(const learning::Archive& archive) {
  archive("name", name);
  archive("lowest", lowest);
  archive("highest", highest);
  band.exchange(archive / "band");
  possible.exchange(archive);
  archive("relative_error", relative_error);
  shrinkage.exchange(archive / "shrinkage");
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

std::optional<Index> Estimator::sound_class() const {
  const auto found = std::ranges::find(classes, sound_label);
  return found == classes.end() ? std::nullopt : std::optional<Index>(found - classes.begin());
}

void Estimator::explain(const learning::Row& outputs, Answer& answer) const {
  if (!classes.empty()) {
    const Matrix probabilities = learning::softmax(sharpness * outputs);
    Index best = learning::largest_in_row(outputs, 0);
    if (const auto sound = sound_class();
        sound && !answer.is_clear && outputs[*sound] + sound_margin > outputs[best])
      best = *sound;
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
  archive("sound_margin", sound_margin);
  archive.list("numbers", numbers);
  archive.require(learner.find<learning::ScanView>() != nullptr && classes.empty() != numbers.empty());
}

std::vector<Answer> Model::estimate(Matrix rows) const {
  std::vector<Matrix> outputs;
  for (const Estimator& estimator : estimators) {
    outputs.push_back(estimator.outputs_of(rows));
    if (estimator.is_locator()) rows.rightCols(1) = outputs.back();
  }
  const std::vector<Familiarity::Verdict> verdicts = familiarity.judge(rows);
  const std::vector<Exemplars::Match> matches = exemplars.match(inputs, rows);
  std::vector<Answer> answers;
  answers.reserve(verdicts.size());
  for (Index i = 0; i < rows.rows(); ++i) {
    Answer& answer = answers.emplace_back(checked(*this, rows.row(i), verdicts[i], matches[i]));
    for (std::size_t e = 0; e < estimators.size(); ++e)
      if (const std::optional<Index> sound_class = estimators[e].sound_class())
        classify_among_sound(*this, estimators[e], *sound_class, outputs[e].row(i), verdicts[i].is_faint,
                             answer);
      else
        estimators[e].explain(outputs[e].row(i), answer);
  }
  add_components(estimators.back().learner, rows, answers);
  return answers;
}

learning::Row Model::error_clues(const Answer& answer) const {
  std::vector<double> clues{std::log(answer.strength + 1e-3)};
  // Errors of gain, phase and size leave nothing behind, so a clean scan must not count as much easier.
  constexpr double unseen_share = 0.1;
  for (const double share : answer.roughness) clues.push_back(std::log(share + unseen_share));
  if (answer.roughness.empty()) clues.push_back(std::log(answer.novelty + 0.05));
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
  std::vector<bool> is_beyond_bench(signals.cases.size());
  for (std::size_t i = 0; allowance == Allowance::ideal_bench && i < signals.cases.size(); ++i)
    is_beyond_bench[i] = !is_computed(signals, i);
  ConformedScans scans(*this, std::move(signals));
  std::vector<Answer> answers = estimate(inputs.rows_of(scans.all));
  const Matrix spreads = spreads_from_gaps(*this, scans, answers);
  for (Index i = 0; i < std::ssize(answers); ++i) {
    answers[i].case_name = scans.all.cases[i].name;
    add_intervals(*this, spreads.row(i), answers[i]);
    if (is_beyond_bench[i]) answers[i].flags.insert(Flag::ideal_bench);
  }
  if (!sizing.empty())
    add_sizes_from_peaks(sizing, scan_peaks(inputs, std::move(scans.all), ignores_offsets()), answers);
  return answers;
}

std::string Model::caveat_for(const Signals& signals) const {
  if (!has_measurements(signals)) return "";
  if (allowance == Allowance::ideal_bench)
    return "the model was trained for an ideal bench, so no answer for a measured scan holds; train it with "
           "--bench careful";
  if (allowance == Allowance::unrecorded)
    return "the model is of format version 1 and allows for no real bench, so its intervals may be far too "
           "narrow "
           "for measured scans; simulate and train it again";
  return "";
}

learning::ScanView::Baseline Model::baseline() const {
  auto least = learning::ScanView::Baseline::drift;
  for (const Estimator& estimator : estimators)
    least = std::min(least, estimator.learner.find<learning::ScanView>()->options().baseline);
  return least;
}

void exchange_effects(const learning::Archive& archive, MeasurementEffects& effects) {
  archive("bench", effects.bench);
  archive("repeats", effects.repeats);
  for_each_size(effects, [&](const std::string& name, double& size) {
    if (archive.is_loading() || size > 0 || std::ranges::count(optional_effects, name) == 0)
      archive(name, size);
  });
}

void Model::exchange(const learning::Archive& archive) {
  inputs.exchange(archive / "inputs");
  archive.list("estimators", estimators);
  archive.list("sizing", sizing);
  familiarity.exchange(archive / "familiarity");
  exemplars.exchange(archive / "exemplars");
  clarity.exchange(archive / "clarity");
  archive("allowance", allowance);
  archive("minds_gaps", minds_gaps);
  exchange_effects(archive / "effects", effects);
  archive("trained_on", trained_on);
  archive("seed", seed);
  archive.require(!estimators.empty() && familiarity.scales().size() == inputs.series_count() &&
                  std::ssize(familiarity.mean_power()) == inputs.length() && exemplars.fits(inputs) &&
                  clarity.fits(inputs));
  for (const SizingLine& line : sizing)
    archive.require(line.peak >= 0 && line.peak < peaks_per_channel * inputs.series_count() / inputs.parts());
}

}  // namespace foucault::inverse
