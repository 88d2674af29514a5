#include <algorithm>
#include <cmath>

#include "foucault/indications/survey_output.h"
#include "foucault/report/thinning.h"

namespace foucault::indications {
namespace {

using report::Plot;
using report::Series;
using Style = Series::Style;

constexpr std::size_t most_cases_charted = 6;
constexpr std::size_t most_figures = 200;
constexpr std::size_t most_labels = 25;

void add_point(Series& series, double x, double y) {
  series.x.push_back(x);
  series.y.push_back(y);
}

Series path_through(const std::vector<Complex>& values, Series series) {
  for (const std::size_t i : report::spread_evenly(values.size(), 160))
    add_point(series, values[i].real(), values[i].imag());
  return series;
}

report::Axis screen_axis(std::string_view way, const std::string& unit) {
  return {unit.empty() ? std::string(way) : fmt::format("{} ({})", way, unit)};
}

Plot screen(std::string title, const std::string& unit) {
  return {.title = std::move(title),
          .x = screen_axis("horizontal", unit),
          .y = screen_axis("vertical", unit),
          .equal_scales = true};
}

std::string depth_text(const Depth& depth) {
  return depth.side == Side::through ? "through"
                                     : fmt::format("{:.0f} % {}", depth.percent, name_of(depth.side));
}

void add_calibration(report::Page& page, const Survey& survey, std::size_t series) {
  const Calibration& calibration = survey.calibrations.at(series);
  Series curve{"curve"}, marks{.name = "standard", .style = Style::marked},
      flaws{.name = "flaws found", .style = Style::points};
  for (const Calibration::Point& point : calibration.curve()) {
    add_point(curve, point.phase_deg, point.depth.percent);
    if (point.is_read) add_point(marks, point.phase_deg, point.depth.percent);
  }
  const double middle = (curve.x.front() + curve.x.back()) / 2;
  for (const Indication& found : survey.indications)
    if (found.depth && found.reading.series == series)
      add_point(flaws, middle + std::remainder(found.reading.phase_deg - middle, 360), found.depth->percent);
  page.figure(Plot{"Phase to depth, " + survey.series_name(series),
                   "Flaws on the probe's side of the wall lie below 40°, and those on the far side above.",
                   {"phase (°)"},
                   {"depth (% of the wall)"},
                   {curve, marks, flaws}});
  Plot figures = screen("The standard's flaws", "V");
  for (const Mark& mark : calibration.marks()) {
    std::vector<Complex> values = mark.figure.smoothed(mark.smoothing_mm);
    const Complex null = (values.front() + values.back()) / 2.0;
    for (Complex& value : values) value = calibration.on_screen(value - null);
    figures.series.push_back(path_through(values, {depth_text(mark.depth)}));
  }
  page.figure(figures);
}

/// A pull on the screen, about its median.
std::vector<Complex> shown_pull(const Survey& survey, const Pull& pull, std::size_t series) {
  std::vector<Complex> values = pull.series[series];
  const Complex null = median_of(values);
  const auto calibration = survey.calibrations.find(series);
  for (Complex& value : values)
    value =
        calibration == survey.calibrations.end() ? value - null : calibration->second.on_screen(value - null);
  return values;
}

void add_c_scan(report::Page& page, const Survey& survey, std::size_t case_index, std::size_t series) {
  const Pull& pull = survey.pulls[case_index];
  report::Image image{
      .title = fmt::format("{}: {}", survey.header.cases[case_index].name, survey.series_name(series)),
      .x = report::Axis{"x (mm)"},
      .y = report::Axis{"z (mm)"},
      .value_title = screen_axis("distance from the null", survey.unit(series)).title,
      .x_values = pull.x_mm};
  for (const Pull::Line& line : pull.lines) image.y_values.resize(line.last, line.z_mm);
  for (const Complex value : shown_pull(survey, pull, series)) image.values.push_back(std::abs(value));
  page.figure(image, report::Page::Width::full);
}

void add_strip_chart(report::Page& page, const Survey& survey, std::size_t case_index, std::size_t series,
                     bool is_vertical, bool has_supports) {
  const Pull& pull = (has_supports ? survey.pulls : survey.without_supports)[case_index];
  const std::vector<Complex> values = shown_pull(survey, pull, series);
  const auto part_at = [&](std::size_t i) { return is_vertical ? values[i].imag() : values[i].real(); };
  const std::string_view way = is_vertical ? "vertical" : "horizontal";
  Plot plot{
      .title = fmt::format("{}: {}, {}{}", survey.header.cases[case_index].name, survey.series_name(series),
                           way, has_supports ? "" : ", without the supports"),
      .x = report::Axis{"x (mm)"},
      .y = screen_axis(way, survey.unit(series)),
      .series = {{}}};
  for (const Pull::Line& line : pull.lines) {
    if (line.first > 0) add_point(plot.series[0], pull.x_mm[line.first], not_a_number);
    for (std::size_t i = line.first; i < line.last; ++i) add_point(plot.series[0], pull.x_mm[i], part_at(i));
  }
  for (const Kind kind : {Kind::flaw, Kind::unknown, Kind::other, Kind::support}) {
    Series marks{.name = kind == Kind::unknown ? "indication" : std::string(name_of(kind)),
                 .style = Style::points};
    for (const Indication& found : survey.indications) {
      if (found.case_index != case_index || found.kind != kind || (kind == Kind::support && !has_supports))
        continue;
      double top = -infinity;
      for (auto x = std::ranges::lower_bound(pull.x_mm, found.x_mm - found.length_mm);
           x != pull.x_mm.end() && *x <= found.x_mm + found.length_mm; ++x)
        top = std::max(top, part_at(x - pull.x_mm.begin()));
      add_point(marks, found.x_mm, top);
      if (survey.indications.size() <= most_labels)
        marks.labels.push_back(std::to_string(&found - survey.indications.data() + 1));
    }
    if (!marks.x.empty()) plot.series.push_back(std::move(marks));
  }
  page.figure(plot, report::Page::Width::full);
}

void add_figures(report::Page& page, const Survey& survey) {
  std::size_t drawn = 0, supports = 0;
  for (const Indication& found : survey.indications) {
    if (found.kind == Kind::support && supports++ > 0) continue;
    if (drawn++ == most_figures) return page.paragraph(fmt::format("The first {} are drawn.", most_figures));
    const Reading& reading = found.reading;
    const std::string verdict = found.depth                   ? depth_text(*found.depth)
                                : found.kind == Kind::unknown ? "indication"
                                                              : std::string(name_of(found.kind));
    Plot plot = screen(
        fmt::format("{}. At {:.1f} mm: {}", &found - survey.indications.data() + 1, found.x_mm, verdict),
        survey.unit(reading.series));
    plot.caption =
        fmt::format("{}: {} {} at {:.0f}°.{}", survey.header.cases[found.case_index].name,
                    report::rounded(reading.peak_to_peak), survey.unit(reading.series), reading.phase_deg,
                    found.kind == Kind::support ? " The other supports are not drawn." : "");
    plot.series = {path_through(found.figure, {.group = "figure"}),
                   path_through({found.chord.first, found.chord.second},
                                {.style = Style::line_and_points, .group = "chord"})};
    page.figure(plot);
  }
}

}  // namespace

void add_strip_charts(report::Page& page, const Survey& survey) {
  for (std::size_t i = 0; i < std::min(survey.pulls.size(), most_cases_charted); ++i) {
    const Pull& pull = survey.pulls[i];
    // That of the case's clearest indication.
    Reading clearest{survey.reported_series.front()};
    bool has_supports = false;
    for (const Indication& found : survey.indications) {
      if (found.case_index != i) continue;
      has_supports |= found.kind == Kind::support;
      if (found.reading.signal_to_noise > clearest.signal_to_noise) clearest = found.reading;
    }
    if (pull.series[clearest.series].empty()) continue;
    if (pull.is_raster) {
      add_c_scan(page, survey, i, clearest.series);
      continue;
    }
    for (const bool is_vertical : {true, false})
      add_strip_chart(page, survey, i, clearest.series, is_vertical, true);
    if (has_supports) add_strip_chart(page, survey, i, clearest.series, true, false);
  }
  if (survey.pulls.size() > most_cases_charted)
    page.paragraph(
        fmt::format("The first {} of {} cases are drawn.", most_cases_charted, survey.pulls.size()));
}

report::Page survey_page(const Survey& survey) {
  report::Page page(std::filesystem::path(survey.header.source).filename().string(),
                    is_simulated(survey.header) ? "Indications in simulated signals" : "Indications");
  const auto count_of = [&](Kind kind) {
    return std::ranges::count(survey.indications, kind, &Indication::kind);
  };
  std::vector<report::KeyFigure> figures{
      {"Indications", std::to_string(std::ssize(survey.indications) - count_of(Kind::support)),
       fmt::format("and {} supports", count_of(Kind::support))}};
  if (count_of(Kind::flaw) > 0) {
    const auto percent_of = [](const Indication& found) { return found.depth.value_or(Depth()).percent; };
    const Indication& deepest = *std::ranges::max_element(survey.indications, {}, percent_of);
    figures.push_back({"Flaws", std::to_string(count_of(Kind::flaw)), "by their phase"});
    figures.push_back({"Deepest", fmt::format("{:.0f} %", percent_of(deepest)),
                       fmt::format("of the wall, at {:.1f} mm", deepest.x_mm)});
  }
  page.key_figures(figures);
  for (const std::string& note : survey.notes) page.warning(note);
  page.section("Strip charts");
  add_strip_charts(page, survey);
  if (!survey.calibrations.empty()) {
    page.section("Calibration");
    for (const std::size_t i : report::spread_evenly(survey.reported_series.size(), 2))
      add_calibration(page, survey, survey.reported_series[i]);
  }
  if (survey.indications.empty()) return page;
  page.section("List");
  page.table(survey_table(survey));
  page.section("Lissajous figures");
  add_figures(page, survey);
  return page;
}

}  // namespace foucault::indications
