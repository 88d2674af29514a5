#include "foucault/inverse/sweep.h"

#include <algorithm>
#include <numeric>

#include "foucault/inverse/conform.h"
#include "foucault/inverse/long_scan.h"
#include "foucault/support/error.h"
#include "foucault/support/median.h"
#include "foucault/support/parallel.h"

// Defects are found as humps in the scan's smoothed power. The model's window is then laid over each hump,
// and moved until the defect sits where the training set had its own.
namespace foucault::inverse {
namespace {

// Lengths as shares of the model's window, which holds one defect's signal.
/// Smoothing by this much joins the lobes of one signal.
constexpr double footprint_share = 1.0 / 7;
/// A lobe lies no further from its defect; a hump that does is another defect.
constexpr double lobe_reach_share = 0.4;
/// A hump may be one lobe, so the locator may put its defect this far from it.
constexpr double locator_reach_share = 0.25;
/// That far, smoothing may have hidden a faint defect in a strong one's flank.
constexpr double flank_reach_share = 1.5;

// Ratios of power.
/// Smooth wobble reaches 30 times its median once in some hundred scans.
constexpr double standing_out = 50;
/// A neighbour that adds less to a window, a thirtieth in amplitude, changes no answer.
constexpr double least_crowding = 1e-3;
/// Where the valley between two defects stays above a tenth in amplitude, each holds some of the other.
constexpr double least_overlap = 1e-2;
/// Of a usual training scan's strength: what levelling and rounding may leave in a noise-free scan.
constexpr double least_strength = 0.005;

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

double position_of(const Answer& answer) { return answer.find(position_target)->value; }

class ScanSweeper {
 public:
  ScanSweeper(const Model& model, const Signals& signals, std::size_t case_index)
      : model_(model),
        scan_(model, signals, case_index),
        coarse_(scan_.smoothed_power(footprint_, step_)),
        fine_(scan_.smoothed_power(footprint_ / 3, step_)),
        usual_power_(median(coarse_)),
        usual_fine_power_(median(fine_)) {}

  [[nodiscard]] std::vector<Answer> find_defects() const {
    std::vector<Finding> found;
    for (const std::size_t hump : prominent_peaks(coarse_)) {
      Finding finding = examine(hump, {});
      const bool is_new = found.empty() || std::abs(position_of(finding.answer) -
                                                    position_of(found.back().answer)) > footprint_ / 2;
      if (!finding.answer.is_sound && is_new) found.push_back(std::move(finding));
    }
    add_faint_neighbours(found);
    std::vector<Answer> answers;
    answers.reserve(found.size());
    for (std::size_t i = 0; i < found.size(); ++i)
      if (Answer answer = apart_from_neighbours(found[i], i > 0 ? &found[i - 1] : nullptr,
                                                i + 1 < found.size() ? &found[i + 1] : nullptr);
          !answer.is_sound)
        answers.push_back(std::move(answer));
    std::ranges::sort(answers, {}, position_of);
    // A neighbour's tail is an offset, which in a magnetic plate still misleads at twice the window's length.
    for (std::size_t i = 1; i < answers.size() && !model_.ignores_offsets(); ++i)
      if (position_of(answers[i]) - position_of(answers[i - 1]) < 2.5 * span_)
        for (const std::size_t k : {i - 1, i}) answers[k].flags.insert(Flag::overlapping);
    return answers;
  }

 private:
  struct Finding {
    std::size_t hump = 0;  ///< Its place in the smoothed powers.
    Answer answer;
  };

  [[nodiscard]] double x_at(std::size_t place) const {
    return scan_.start() + step_ * static_cast<double>(place);
  }
  [[nodiscard]] std::size_t places_in(double length) const {
    return static_cast<std::size_t>(length / step_);
  }

  /// The window cannot be moved further than the scan goes.
  [[nodiscard]] double within_scan(double offset) const {
    return std::max(scan_.start() - first_, std::min(offset, scan_.end() - first_ - span_));
  }

  /// Where in the window the training defects lay.
  [[nodiscard]] double training_centre() const {
    if (model_.locates()) return model_.estimators.front().numbers.front().middle();
    const std::vector<double>& power = model_.familiarity.mean_power();
    return std::inner_product(power.begin(), power.end(), model_.inputs.x_mm.begin(), 0.0) /
           std::accumulate(power.begin(), power.end(), 0.0);
  }

  /// The highest fine power from `first` to `last`, as far as the scan goes.
  [[nodiscard]] double highest(Index first, Index last) const {
    first = std::max<Index>(first, 0);
    last = std::min(last, std::ssize(fine_) - 1);
    return first > last ? 0 : *std::max_element(fine_.begin() + first, fine_.begin() + last + 1);
  }

  [[nodiscard]] double height_of(std::size_t hump) const {
    const auto reach = static_cast<Index>(places_in(footprint_));
    return highest(static_cast<Index>(hump) - reach, static_cast<Index>(hump) + reach);
  }

