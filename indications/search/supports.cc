#include "foucault/indications/search/supports.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "foucault/report/thinning.h"
#include "foucault/signals/processing/resample.h"
#include "foucault/support/median.h"

namespace foucault::indications {
namespace {

/// Motion within this share of the pattern's own agrees with it. Real supports differ in their clearance.
constexpr double agreement = 0.4;
/// The shares of a pattern that must agree: for a sound support, and for one with a flaw at one edge.
constexpr double share_if_sound = 0.75;
constexpr double share_if_flawed = 0.35;
/// No support is thinner, edge effects included.
constexpr double shortest_support_mm = 10;
/// Of the noise on a whitened motion.
constexpr double whitened_power = 2;
constexpr std::size_t most_kinds = 12;
constexpr std::size_t most_leaders_tried = 12;

/// At `count` places, `stride` steps apart from `start`; beyond its ends, as at them.
std::vector<Complex> sampled(std::span<const Complex> values, double start, std::size_t count,
                             double stride = 1) {
  std::vector<double> places(values.size()), wanted(count);
  std::iota(places.begin(), places.end(), 0);
  for (std::size_t i = 0; i < count; ++i) wanted[i] = std::clamp(start + stride * i, 0.0, places.back());
  return interpolate(places, values, wanted);
}

std::vector<Complex> levelled(std::vector<Complex> values) {
  const std::size_t rest = std::max<std::size_t>(1, values.size() / 20);
  const Complex start = mean_of(std::span(values).first(rest)), end = mean_of(std::span(values).last(rest));
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] -= start + (end - start) * (i / (values.size() - 1.0));
  return values;
}

double fastest(std::span<const Complex> motion) {
  return std::abs(std::ranges::max(motion, {}, [](Complex value) { return std::norm(value); }));
}

/// Where a pattern lies in a pull.
struct Match {
  std::size_t first = 0;  ///< The place of its start, to the nearest step,
  double fraction = 0;    ///< and the rest.
  double gain = 1;
  double share = 0;  ///< Of the pattern that agrees with the pull.
  std::size_t line = 0;
};

class Matcher {
 public:
  Matcher(const Pull& pull, const Sight& sight, const Pattern& pattern, const std::vector<Complex>& motion)
      : pull_(pull),
        motion_(motion),
        own_(sight.motion(pattern.series[pattern.clearest], pattern.clearest)),
        centre_(pattern.centre),
        stride_(static_cast<std::size_t>(std::max(1.0, sight.scale / 2))) {
    const double least = std::pow(fastest(own_) / 4, 2);
    for (std::size_t i = 0; i < own_.size(); i += stride_)
      if (std::norm(own_[i]) >= least) telling_.push_back(i);
  }

  /// The best place that has the pattern's centre within `reach` steps of the stretch's.
  [[nodiscard]] Match near(const Stretch& stretch, double reach) const {
    const Pull::Line& line = pull_.lines[stretch.line];
    const double start = line.first + (stretch.x_mm - pull_.x_mm[line.first]) / pull_.step_mm - centre_;
    Match best{.line = stretch.line};
    double least_loss = infinity;
    for (auto first = static_cast<std::size_t>(std::max<double>(line.first, start - reach));
         first <= start + reach && first + own_.size() <= line.last; first += stride_) {
      double agreeing = 0, still = 0, loss = 0;
      for (const std::size_t i : telling_) {
        const double power = std::norm(own_[i]), seen = std::norm(motion_[first + i]),
                     missed = std::norm(motion_[first + i] - own_[i]);
        const double allowed = agreement * agreement * power;
        agreeing += missed < allowed + 2 * whitened_power && missed < seen ? 1 : 0;
        still += seen < allowed ? 1 : 0;
        loss += std::min(missed / power, 1.0);
      }
      // A flaw adds motion. Where the spot stands still, there is no such support.
      if (loss >= least_loss || still > 0.25 * telling_.size()) continue;
      least_loss = loss;
      best.first = first;
      best.share = agreeing / telling_.size();
    }
    return best;
  }

