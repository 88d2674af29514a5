#include "foucault/inverse/sweep.h"

#include <algorithm>

#include "foucault/inverse/conform.h"
#include "foucault/signals/corrections.h"
#include "foucault/signals/processing/resample.h"
#include "foucault/support/error.h"
#include "foucault/support/parallel.h"

// Defects are found as humps in the scan's smoothed power. The model's window is then laid over each hump,
// and moved until the defect sits where the training set had its own.
namespace foucault::inverse {
namespace {

double median_of(std::vector<double> values) { return learning::conformal_bound(std::move(values), 0.5); }

/// One case's readings of one frequency and channel.
struct LongSeries {
  std::vector<double> x;
  std::vector<Complex> values;

  /// Those from `low` to `high`, and a few more on each side for the spline.
  [[nodiscard]] LongSeries between(double low, double high) const {
    const Index first = std::max<Index>(std::ranges::lower_bound(x, low) - x.begin() - 4, 0);
    const Index last = std::min<Index>(std::ranges::upper_bound(x, high) - x.begin() + 4, std::ssize(x));
    return {{x.begin() + first, x.begin() + last}, {values.begin() + first, values.begin() + last}};
  }

  [[nodiscard]] Complex median() const {
    std::vector<double> real;
    std::vector<double> imaginary;
    for (const Complex value : values) {
      real.push_back(value.real());
      imaginary.push_back(value.imag());
    }
    return {median_of(real), median_of(imaginary)};
  }
};

/// The peaks that stand at least twice as high as the ground between them and any higher one.
std::vector<std::size_t> prominent_peaks(const std::vector<double>& heights) {
  const auto stands_clear = [&](Index peak, Index direction) {
    for (Index i = peak + direction; i >= 0 && i < std::ssize(heights); i += direction) {
      if (heights[i] < heights[peak] / 2) return true;
      if (heights[i] > heights[peak] || (heights[i] == heights[peak] && direction < 0)) return false;
    }
    return true;
  };
  std::vector<std::size_t> peaks;
  for (Index i = 0; i < std::ssize(heights); ++i) {
    const bool is_top = i + 1 == std::ssize(heights) || heights[i + 1] <= heights[i];
    if (heights[i] > 0 && is_top && stands_clear(i, -1) && stands_clear(i, 1)) peaks.push_back(i);
  }
  return peaks;
}

class ScanSweeper {
 public:
  ScanSweeper(const Model& model, const Signals& signals, std::size_t scan, bool holds_sound_signal,
              const std::vector<Complex>& readings)
      : model_(model), window_(select_cases(signals, {})), name_(signals.cases[scan].name) {
    std::vector<std::size_t> order(signals.x_mm.size());
    for (std::size_t p = 0; p < order.size(); ++p) order[p] = p;
    std::ranges::sort(order, {}, [&](std::size_t p) { return signals.x_mm[p]; });
    for (std::size_t f = 0; f < signals.frequencies_hz.size(); ++f)
      for (std::size_t c = 0; c < signals.channels.size(); ++c) {
        LongSeries& series = series_.emplace_back();
        for (const std::size_t p : order)
          if (const std::size_t i = signals.index(scan, f, p, c); !std::isnan(signals.delta[i].real())) {
            series.x.push_back(signals.x_mm[p]);
            series.values.push_back(readings[i]);
          }
        check_coverage(series, signals.source);
        if (holds_sound_signal || model.ignores_offsets()) level(series);
      }
    window_.x_mm = model.inputs.x_mm;
    measure_footprint();
  }

  [[nodiscard]] std::vector<Answer> find_defects() const {
    const double step = footprint_ / 4;
    std::vector<Answer> found;
    for (const std::size_t peak : prominent_peaks(smoothed_power(step))) {
      const double offset = start_ + step * static_cast<double>(peak) - centre_;
      Answer answer = model_.locates() ? follow_locator(offset) : most_familiar(offset);
      const bool is_new =
          found.empty() || std::abs(position(answer) - position(found.back())) > footprint_ / 2;
      if (!answer.is_sound && is_new) found.push_back(std::move(answer));
    }
    std::ranges::sort(found, {}, position);
    // A neighbour's tail is an offset, which in a magnetic plate still misleads at twice the window's length.
    for (std::size_t i = 1; i < found.size() && !model_.ignores_offsets(); ++i)
      if (position(found[i]) - position(found[i - 1]) < 2.5 * span_)
        found[i].is_unfamiliar = found[i - 1].is_unfamiliar = true;
    return found;
  }

