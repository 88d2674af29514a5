#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "foucault/indications/survey_output.h"
#include "foucault/inverse/output/json.h"
#include "foucault/report/text_table.h"
#include "foucault/signals/storage/case_columns.h"

namespace foucault::indications {
namespace {

using inverse::Json;

Json reading_json(const Survey& survey, const Reading& reading) {
  return {{"channel", survey.channel(reading.series).name},
          {"frequency_hz", survey.frequency_hz(reading.series)},
          {"peak_to_peak", reading.peak_to_peak},
          {"unit", survey.unit(reading.series)},
          {"phase_deg", reading.phase_deg},
          {"signal_to_noise", reading.signal_to_noise}};
}

Json indication_json(const Survey& survey, const Indication& found) {
  Json json{{"case", survey.header.cases[found.case_index].name},
            {"kind", name_of(found.kind)},
            {"x_mm", found.x_mm}};
  if (found.z_mm) json["z_mm"] = *found.z_mm;
  json["length_mm"] = found.length_mm;
  json.update(reading_json(survey, found.reading));
  if (!survey.calibrations.empty())
    json.update({{"depth_percent", nullptr}, {"depth_noise_percent", nullptr}, {"side", nullptr}});
  if (found.depth)
    json.update({{"depth_percent", found.depth->percent},
                 {"depth_noise_percent", found.depth_noise_percent},
                 {"side", name_of(found.depth->side)}});
  json["doubts"] = found.doubts;
  return json;
}

std::string csv_cell(const Json& value) {
  if (value.is_number()) return fmt::format("{:.8g}", value.get<double>());
  if (value.is_array())
    return text_to_cell(fmt::to_string(fmt::join(value.get<std::vector<std::string>>(), "; ")));
  // In ASCII, which every spreadsheet keeps.
  return value.is_string() ? text_to_cell(value == "Ω"     ? "ohm"
                                          : value == "Ω/m" ? "ohm/m"
                                                           : value.get<std::string>())
                           : "";
}

}  // namespace

report::Table survey_table(const Survey& survey) {
  report::Table table{.header = {"No.", "Case", "x (mm)", "z (mm)", "Kind", "Channel", "Peak to peak",
                                 "Phase (°)", "Wall (%)", "Side", "Doubts"}};
  for (const Indication& found : survey.indications) {
    const Reading& reading = found.reading;
    table.rows.push_back(
        {std::to_string(table.rows.size() + 1),
         survey.pulls.size() > 1 ? survey.header.cases[found.case_index].name : "",
         fmt::format("{:.1f}", std::round(10 * found.x_mm) / 10 + 0.0),
         found.z_mm ? fmt::format("{:.1f}", *found.z_mm) : "",
         found.kind == Kind::unknown ? "" : std::string(name_of(found.kind)),
         survey.reported_series.size() > 1 ? survey.channel(reading.series).name : "",
         fmt::format("{} {}", report::rounded(reading.peak_to_peak), survey.unit(reading.series)),
         fmt::format("{:.0f}", reading.phase_deg),
         found.depth
             ? fmt::format("{:.0f} ± {:.0f}", found.depth->percent, std::ceil(found.depth_noise_percent))
             : "",
         found.depth ? std::string(name_of(found.depth->side)) : "",
         fmt::to_string(fmt::join(found.doubts, "; "))});
  }
  for (std::size_t column = table.header.size(); column-- > 0;) {
    if (std::ranges::any_of(table.rows, [&](const auto& row) { return !row[column].empty(); })) continue;
    table.header.erase(table.header.begin() + column);
    for (std::vector<std::string>& row : table.rows) row.erase(row.begin() + column);
  }
  const std::size_t series = survey.reported_series.front();
  table.caption = fmt::format("Read in {}{}. ", survey.series_name(series),
                              survey.reported_series.size() > 1 ? " and the other channels" : "");
  table.caption +=
      survey.calibrations.empty()
          ? "Phase is clockwise from the left, with no rotation."
          : "The ± is the noise's part alone: a flaw of another shape than the standard's errs by more.";
  return table;
}

std::string survey_text(const Survey& survey) {
  const report::Table table = survey_table(survey);
  return (table.rows.empty() ? "No indication stands above the noise.\n" : report::table_text(table)) +
         report::wrapped(table.caption);
}

std::string survey_json(const Survey& survey) {
  Json list = Json::array();
  for (const Indication& found : survey.indications) {
    Json& json = list.emplace_back(indication_json(survey, found));
    for (const Reading& reading : found.all_readings)
      json["readings"].push_back(reading_json(survey, reading));
  }
  return inverse::json_text(list);
}

std::string survey_csv(const Survey& survey) {
  static const std::vector<std::string> columns{"case",
                                                "kind",
                                                "x_mm",
                                                "z_mm",
                                                "length_mm",
                                                "channel",
                                                "frequency_hz",
                                                "peak_to_peak",
                                                "unit",
                                                "phase_deg",
                                                "signal_to_noise",
                                                "depth_percent",
                                                "depth_noise_percent",
                                                "side",
                                                "doubts"};
  std::string text = fmt::format("{}\n", fmt::join(columns, ","));
  for (const Indication& found : survey.indications) {
    Json json = indication_json(survey, found);
    for (const std::string& column : columns)
      text += csv_cell(json[column]) + (column == columns.back() ? '\n' : ',');
  }
  return text;
}

}  // namespace foucault::indications