  /// Fits its gain and its exact place, to the parts that no flaw disturbs.
  void refine(Match& match) const {
    for (int round = 0; round < 8; ++round) {
      const std::vector<Complex> model = sampled(own_, -match.fraction, own_.size());
      const auto missed = [&](std::size_t i) { return motion_[match.first + i] - match.gain * model[i]; };
      std::vector<double> powers(telling_.size());
      std::ranges::transform(telling_, powers.begin(), [&](std::size_t i) { return std::norm(missed(i)); });
      std::ranges::sort(powers);
      const double usual = 4 * std::max(whitened_power, powers[powers.size() / 4]);
      const auto dot = [](Complex a, Complex b) { return (a * std::conj(b)).real(); };
      double gg = 0, gs = 0, ss = 0, gr = 0, sr = 0;
      for (std::size_t i = 1; i + 1 < model.size(); ++i) {
        const Complex slope = match.gain * (model[i - 1] - model[i + 1]) / 2.0;
        const double weight = std::pow(1 + std::norm(missed(i)) / usual, -2);
        gg += weight * std::norm(model[i]);
        gs += weight * dot(model[i], slope);
        ss += weight * std::norm(slope);
        gr += weight * dot(model[i], missed(i));
        sr += weight * dot(slope, missed(i));
      }
      const double determinant = gg * ss - gs * gs, most = 2.0 * stride_;
      if (!(determinant > 0)) return;
      match.gain = std::clamp(match.gain + (gr * ss - sr * gs) / determinant, 1 - agreement, 1 + agreement);
      match.fraction = std::clamp(match.fraction + (sr * gg - gr * gs) / determinant, -most, most);
    }
  }

 private:
  const Pull& pull_;
  const std::vector<Complex>& motion_;
  std::vector<Complex> own_;
  std::vector<std::size_t> telling_;  ///< The places where the pattern moves.
  double centre_;
  std::size_t stride_;
};

class SupportSearch {
 public:
  SupportSearch(Pull& pull, const Sight& sight, const std::vector<Stretch>& stretches,
                const SupportClues& clues)
      : pull_(pull),
        sight_(sight),
        all_(stretches),
        clues_(clues),
        motions_(pull.series.size()),
        is_support_(stretches.size()) {
    for (const Stretch& stretch : all_) lengths_mm_.push_back(length_mm_of(pull, sight, stretch));
    for (const std::size_t series : sight.watched)
      for (const Pull::Line& line : pull.lines)
        std::ranges::copy(sight.motion(pull.part(series, line.first, line.last), series),
                          std::back_inserter(motions_[series]));
  }

  std::vector<Support> run() {
    for (const Pattern& pattern : clues_.patterns)
      if (!motions_[pattern.clearest].empty()) remove(at_own_step(pattern), false);
    std::vector<std::size_t> candidates;
    const double shortest =
        std::max(shortest_support_mm, support_length_ratio * clues_.longest_flaw_mm.value_or(0));
    for (std::size_t i = 0; i < all_.size(); ++i)
      if (lengths_mm_[i] >= shortest) candidates.push_back(i);
    for (std::size_t kind = 0; kind < most_kinds; ++kind) {
      std::erase_if(candidates, [&](std::size_t i) { return is_support_[i]; });
      if (candidates.empty()) break;
      const auto [leader, group] = largest_group(candidates);
      if (are_supports(group)) remove(pattern_of(pull_, sight_, all_[leader], all_), true);
      std::erase_if(candidates,
                    [&, &done = group](std::size_t i) { return std::ranges::binary_search(done, i); });
    }
    std::ranges::sort(supports_, {}, [](const Support& support) { return support.window.first; });
    return std::move(supports_);
  }

 private:
  [[nodiscard]] Pattern at_own_step(Pattern pattern) const {
    const double stride = pull_.step_mm / pattern.step_mm;
    for (std::vector<Complex>& values : pattern.series)
      if (!values.empty())
        values = sampled(values, 0, static_cast<std::size_t>((values.size() - 1) / stride) + 1, stride);
    pattern.centre /= stride;
    return pattern;
  }