  /// Levelling bends the far tail of a strong signal into a low hump.
  [[nodiscard]] bool is_in_a_tail(std::size_t hump) const {
    const auto reach = static_cast<Index>(places_in(4 * span_));
    return fine_[hump] <
           least_crowding * highest(static_cast<Index>(hump) - reach, static_cast<Index>(hump) + reach);
  }

  /// Whether a hump towers over the rest of its own scan, which may be far quieter than the model allows for.
  [[nodiscard]] bool stands_out(std::size_t hump, double strength) const {
    // An offset that levelling has left is in the power, but not in the strength.
    const double usual_strength = std::sqrt(usual_power_ * static_cast<double>(model_.inputs.x_mm.size()));
    return coarse_[hump] > standing_out * usual_power_ &&
           strength > std::max(3 * usual_strength, least_strength) && !is_in_a_tail(hump);
  }

  /// Where the stronger hump's flank ends: at its first low point under half the weaker's height. The lowest
  /// of all might lie between the weaker one's lobes.
  [[nodiscard]] Index valley_between(std::size_t one, std::size_t other) const {
    const auto [weak, strong] =
        std::minmax({one, other}, [&](std::size_t a, std::size_t b) { return height_of(a) < height_of(b); });
    const Index direction = weak > strong ? 1 : -1;
    const double low_enough = height_of(weak) / 2;
    auto lowest = static_cast<Index>(strong);
    for (Index i = lowest; i != static_cast<Index>(weak); i += direction) {
      const bool is_past_lobes = std::abs(x_at(i) - x_at(strong)) > reach_;
      if (is_past_lobes && fine_[i] < low_enough && fine_[i + direction] > fine_[i]) return i;
      if (fine_[i] < fine_[lowest]) lowest = i;
    }
    return lowest;
  }

  /// The valley between a hump and its neighbour, if the neighbour's signal reaches into the hump's window.
  [[nodiscard]] std::optional<std::size_t> valley_towards(std::size_t hump, const Finding* neighbour) const {
    if (neighbour == nullptr || std::abs(x_at(hump) - x_at(neighbour->hump)) > flank_reach_share * span_)
      return std::nullopt;
    const Index valley = valley_between(hump, neighbour->hump);
    const double offset = within_scan(x_at(hump) - centre_);
    const auto edge = [&](double x) { return std::lround((x + offset - scan_.start()) / step_); };
    const double beyond =
        hump < neighbour->hump ? highest(valley, edge(first_ + span_)) : highest(edge(first_), valley);
    const bool is_crowded = beyond > least_crowding * height_of(hump) && beyond > 10 * usual_fine_power_;
    return is_crowded ? std::optional<std::size_t>(valley) : std::nullopt;
  }

  /// The answer for a hump with its neighbours' signals left out, if they crowd it.
  [[nodiscard]] std::optional<Finding> examine_between(std::size_t hump, const Finding* left,
                                                       const Finding* right) const {
    const std::optional<std::size_t> low = valley_towards(hump, left);
    const std::optional<std::size_t> high = valley_towards(hump, right);
    if (!low && !high) return std::nullopt;
    Finding finding =
        examine(hump, {low ? x_at(*low) : -infinity, high ? x_at(*high) : infinity, footprint_});
    const double valley = std::max(low ? fine_[*low] : 0, high ? fine_[*high] : 0);
    // Without exemplars, nothing would show what is left of the neighbour.
    if (finding.answer.is_unfamiliar() || model_.exemplars.empty() ||
        valley > least_overlap * height_of(hump))
      finding.answer.flags.insert(Flag::overlapping);
    return finding;
  }

  [[nodiscard]] Answer apart_from_neighbours(const Finding& own, const Finding* left,
                                             const Finding* right) const {
    std::optional<Finding> apart = examine_between(own.hump, left, right);
    if (!apart) return own.answer;
    // A hump of noise is no defect for having one in its window.
    const auto is_higher = [&](const Finding* other) {
      return other != nullptr && coarse_[other->hump] > coarse_[own.hump];
    };
    if (!apart->answer.is_sound || is_higher(left) || is_higher(right)) return std::move(apart->answer);
    Answer answer = own.answer;
    answer.flags.insert(Flag::overlapping);
    return answer;
  }

