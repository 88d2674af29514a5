#include <nlohmann/json.hpp>

#include "foucault/detection/output/summaries.h"
#include "foucault/detection/pod_output.h"
#include "foucault/inverse/output/json.h"
#include "foucault/report/text_table.h"

namespace foucault::detection {
namespace {

using inverse::Json;

std::string curve_text(const PodCurve& curve, const Trials& trials, const std::string& method,
                       const std::vector<report::Table>& tables) {
  std::string text;
  for (const auto& [label, value, note] : size_figures(curve, trials))
    text += fmt::format("{:<8}{:<9} {}\n", label, value, note);
  text += '\n' + report::wrapped(method);
  for (const report::Table& table : tables)
    if (!table.rows.empty()) text += '\n' + report::table_text(table);
  for (const std::string& doubt : curve.doubts) text += '\n' + report::wrapped("Doubt: " + doubt);
  return text;
}

Json curve_json(const PodCurve& curve, const Trials& trials, bool is_simulated) {
  Json json{{"a50", curve.a50},
            {"a90", curve.a90},
            {"a90_95", curve.a90_95},
            {"size", trials.size_name},
            {"flaws", std::lround(trials.flaw_count())},
            {"simulated", is_simulated},
            {"doubts", curve.doubts}};
  for (const auto& [pod, size, bound] : curve.points)
    json["curve"].push_back({{"pod", pod}, {"size", size}, {"bound", bound}});
  return json;
}

}  // namespace

std::string pod_text(const PodCurve& curve, const Trials& trials, const PodOptions& options) {
  return curve_text(curve, trials, method_text(curve, trials, options), {check_table(curve)});
}

std::string pod_text(const ModelAssistedPod& result) {
  return curve_text(result.curve, result.trials, fmt::format("{} {}", simulated_notice, method_text(result)),
                    {setting_table(result), cost_table(result), operating_table(result)});
}

std::string pod_json(const PodCurve& curve, const Trials& trials) {
  Json json = curve_json(curve, trials, false);
  if (curve.a90_95_wald) json["a90_95_wald"] = *curve.a90_95_wald;
  if (const auto& line = curve.line)
    json["line"] = {{"intercept", line->intercept}, {"slope", line->slope}, {"scatter", line->scatter}};
  if (curve.false_calls) json["false_calls"] = *curve.false_calls;
  json["checks"] = Json::array();
  for (const Check& check : curve.checks)
    json["checks"].push_back(
        {{"assumption", check.assumption}, {"p_value", check.p_value}, {"holds", check.holds()}});
  return inverse::json_text(json);
}

std::string pod_json(const ModelAssistedPod& result) {
  const auto setting_json = [](const Setting& setting) {
    return Json{
        {"channel", setting.channel.name}, {"frequency_hz", setting.frequency_hz}, {"a90", setting.a90}};
  };
  Json json = curve_json(result.curve, result.trials, true);
  json.update(setting_json(result.setting));
  json.update(
      {{"threshold", result.threshold}, {"false_calls", result.false_calls}, {"effects", result.effects}});
  for (const char* list : {"settings", "costs", "operating_points"}) json[list] = Json::array();
  for (const Setting& setting : result.settings) json["settings"].push_back(setting_json(setting));
  for (const Cost& cost : result.costs) {
    Json& entry = json["costs"].emplace_back(Json{{"name", cost.name}, {"a90_without", cost.a90_without}});
    if (cost.best_value && cost.worst_value && cost.a90_at_worst)
      entry.update({{"best_value", *cost.best_value},
                    {"worst_value", *cost.worst_value},
                    {"a90_at_worst", *cost.a90_at_worst}});
  }
  for (const OperatingPoint& point : result.operating_points)
    json["operating_points"].push_back(
        {{"false_calls", point.false_calls}, {"threshold", point.threshold}, {"a90", point.a90}});
  return inverse::json_text(json);
}

}  // namespace foucault::detection