  /// The candidate that most others are like, and those. Among equals it is the most symmetric, as a flaw
  /// spoils that.
  [[nodiscard]] std::pair<std::size_t, std::vector<std::size_t>> largest_group(
      const std::vector<std::size_t>& candidates) const {
    std::pair<std::size_t, std::vector<std::size_t>> best;
    double best_score = -infinity;
    for (const std::size_t tried : report::spread_evenly(candidates.size(), most_leaders_tried)) {
      const Stretch& leader = all_[candidates[tried]];
      const Matcher matcher(pull_, sight_, pattern_of(pull_, sight_, leader, all_), motions_[leader.series]);
      std::vector<std::size_t> group;
      for (const std::size_t i : candidates)
        if (i == candidates[tried] || matcher.near(all_[i], 4 * sight_.scale).share >= share_if_sound)
          group.push_back(i);
      const double score = group.size() - std::min(mirror_mismatch(pull_, sight_, leader, leader, 1),
                                                   mirror_mismatch(pull_, sight_, leader, leader, -1));
      if (score <= best_score) continue;
      best_score = score;
      best = {candidates[tried], std::move(group)};
    }
    return best;
  }

  /// To take a flaw for a support is the worse mistake, so being long and alike is not enough.
  [[nodiscard]] bool are_supports(const std::vector<std::size_t>& group) const {
    if (clues_.is_no_flaw(all_[group[0]])) return true;
    if (group.size() < 3) return false;
    std::vector<double> own, others, gaps;
    for (std::size_t i = 0; i < all_.size(); ++i)
      if (!is_support_[i]) (std::ranges::binary_search(group, i) ? own : others).push_back(lengths_mm_[i]);
    for (std::size_t k = 1; k < group.size(); ++k)
      gaps.push_back(all_[group[k]].x_mm - all_[group[k - 1]].x_mm);
    const double pitch = median(gaps);
    const auto is_even = [&](double gap) { return std::abs(std::remainder(gap, pitch)) < 0.03 * pitch; };
    const bool is_regular = 4 * std::ranges::count_if(gaps, is_even) >= 3 * std::ssize(gaps);
    std::ranges::sort(others);
    const double flaw_mm = clues_.longest_flaw_mm.value_or(others.empty() ? 0 : others[others.size() / 4]);
    return median(own) >= (is_regular ? support_length_ratio : 2) * flaw_mm && (is_regular || flaw_mm > 0);
  }

  [[nodiscard]] std::vector<Match> matches_of(const Pattern& pattern) const {
    const Matcher matcher(pull_, sight_, pattern, motions_[pattern.clearest]);
    std::vector<Match> matches;
    const double length = pattern.length_mm / pull_.step_mm;
    for (std::size_t i = 0; i < all_.size(); ++i) {
      if (is_support_[i]) continue;
      Match match = matcher.near(all_[i], (length + all_[i].length()) / 2);
      if (match.share < share_if_flawed || (!matches.empty() && match.first < matches.back().first + length))
        continue;
      matcher.refine(match);
      matches.push_back(match);
    }
    return matches;
  }

  /// The median of several supports holds neither their noise nor their flaws.
  [[nodiscard]] Pattern median_pattern(Pattern pattern, const std::vector<Match>& matches) const {
    const std::size_t count = pattern.series[pattern.clearest].size();
    for (std::size_t series = 0; series < pull_.series.size(); ++series) {
      if (pull_.series[series].empty()) continue;
      std::vector<std::vector<Complex>> at_place(count);
      for (const Match& match : matches) {
        const auto values =
            levelled(sampled(pull_.part(series, match.first, match.first + count), match.fraction, count));
        for (std::size_t i = 0; i < count; ++i) at_place[i].push_back(values[i] / match.gain);
      }
      pattern.series[series].resize(count);
      std::ranges::transform(at_place, pattern.series[series].begin(),
                             [](const auto& values) { return median_of(values); });
    }
    return pattern;
  }

