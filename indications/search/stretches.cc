#include "foucault/indications/search/stretches.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <numeric>

#include "foucault/signals/processing/peak_to_peak.h"

namespace foucault::indications {
namespace {

/// The chance that normal noise alone gives a call anywhere in a pull.
constexpr double false_call_chance = 1e-3;
/// Two hills of motion are two indications if the valley between them is under this share of the lower.
constexpr double valley_share = 0.3;
/// Motion under this share of an indication's fastest is its skirt.
constexpr double skirt_share = 0.05;
constexpr double finest_scale = 0.7;

std::size_t steps_of(double scales) { return static_cast<std::size_t>(std::ceil(scales)); }

/// The motion over the noise at each place, in the series where that is highest.
struct Ratios {
  std::vector<double> values;
  std::vector<std::size_t> series;
};

Ratios ratios_at(const Pull& pull, const Sight& sight, double scale) {
  Ratios ratios{std::vector<double>(pull.x_mm.size()), std::vector(pull.x_mm.size(), sight.watched[0])};
  for (const std::size_t series : sight.watched) {
    const std::vector<Complex> motion = motion_of(pull, series, scale);
    const NoiseEllipse noise = noise_of(motion, scale, sight.white[series]);
    for (std::size_t i = 0; i < motion.size(); ++i)
      if (const double squared = noise.squared_ratio(motion[i]); squared > ratios.values[i]) {
        ratios.values[i] = squared;
        ratios.series[i] = series;
      }
  }
  for (double& value : ratios.values) value = std::sqrt(value);
  return ratios;
}

/// The highest value within `reach` of each place. The spot rests for a moment at each tip of its figure.
std::vector<double> envelope_of(std::span<const double> values, std::size_t reach) {
  std::vector<double> envelope(values.size());
  std::deque<std::size_t> falling;
  for (std::size_t i = 0; i < values.size() + reach; ++i) {
    if (i < values.size()) {
      while (!falling.empty() && values[falling.back()] <= values[i]) falling.pop_back();
      falling.push_back(i);
    }
    if (falling.front() + 2 * reach < i) falling.pop_front();
    if (i >= reach) envelope[i - reach] = values[falling.front()];
  }
  return envelope;
}

/// The stretches of one line that stir, and somewhere pass the threshold, cut at deep valleys.
std::vector<Stretch> hills_of(const std::vector<double>& envelope, double threshold) {
  std::vector<Stretch> hills;
  Stretch hill;
  std::size_t valley = 0;
  const auto end_at = [&](std::size_t last, std::size_t next) {
    hill.last = last;
    if (hill.ratio >= threshold) hills.push_back(hill);
    hill = {next};
  };
  for (std::size_t i = 0; i < envelope.size(); ++i) {
    if (envelope[i] < stirring_ratio) {
      end_at(i, i + 1);
      continue;
    }
    if (hill.ratio > 0 && envelope[valley] < valley_share * std::min(hill.ratio, envelope[i]) &&
        std::min(hill.ratio, envelope[i]) > envelope[valley] + threshold)
      end_at(valley, valley);
    if (envelope[i] > hill.ratio || envelope[i] < envelope[valley]) valley = i;
    hill.ratio = std::max(hill.ratio, envelope[i]);
  }
  end_at(envelope.size(), 0);
  return hills;
}

/// Takes faint hills at the foot of a far higher one for part of it.
void drop_foothills(std::vector<Stretch>& hills, std::size_t reach) {
  std::vector<Stretch> kept;
  for (std::size_t i = 0; i < hills.size(); ++i) {
    const Stretch& hill = hills[i];
    const auto dwarfs = [&](const Stretch& other) { return hill.ratio < skirt_share * other.ratio; };
    if ((!kept.empty() && dwarfs(kept.back()) && hill.first < kept.back().last + reach) ||
        (i + 1 < hills.size() && dwarfs(hills[i + 1]) && hills[i + 1].first < hill.last + reach))
      continue;
    kept.push_back(hill);
  }
  hills = std::move(kept);
}

/// Adds the stretches that one scale shows away from the `taken` places, and takes theirs.
void add_stretches(std::vector<Stretch>& stretches, std::vector<bool>& taken, const Pull& pull,
                   const Sight& sight, double scale) {
  const Ratios ratios = ratios_at(pull, sight, scale);
  for (std::size_t line = 0; line < pull.lines.size(); ++line) {
    const std::size_t start = pull.lines[line].first, end = pull.lines[line].last;
    const auto values = std::span(ratios.values).subspan(start, end - start);
    const std::vector<double> envelope = envelope_of(values, steps_of(2 * scale));
    std::vector<Stretch> hills = hills_of(envelope, sight.threshold);
    const auto places = taken.begin() + start;
    std::erase_if(hills, [&](const Stretch& hill) {
      return std::count(places + hill.first, places + hill.last, true) > 0;
    });
    for (const Stretch& hill : hills) std::fill(places + hill.first, places + hill.last, true);
    drop_foothills(hills, steps_of(6 * scale));
    for (Stretch hill : hills) {
      while (envelope[hill.first] < skirt_share * hill.ratio) ++hill.first;
      while (envelope[hill.last - 1] < skirt_share * hill.ratio) --hill.last;
      const std::size_t peak =
          std::max_element(&values[hill.first], &values[hill.last - 1] + 1) - values.data();
      // Of a faint one only the fastest stroke shows.
      const std::size_t least = steps_of(5 * scale);
      hill.first = start + std::min(hill.first, std::max(peak, least) - least);
      hill.last = std::min(end, start + std::max(hill.last, peak + least + 1));
      hill.line = line;
      hill.series = ratios.series[start + peak];
      hill.z_mm = pull.lines[line].z_mm;
      double weight = 0;
      for (std::size_t i = hill.first; i < hill.last; ++i) {
        weight += std::pow(ratios.values[i], 2);
        hill.x_mm += std::pow(ratios.values[i], 2) * pull.x_mm[i];
      }
      hill.x_mm /= weight;
      stretches.push_back(hill);
    }
  }
}

/// From where the spot stood before `first` to where it stands after `last`.
Complex net_shift(const Pull& pull, std::size_t series, const Stretch& first, const Stretch& last,
                  double scale) {
  const std::size_t rest = std::min({steps_of(2 * scale), first.length(), last.length()});
  return mean_of(pull.part(series, last.last - rest, last.last)) -
         mean_of(pull.part(series, first.first, first.first + rest));
}

/// Whether two stretches are the ends of one long thing, with a still spot between them. An absolute channel
/// goes out at one and comes back at the other. A differential one draws two figures that mirror each other,
/// though neither mirrors itself as a short flaw's does.
bool are_two_ends(const Pull& pull, const Sight& sight, const Stretch& first, const Stretch& last) {
  const Complex out = net_shift(pull, first.series, first, first, sight.scale);
  const Complex back = net_shift(pull, first.series, last, last, sight.scale);
  if (std::abs(out) > 0.5 * std::abs(peak_to_peak(pull.part(first.series, first.first, first.last))) &&
      std::abs(out + back) < 0.4 * std::abs(out))
    return true;
  if (std::min(first.ratio, last.ratio) < 0.5 * std::max(first.ratio, last.ratio)) return false;
  return std::ranges::any_of(std::array{-1.0, 1.0}, [&](double sign) {
    const double mutual = mirror_mismatch(pull, sight, first, last, sign);
    return mutual < 0.5 && mirror_mismatch(pull, sight, first, first, sign) > std::max(0.4, 1.5 * mutual);
  });
}

std::vector<Stretch> with_ends_joined(const std::vector<Stretch>& stretches, const Pull& pull,
                                      const Sight& sight) {
  std::vector<Stretch> joined;
  for (std::size_t i = 0; i < stretches.size(); ++i) {
    Stretch& whole = joined.emplace_back(stretches[i]);
    // Up to two flaws may lie between the ends, and are then part of it.
    for (std::size_t k = i + 1; k < std::min(i + 4, stretches.size()); ++k) {
      const Stretch& end = stretches[k];
      if (end.line != whole.line || end.first > whole.last + sight.longest) break;
      if (!are_two_ends(pull, sight, whole, end)) continue;
      whole.x_mm = (whole.x_mm + end.x_mm) / 2;
      whole.last = std::max(whole.last, end.last);
      whole.ratio = std::max(whole.ratio, end.ratio);
      i = k;
      break;
    }
  }
  return joined;
}

/// Joins the stretches of neighbouring lines from the strongest down, unless a deep valley parts them.
std::vector<Stretch> with_lines_joined(const std::vector<Stretch>& stretches, const Pull& pull,
                                       const Sight& sight) {
  std::vector<std::size_t> order(stretches.size()), summit(stretches.size(), stretches.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return stretches[i].ratio; });
  const auto summit_of = [&](std::size_t i) {
    while (summit[i] != i) i = summit[i] = summit[summit[i]];
    return i;
  };
  const double reach_mm = 4 * sight.scale * pull.step_mm;
  for (const std::size_t i : order) {
    const Stretch& own = stretches[i];
    summit[i] = i;
    for (const std::ptrdiff_t way : {-1, 1})
      for (std::size_t k = i + way; k < stretches.size(); k += way) {
        const Stretch& other = stretches[k];
        if (std::max(own.line, other.line) > std::min(own.line, other.line) + 1 &&
            std::abs(own.z_mm - other.z_mm) > reach_mm)
          break;
        if (summit[k] == stretches.size() || other.line == own.line ||
            pull.x_mm[other.first] > pull.x_mm[own.last - 1] ||
            pull.x_mm[own.first] > pull.x_mm[other.last - 1])
          continue;
        std::size_t high = summit_of(k), low = summit_of(i);
        if (stretches[low].ratio > stretches[high].ratio) std::swap(high, low);
        const double lower_summit = stretches[low].ratio;
        if (own.ratio > valley_share * lower_summit || lower_summit < own.ratio + sight.threshold ||
            lower_summit < skirt_share * stretches[high].ratio)
          summit[low] = high;
      }
  }
  std::vector<std::array<double, 3>> moments(stretches.size());
  for (std::size_t i = 0; i < stretches.size(); ++i) {
    const double weight = std::pow(stretches[i].ratio, 2);
    auto& [sum, x, z] = moments[summit_of(i)];
    sum += weight;
    x += weight * stretches[i].x_mm;
    z += weight * stretches[i].z_mm;
  }
  std::vector<Stretch> joined;
  for (std::size_t i = 0; i < stretches.size(); ++i) {
    if (summit[i] != i) continue;
    joined.push_back(stretches[i]);
    joined.back().x_mm = moments[i][1] / moments[i][0];
    joined.back().z_mm = moments[i][2] / moments[i][0];
  }
  return joined;
}

/// An indication's motion grows with the scale until that resolves it. The sharper of them show the probe's
/// own.
double resolution_of(const Pull& pull, const Sight& sight) {
  const std::size_t block = sight.longest;
  const std::size_t blocks = (pull.x_mm.size() + block - 1) / block;
  const double coarsest =
      std::min<double>(block, static_cast<double>(pull.x_mm.size()) / pull.lines.size()) / 10;
  std::vector<double> scales{finest_scale}, resolving;
  while (scales.back() * std::sqrt(2) <= coarsest) scales.push_back(scales.back() * std::sqrt(2));
  for (const std::size_t series : sight.watched) {
    std::vector peaks(blocks, std::vector<double>(scales.size()));
    for (std::size_t k = 0; k < scales.size(); ++k) {
      const std::vector<Complex> motion = motion_of(pull, series, scales[k]);
      const NoiseEllipse noise = noise_of(motion, scales[k], sight.white[series]);
      for (std::size_t i = 0; i < motion.size(); i += steps_of(scales[k] / 4))
        if (noise.squared_ratio(motion[i]) > sight.threshold * sight.threshold)
          peaks[i / block][k] = std::max(peaks[i / block][k], std::norm(motion[i]));
    }
    for (const std::vector<double>& powers : peaks) {
      const double most = std::ranges::max(powers);
      if (most == 0) continue;
      std::size_t k = 0;
      while (k + 1 < powers.size() && powers[k] < std::max(0.8 * powers[k + 1], 0.1 * most)) ++k;
      resolving.push_back(scales[k]);
    }
  }
  std::ranges::sort(resolving);
  return resolving.empty() ? scales[scales.size() / 3] : resolving[resolving.size() / 3];
}

}  // namespace