 private:
  static double position(const Answer& answer) { return answer.find(position_target)->value; }

  void check_coverage(const LongSeries& series, const std::string& source) {
    const double length = series.x.empty() ? 0 : series.x.back() - series.x.front();
    if (length < 0.99 * span_)
      throw InputError("{}: case '{}' is {:g} mm long, and the model needs {:g} mm: the scan is too short",
                       source, name_, length, span_);
    const double widest = widest_step(model_.inputs.x_mm);
    for (std::size_t i = 1; i < series.x.size(); ++i)
      if (series.x[i] - series.x[i - 1] > widest)
        throw InputError(
            "{}: case '{}' has no reading between x = {:g} and {:g} mm, and the model needs one every {:g} "
            "mm",
            source, name_, series.x[i - 1], series.x[i], widest);
    start_ = std::max(start_, series.x.front());
    end_ = std::min(end_, series.x.back());
  }

  /// Takes out a running median over six windows, which follows drift and passes over defects.
  void level(LongSeries& series) const {
    const double length = series.x.back() - series.x.front();
    const auto count = static_cast<int>(std::max(1.0, std::round(length / (2 * span_))));
    LongSeries knots;
    for (int i = 0; i <= count; ++i) {
      knots.x.push_back(i == count ? series.x.back() : series.x.front() + length * i / count);
      knots.values.push_back(series.between(knots.x.back() - 3 * span_, knots.x.back() + 3 * span_).median());
    }
    const std::vector<Complex> ground = interpolate(knots.x, knots.values, series.x);
    for (std::size_t i = 0; i < ground.size(); ++i) series.values[i] -= ground[i];
  }

  /// Where in the window the training defects lay, and how wide a defect's signal is taken to be.
  void measure_footprint() {
    double total = 0;
    for (std::size_t p = 0; p < window_.x_mm.size(); ++p) {
      total += model_.familiarity.mean_power()[p];
      centre_ += model_.familiarity.mean_power()[p] * window_.x_mm[p];
    }
    centre_ /= total;
    footprint_ = span_ / 7;
    if (model_.locates()) {
      const PredictedNumber& x = model_.estimators.front().numbers.front();
      centre_ = (x.lowest + x.highest) / 2;
    }
  }

  /// At every `step` from the start, smoothed by a bell as wide as the footprint.
  [[nodiscard]] std::vector<double> smoothed_power(double step) const {
    std::vector<double> power(static_cast<std::size_t>((end_ - start_) / step) + 1);
    for (std::size_t pair = 0; pair < series_.size(); ++pair) {
      const LongSeries& series = series_[pair];
      const double scale = model_.familiarity.scales()[static_cast<Index>(pair) * model_.inputs.parts()];
      const Component component = model_.inputs.component;
      for (std::size_t i = 1; i < series.x.size(); ++i) {
        const Complex value = (series.values[i] + series.values[i - 1]) / 2.0;
        const double square = component == Component::both
                                  ? std::norm(value)
                                  : std::pow(model_.inputs.part_of(value, component, pair), 2);
        const double energy = square / (scale * scale) * (series.x[i] - series.x[i - 1]);
        const double place = ((series.x[i] + series.x[i - 1]) / 2 - start_) / step;
        const Index last = std::min<Index>(std::lround(place) + 16, std::ssize(power) - 1);
        for (Index k = std::max<Index>(std::lround(place) - 16, 0); k <= last; ++k)
          power[k] +=
              energy * std::exp(-std::pow((static_cast<double>(k) - place) * step / footprint_, 2) / 2);
      }
    }
    return power;
  }