  void remove(Pattern pattern, bool is_from_this_pull) {
    std::vector<Match> matches = matches_of(pattern);
    const bool is_own_median = matches.size() >= 3;
    if (is_own_median) matches = matches_of(pattern = median_pattern(pattern, matches));
    const std::size_t count = pattern.series[pattern.clearest].size(), earlier = supports_.size();
    std::vector<double> leftovers;
    for (const Match& match : matches) {
      for (std::size_t series = 0; series < pull_.series.size(); ++series) {
        if (pull_.series[series].empty() || pattern.series[series].empty()) continue;
        const std::vector<Complex> model = sampled(pattern.series[series], -match.fraction, count);
        for (std::size_t i = 0; i < count; ++i)
          pull_.series[series][match.first + i] -= match.gain * model[i];
      }
      const double x_mm = pull_.x_mm[match.first] + (match.fraction + pattern.centre) * pull_.step_mm;
      supports_.push_back(
          {{match.first, match.first + count, match.line, 0, pattern.clearest, x_mm}, pattern.length_mm});
      leftovers.push_back(fastest(
          sight_.motion(pull_.part(pattern.clearest, match.first, match.first + count), pattern.clearest)));
      for (auto i = std::ranges::lower_bound(all_, x_mm - pattern.length_mm / 2, {}, &Stretch::x_mm);
           i != all_.end() && i->x_mm <= x_mm + pattern.length_mm / 2; ++i)
        is_support_[i - all_.begin()] = true;
    }
    // A few supports do not show how much sound ones differ, and those of one tube differ less than from a
    // standard's.
    const double speed = fastest(sight_.motion(pattern.series[pattern.clearest], pattern.clearest));
    const double usual = matches.size() >= 5 ? std::max(0.02 * speed, 3 * median(leftovers))
                                             : (is_from_this_pull || is_own_median ? 0.1 : 0.2) * speed;
    for (std::size_t i = earlier; i < supports_.size(); ++i) supports_[i].usual_leftover = usual;
  }

  Pull& pull_;
  const Sight& sight_;
  const std::vector<Stretch>& all_;
  const SupportClues& clues_;
  std::vector<std::vector<Complex>> motions_;  ///< Before anything was taken out.
  std::vector<double> lengths_mm_;
  std::vector<bool> is_support_;
  std::vector<Support> supports_;
};

}  // namespace

Pattern pattern_of(const Pull& pull, const Sight& sight, const Stretch& stretch,
                   const std::vector<Stretch>& all) {
  const Stretch window = with_margins(stretch, all, pull);
  Pattern pattern{.series = std::vector<std::vector<Complex>>(pull.series.size()),
                  .step_mm = pull.step_mm,
                  .clearest = stretch.series,
                  .centre = (stretch.x_mm - pull.x_mm[window.first]) / pull.step_mm,
                  .length_mm = length_mm_of(pull, sight, stretch)};
  for (std::size_t series = 0; series < pull.series.size(); ++series)
    if (!pull.series[series].empty())
      pattern.series[series] =
          levelled({pull.series[series].begin() + window.first, pull.series[series].begin() + window.last});
  return pattern;
}

std::vector<Support> remove_supports(Pull& pull, const Sight& sight, const std::vector<Stretch>& stretches,
                                     const SupportClues& clues) {
  return pull.is_raster || stretches.empty() ? std::vector<Support>()
                                             : SupportSearch(pull, sight, stretches, clues).run();
}

const Support* support_at(const std::vector<Support>& supports, const Stretch& stretch) {
  const auto next = std::ranges::upper_bound(supports, stretch.first, {},
                                             [](const Support& support) { return support.window.last; });
  return next != supports.end() && next->window.first < stretch.last ? &*next : nullptr;
}

bool is_leftover(const Pull& pull, const Sight& sight, const Stretch& stretch, const Support& support) {
  return fastest(sight.motion(pull.part(support.window.series, stretch.first, stretch.last),
                              support.window.series)) <= support.usual_leftover;
}

}  // namespace foucault::indications