double mirror_mismatch(const Pull& pull, const Sight& sight, const Stretch& one, const Stretch& other,
                       double sign) {
  const std::vector<Complex> a = sight.motion(pull.part(one.series, one.first, one.last), one.series);
  const std::vector<Complex> b = sight.motion(pull.part(one.series, other.first, other.last), one.series);
  double power = 0, best = 0;
  for (const auto* motion : {&a, &b})
    for (const Complex value : *motion) power += std::norm(value);
  // A mirror turns motion round. Place i of the one meets place `sum` - i of the other.
  for (std::size_t sum = 0; sum + 1 < a.size() + b.size(); sum += steps_of(sight.scale / 4)) {
    double product = 0;
    for (std::size_t i = sum < b.size() ? 0 : sum - b.size() + 1; i <= std::min(sum, a.size() - 1); ++i)
      product -= sign * (a[i].real() * b[sum - i].real() + a[i].imag() * b[sum - i].imag());
    best = std::max(best, product);
  }
  return power > 0 ? std::sqrt(std::max(0.0, 1 - 2 * best / power)) : 0;
}

Sight sight_of(const Pull& pull, std::vector<std::size_t> watched, double longest_mm) {
  Sight sight{.watched = std::move(watched),
              .longest = steps_of(std::clamp(longest_mm / pull.step_mm, 20.0, 1e9)),
              .white = std::vector<double>(pull.series.size()),
              .noise = std::vector<NoiseEllipse>(pull.series.size())};
  // A short scan knows its noise less well, and so keeps the threshold of a long one.
  const double chances = std::max(2e4, static_cast<double>(pull.x_mm.size() * sight.watched.size()));
  sight.threshold = std::sqrt(2 * std::log(chances / false_call_chance));
  for (const std::size_t series : sight.watched) sight.white[series] = white_variance(pull, series);
  sight.scale = resolution_of(pull, sight);
  for (const std::size_t series : sight.watched)
    sight.noise[series] =
        tells_noise(pull.x_mm.size(), sight.scale)
            ? noise_of(motion_of(pull, series, sight.scale), sight.scale, sight.white[series])
                  .times(1 / motion_gain(sight.scale))
            : NoiseEllipse().at_least(sight.white[series]);
  return sight;
}

std::vector<Stretch> find_stretches(const Pull& pull, const Sight& sight) {
  std::vector<Stretch> stretches;
  std::vector<bool> taken(pull.x_mm.size());
  // The others add what is too gentle, or too sharp, to show at the probe's own scale.
  for (const double factor : {1.0, 2.0, 4.0, 8.0, 0.5})
    if (const double scale = factor * sight.scale;
        factor == 1 || (scale >= finest_scale && tells_noise(pull.x_mm.size(), scale) &&
                        10 * scale * pull.lines.size() <= pull.x_mm.size() && 5 * scale <= sight.longest))
      add_stretches(stretches, taken, pull, sight, scale);
  std::ranges::sort(stretches, {}, &Stretch::first);
  stretches = with_ends_joined(stretches, pull, sight);
  return pull.is_raster ? with_lines_joined(stretches, pull, sight) : stretches;
}

}  // namespace foucault::indications
