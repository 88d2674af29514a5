#include "foucault/indications/windows.h"

#include <algorithm>
#include <cmath>

#include "foucault/signals/known.h"
#include "foucault/support/error.h"
#include "foucault/support/median.h"

namespace foucault::indications {
namespace {

/// Positions `step` apart that cover the wanted ones, with one in their middle.
struct Grid {
  Grid(const std::vector<double>& wanted, double step_mm) : step(step_mm) {
    if (wanted.empty()) return;
    const auto [low, high] = std::ranges::minmax(wanted);
    middle = (low + high) / 2;
    if (step > 0) reach = std::lround(std::ceil((high - low) / 2 / step - 1e-6));
  }

  double step;
  double middle = 0;
  std::ptrdiff_t reach = 0;  ///< In steps, to either side.
};

double line_spacing(const Pull& pull) {
  std::vector<double> steps;
  for (std::size_t i = 1; i < pull.lines.size(); ++i)
    if (pull.lines[i].z_mm > pull.lines[i - 1].z_mm)
      steps.push_back(pull.lines[i].z_mm - pull.lines[i - 1].z_mm);
  return steps.empty() ? 0 : median(steps);
}

const Pull::Line& nearest_line(const Pull& pull, double x, double z) {
  return *std::ranges::min_element(pull.lines, {}, [&](const Pull::Line& line) {
    return std::pair(std::abs(line.z_mm - z),
                     std::abs(x - std::clamp(x, pull.x_mm[line.first], pull.x_mm[line.last - 1])));
  });
}

/// The place at or before x, short of the line's last.
std::size_t place_before(const Pull& pull, const Pull::Line& line, double x) {
  return std::upper_bound(pull.x_mm.begin() + line.first + 1, pull.x_mm.begin() + line.last - 1, x) -
         pull.x_mm.begin() - 1;
}

/// One line of a window. Outside the `own` part of the pull it is 0.
std::vector<Complex> window_line(const Pull& pull, const Pull::Line& line, std::size_t series, double centre,
                                 const Grid& grid, std::pair<double, double> own) {
  const double low = std::max(own.first, pull.x_mm[line.first]) - 1e-9,
               high = std::min(own.second, pull.x_mm[line.last - 1]) + 1e-9;
  const std::vector<Complex>& read = pull.series[series];
  // The null is a line through the readings just beyond the window, or through the outermost that there are.
  const double half = grid.reach * grid.step;
  const auto null_near = [&](double from, double to) {
    const std::size_t first = place_before(pull, line, from), last = place_before(pull, line, to) + 2;
    return std::pair((pull.x_mm[first] + pull.x_mm[last - 1]) / 2, median_of(pull.part(series, first, last)));
  };
  const double start = std::max(low, centre - 2 * half), end = std::min(high, centre + 2 * half);
  const auto before = null_near(start, std::max(start, centre - half)),
             after = null_near(std::min(end, centre + half), end);
  const Complex slope =
      after.first > before.first ? (after.second - before.second) / (after.first - before.first) : 0;
  std::vector<Complex> values;
  for (std::ptrdiff_t k = -grid.reach; k <= grid.reach; ++k) {
    const double x = centre + k * grid.step;
    const std::size_t i = place_before(pull, line, x);
    const Complex value =
        read[i] + (read[i + 1] - read[i]) * ((x - pull.x_mm[i]) / (pull.x_mm[i + 1] - pull.x_mm[i]));
    values.push_back(x < low || x > high ? 0 : value - before.second - slope * (x - before.first));
  }
  return values;
}

/// Up to the middles of the gaps to its neighbours, and whether there are such gaps.
std::pair<std::pair<double, double>, bool> own_part(const std::vector<const Indication*>& all,
                                                    std::size_t index, double z_reach) {
  const Indication& own = *all[index];
  std::pair part{-infinity, infinity};
  bool is_crowded = false;
  for (const std::ptrdiff_t way : {-1, 1})
    for (std::size_t k = index + way; k < all.size() && all[k]->case_index == own.case_index; k += way) {
      if (std::abs(all[k]->z_mm.value_or(0) - own.z_mm.value_or(0)) > z_reach) continue;
      const double distance = std::abs(all[k]->x_mm - own.x_mm), lengths = own.length_mm + all[k]->length_mm;
      (way < 0 ? part.first : part.second) = own.x_mm + way * distance * own.length_mm / lengths;
      is_crowded |= distance < lengths;
      break;
    }
  return {part, is_crowded};
}

}  // namespace

Windows cut_windows(const Survey& survey, const std::vector<double>& x_mm, const std::vector<double>& z_mm) {
  const Pull& finest = *std::ranges::min_element(survey.pulls, {}, &Pull::step_mm);
  const Grid along(x_mm, finest.step_mm), across(z_mm, line_spacing(finest));
  if (along.reach < 2)
    throw InputError(
        "{}: an indication is cut to the length of the model's scan, which is under five of these steps; "
        "give the scenario a [scan] that spans a defect's signal",
        survey.header.source);
  Windows windows{select_cases(survey.header, {})};
  Signals& signals = windows.signals;
  signals.channels.resize(survey.given_channels);
  signals.x_mm.clear();
  signals.z_mm.clear();
  for (std::ptrdiff_t j = -across.reach; j <= across.reach; ++j)
    for (std::ptrdiff_t k = -along.reach; k <= along.reach; ++k) {
      signals.x_mm.push_back(along.middle + k * along.step);
      if (across.reach > 0) signals.z_mm.push_back(across.middle + j * across.step);
    }

  std::vector<const Indication*> all;
  for (const Indication& found : survey.indications)
    if (found.kind != Kind::support) all.push_back(&found);
  signals.delta.assign(all.size() * signals.values_per_case(), not_read);
  signals.base = signals.delta;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Indication& found = *all[i];
    const Pull& pull = survey.without_supports[found.case_index];
    const Pull::Line& middle = nearest_line(pull, found.x_mm, found.z_mm.value_or(0));
    const double centre = pull.x_mm[place_before(pull, middle, found.x_mm + pull.step_mm / 2)];
    const auto [own, is_crowded] = own_part(all, i, std::max(across.reach * across.step, found.length_mm));
    CaseInfo& info = signals.cases.emplace_back(survey.header.cases[found.case_index]);
    info.name += found.z_mm ? fmt::format("@{:.1f},{:.1f}", found.x_mm, *found.z_mm)
                            : fmt::format("@{:.1f}", found.x_mm);
    info.label = info.group = "";
    info.numbers.clear();
    info.outlines.clear();
    info.reference = Reference::none;
    windows.x_offsets_mm.push_back(centre - along.middle);
    windows.z_offsets_mm.push_back(pull.is_raster ? middle.z_mm - across.middle : 0);
    windows.is_crowded.push_back(is_crowded);
    for (std::ptrdiff_t j = -across.reach; j <= across.reach; ++j) {
      const Pull::Line& line = nearest_line(pull, found.x_mm, middle.z_mm + j * across.step);
      for (std::size_t f = 0; f < signals.frequencies_hz.size(); ++f)
        for (std::size_t c = 0; c < signals.channels.size(); ++c) {
          const std::size_t series = f * survey.header.channels.size() + c;
          if (pull.series[series].empty()) continue;
          std::size_t p = (j + across.reach) * (2 * along.reach + 1);
          for (const Complex value : window_line(pull, line, series, centre, along, own))
            signals.delta[signals.index(i, f, p++, c)] = value;
        }
    }
  }
  return windows;
}