  /// The model's answers with its window moved by each offset, but no further than the scan goes.
  [[nodiscard]] std::vector<Answer> answers_at(std::vector<double> offsets) const {
    Signals windows = window_;
    windows.cases.assign(offsets.size(), {.name = name_});
    windows.base.assign(offsets.size() * windows.values_per_case(), not_a_number);
    windows.delta.resize(windows.base.size());
    const std::size_t channels = windows.channels.size();
    for (std::size_t w = 0; w < offsets.size(); ++w) {
      offsets[w] = std::max(start_ - first_, std::min(offsets[w], end_ - first_ - span_));
      std::vector<double> wanted = windows.x_mm;
      for (double& x : wanted) x = std::clamp(x + offsets[w], start_, end_);
      for (std::size_t pair = 0; pair < series_.size(); ++pair) {
        const LongSeries part = series_[pair].between(first_ + offsets[w], first_ + span_ + offsets[w]);
        const std::vector<Complex> values = interpolate(part.x, part.values, wanted);
        for (std::size_t p = 0; p < values.size(); ++p)
          windows.delta[windows.index(w, pair / channels, p, pair % channels)] = values[p];
      }
    }
    std::vector<Answer> answers = model_.infer(std::move(windows));
    for (std::size_t w = 0; w < answers.size(); ++w) {
      std::vector<Estimate>& numbers = answers[w].numbers;
      if (!model_.locates())
        numbers.insert(numbers.begin(), {position_target, centre_, not_a_number, not_a_number});
      for (double* x : {&numbers[0].value, &numbers[0].low, &numbers[0].high}) *x += offsets[w];
    }
    return answers;
  }

  /// Puts the defect under the probe position nearest the window's centre. A scan with the model's own step
  /// is read at its own points instead, as it is too coarse to interpolate.
  [[nodiscard]] Answer follow_locator(double hump_offset) const {
    const std::vector<double>& x = series_[0].x;
    const double middle =
        *std::ranges::min_element(window_.x_mm, {}, [&](double p) { return std::abs(p - centre_); });
    const double hump = hump_offset + centre_;
    Answer answer;
    for (double place = hump, round = 0; round < 3; ++round) {
      const auto after = std::clamp(std::ranges::lower_bound(x, place), x.begin() + 1, x.end() - 1);
      const double nearest = *after - place < place - *(after - 1) ? *after : *(after - 1);
      answer = answers_at({nearest - middle})[0];
      place = std::clamp(position(answer), hump - footprint_, hump + footprint_);
    }
    return answer;
  }

  [[nodiscard]] Answer most_familiar(double hump_offset) const {
    Answer best = answers_at({hump_offset})[0];
    for (const double reach : {footprint_ / 2, footprint_ / 10}) {
      if (best.is_sound) break;
      std::vector<double> offsets;
      for (int i = -5; i <= 5; ++i) offsets.push_back(position(best) - centre_ + reach * i / 5);
      for (const Answer& answer : answers_at(offsets))
        if (!answer.is_sound && answer.novelty < best.novelty) best = answer;
    }
    return best;
  }

  const Model& model_;
  Signals window_;
  std::string name_;
  double first_ = std::ranges::min(model_.inputs.x_mm);
  double span_ = std::ranges::max(model_.inputs.x_mm) - first_;
  double start_ = -infinity;
  double end_ = infinity;
  double centre_ = 0;
  double footprint_ = 0;
  std::vector<LongSeries> series_;
};

}  // namespace

std::vector<Answer> sweep(const Model& model, Signals signals) {
  if (!model.inputs.z_mm.empty() || !signals.z_mm.empty() || model.inputs.x_mm.size() < 3 ||
      model.inputs.uses_whole_readings)
    throw InputError("{}: a sweep needs a line scan, and a model of defects in line scans", signals.source);
  signals = select_model_readings(model.inputs, std::move(signals));
  const bool is_whole = is_absolute(signals);
  const bool holds_sound_signal = is_whole || has_reference(signals, Reference::air);
  std::vector<std::vector<Answer>> found(signals.cases.size());
  parallel_for(found.size(), [&](std::size_t scan) {
    found[scan] =
        ScanSweeper(model, signals, scan, holds_sound_signal, is_whole ? signals.base : signals.delta)
            .find_defects();
  });
  std::vector<Answer> answers;
  for (const std::vector<Answer>& list : found) answers.insert(answers.end(), list.begin(), list.end());
  return answers;
}

}  // namespace foucault::inverse
