#include "foucault/signals/processing/scans.h"

#include <filesystem>

#include "foucault/signals/known.h"
#include "foucault/signals/tables/text.h"
#include "foucault/support/error.h"
#include "foucault/support/spelling.h"

namespace foucault {
namespace {

std::vector<Complex> every_nth(const std::vector<Complex>& all, std::size_t first, std::size_t step,
                               std::size_t count) {
  std::vector<Complex> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = all[first + i * step];
  return values;
}

}  // namespace

std::vector<Complex> scan_values(const Signals& signals, std::size_t case_index, std::size_t frequency,
                                 std::size_t channel, bool is_change) {
  return every_nth(is_change ? signals.delta : signals.base, signals.index(case_index, frequency, 0, channel),
                   signals.channels.size(), signals.x_mm.size());
}

std::vector<Complex> sweep_values(const Signals& signals, std::size_t case_index, std::size_t position,
                                  std::size_t channel, bool is_change) {
  return every_nth(is_change ? signals.delta : signals.base, signals.index(case_index, 0, position, channel),
                   signals.x_mm.size() * signals.channels.size(), signals.samples().size());
}

std::map<double, std::vector<std::size_t>> group_positions(const std::vector<double>& coordinates,
                                                           std::size_t count) {
  std::map<double, std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < count; ++i) groups[coordinates.empty() ? 0 : coordinates[i]].push_back(i);
  return groups;
}

Signals mean_of_cases(const Signals& signals) {
  Signals mean = select_cases(signals, {0});
  const std::size_t size = signals.values_per_case();
  for (const auto part : {&Signals::base, &Signals::delta}) {
    for (std::size_t i = 0; i < size; ++i) {
      Complex sum = 0;
      double count = 0;
      for (std::size_t c = 0; c < signals.cases.size(); ++c) {
        const Complex value = (signals.*part)[c * size + i];
        sum += is_known(value) ? value : 0;
        count += is_known(value) ? 1 : 0;
      }
      (mean.*part)[i] = count > 0 ? sum / count : not_read;
    }
  }
  return mean;
}

std::vector<std::size_t> find_cases(const Signals& signals, const std::string& name) {
  for (const auto field : {&CaseInfo::name, &CaseInfo::group, &CaseInfo::label}) {
    std::vector<std::size_t> found;
    for (std::size_t c = 0; c < signals.cases.size(); ++c)
      if (signals.cases[c].*field == name) found.push_back(c);
    if (!found.empty()) return found;
  }
  std::vector<std::string> names;
  for (const CaseInfo& info : signals.cases) names.push_back(info.name);
  throw InputError("{}: there is no case {}{}", signals.source, excerpt(name), suggestion(name, names));
}

void require_one_specimen(const Signals& signals, const std::string& purpose) {
  if (signals.cases.empty()) throw InputError("{}: there are no cases in it", signals.source);
  const CaseInfo& first = signals.cases.front();
  for (const CaseInfo& other : signals.cases)
    if (other.name != first.name && (first.group.empty() || other.group != first.group))
      throw InputError("{}: {} must be one case or the repeats of one group, but it has {} and {}",
                       signals.source, purpose, excerpt(first.name), excerpt(other.name));
}

std::string source_name(const Signals& signals) {
  return std::filesystem::path(signals.source).filename().string();
}

}  // namespace foucault
