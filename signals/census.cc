#include "foucault/signals/census.h"

#include <algorithm>

namespace foucault {

namespace {

void widen(std::map<std::string, std::pair<double, double>>& spans, const std::string& key,
           std::optional<double> value) {
  if (!value) return;
  auto& [lowest, highest] = spans.try_emplace(key, *value, *value).first->second;
  lowest = std::min(lowest, *value);
  highest = std::max(highest, *value);
}

}  // namespace

void Census::add(const CaseInfo& info) {
  ++cases;
  ++origins[info.origin];
  ++references[info.reference];
  if (info.is_test) ++test_cases;
  if (!info.label.empty()) ++labels[info.label];
  if (!info.group.empty()) groups.insert(info.group);
  for (const auto& [key, value] : info.numbers) widen(spans, key, value);
  if (info.analyzer_open) ++analyzer[*info.analyzer_open ? "open on" : "open off"];
  if (info.analyzer_short) ++analyzer[*info.analyzer_short ? "short on" : "short off"];
  widen(corrections, "stray capacitance (pF)", info.stray_capacitance_pf);
  widen(corrections, "wire resistance (ohm)", info.wire_resistance_ohm);
  for (const auto& [key, series] : info.series) {
    if (series.drift_ohm) widen(corrections, "drift (ohm)", series.drift_ohm);
    if (series.rotation) widen(corrections, "rotation (degrees)", *series.rotation / degree);
    if (!series.notch_gain) continue;
    widen(corrections, "notch gain", std::abs(*series.notch_gain));
    widen(corrections, "notch phase (degrees)", std::arg(*series.notch_gain) / degree);
  }
}

}  // namespace foucault