std::vector<inverse::Answer> infer_each(const inverse::Model& model, const Windows& windows) {
  if (model.inputs.uses_whole_readings)
    throw InputError("{}: this model reads the sound metal, not a defect, so it has no use for indications",
                     windows.signals.source);
  if (windows.signals.cases.empty()) return {};
  std::vector<inverse::Answer> answers = model.infer(windows.signals);
  const double middle = (windows.signals.x_mm.front() + windows.signals.x_mm.back()) / 2;
  for (std::size_t i = 0; i < answers.size(); ++i) {
    inverse::Answer& answer = answers[i];
    if (windows.is_crowded[i]) answer.flags.insert(inverse::Flag::overlapping);
    if (answer.find(inverse::position_target) == nullptr)
      answer.numbers.insert(answer.numbers.begin(),
                            {inverse::position_target, middle, not_a_number, not_a_number});
    for (inverse::Estimate& estimate : answer.numbers) {
      const auto is_named = [&](const std::string& key) {
        return estimate.name == key ||
               (estimate.name.starts_with("defects.") && estimate.name.ends_with('.' + key));
      };
      const double offset = is_named("x_mm")   ? windows.x_offsets_mm[i]
                            : is_named("z_mm") ? windows.z_offsets_mm[i]
                                               : 0;
      for (double* value : {&estimate.value, &estimate.low, &estimate.high}) *value += offset;
    }
  }
  return answers;
}

}  // namespace foucault::indications