  /// Adds the humps of the finer power that lie in the flanks of those found, which stay in their order.
  void add_faint_neighbours(std::vector<Finding>& found) const {
    std::vector<std::size_t> humps = prominent_peaks(fine_);
    std::ranges::stable_sort(humps, std::greater(), [&](std::size_t hump) { return fine_[hump]; });
    for (const std::size_t hump : humps) {
      const auto after = std::ranges::lower_bound(found, hump, {}, &Finding::hump);
      const Finding* left = after == found.begin() ? nullptr : &*(after - 1);
      const Finding* right = after == found.end() ? nullptr : &*after;
      const double distance = std::min(left != nullptr ? x_at(hump) - x_at(left->hump) : infinity,
                                       right != nullptr ? x_at(right->hump) - x_at(hump) : infinity);
      if (distance < lobe_reach_share * span_ || distance > flank_reach_share * span_) continue;
      std::optional<Finding> finding = examine_between(hump, left, right);
      if (!finding) finding = examine(hump, {});
      if (!finding->answer.is_sound) found.insert(after, std::move(*finding));
    }
  }

  [[nodiscard]] Finding examine(std::size_t hump, const LongScan::Stretch& own) const {
    const double x = x_at(hump);
    Answer answer = model_.locates() ? follow_locator(x, own) : most_familiar(x, own);
    // Each window may be called a defect by a narrow chance, and a long scan has many.
    if (model_.allowance == Allowance::careful_bench && !answer.is_clear) answer.is_sound = true;
    if (answer.is_sound && !model_.clarity.empty() && stands_out(hump, answer.strength)) {
      answer.is_sound = false;
      answer.flags.insert(Flag::unlike_training);
      if (answer.label == sound_label) answer.label.clear();
    }
    // A locator that is shown a strange signal, or half of one, may point anywhere.
    const bool is_cut_off = std::min(x - scan_.start(), scan_.end() - x) < reach_ + footprint_;
    if (Estimate& located = answer.numbers.front();
        answer.flags.contains(Flag::unlike_training) && (is_cut_off || std::abs(located.value - x) > reach_))
      located = {position_target, x, x - reach_, x + reach_};
    return {hump, std::move(answer)};
  }

  /// The model's answer with its window moved by `offset`.
  [[nodiscard]] Answer answer_at(double offset, const LongScan::Stretch& own) const {
    offset = within_scan(offset);
    Answer answer = model_.infer(scan_.window(offset, own)).at(0);
    if (!model_.locates())
      answer.numbers.insert(answer.numbers.begin(), {position_target, centre_, not_a_number, not_a_number});
    Estimate& x = answer.numbers.front();
    x = {x.name, x.value + offset, x.low + offset, x.high + offset};
    return answer;
  }

  /// Puts the defect under the probe position nearest the window's centre. A scan with the model's own step
  /// is read at its own points instead, as it is too coarse to interpolate.
  [[nodiscard]] Answer follow_locator(double hump, const LongScan::Stretch& own) const {
    const double middle =
        *std::ranges::min_element(model_.inputs.x_mm, {}, [&](double p) { return std::abs(p - centre_); });
    Answer answer;
    double last = not_a_number;
    for (double place = hump, round = 0; round < 3 && scan_.nearest_position(place) != last; ++round) {
      last = scan_.nearest_position(place);
      answer = answer_at(last - middle, own);
      place = std::clamp(position_of(answer), hump - reach_, hump + reach_);
    }
    return answer;
  }

  [[nodiscard]] Answer most_familiar(double hump, const LongScan::Stretch& own) const {
    Answer best = answer_at(hump - centre_, own);
    for (const double reach : {footprint_ / 2, footprint_ / 10}) {
      const double middle = position_of(best) - centre_;
      for (int i = -5; i <= 5 && !best.is_sound; ++i)
        if (Answer answer = answer_at(middle + reach * i / 5, own);
            !answer.is_sound && answer.is_clear == best.is_clear && answer.novelty < best.novelty)
          best = std::move(answer);
    }
    return best;
  }

  const Model& model_;
  double first_ = std::ranges::min(model_.inputs.x_mm);
  double span_ = std::ranges::max(model_.inputs.x_mm) - first_;
  double footprint_ = footprint_share * span_;
  double reach_ = locator_reach_share * span_;
  double step_ = footprint_ / 8;
  double centre_ = training_centre();
  LongScan scan_;
  std::vector<double> coarse_;  ///< The power at every `step_`, smoothed over the footprint.
  std::vector<double> fine_;
  double usual_power_;
  double usual_fine_power_;
};

}  // namespace

std::vector<Answer> sweep(const Model& model, Signals signals) {
  if (!model.inputs.z_mm.empty() || !signals.z_mm.empty() || model.inputs.x_mm.size() < 3 ||
      model.inputs.uses_whole_readings)
    throw InputError("{}: a sweep needs a line scan, and a model of defects in line scans", signals.source);
  signals = select_model_readings(model.inputs, std::move(signals));
  std::vector<std::vector<Answer>> found(signals.cases.size());
  parallel_for(found.size(),
               [&](std::size_t scan) { found[scan] = ScanSweeper(model, signals, scan).find_defects(); });
  std::vector<Answer> answers;
  for (const std::vector<Answer>& list : found) answers.insert(answers.end(), list.begin(), list.end());
  return answers;
}

}  // namespace foucault::inverse
