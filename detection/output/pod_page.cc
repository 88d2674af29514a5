#include <algorithm>
#include <cmath>

#include "foucault/detection/curves/response_fit.h"
#include "foucault/detection/output/summaries.h"
#include "foucault/detection/pod_output.h"

namespace foucault::detection {
namespace {

using report::Plot;
using report::Series;
using Style = Series::Style;

void add_point(Series& series, double x, double y) {
  series.x.push_back(x);
  series.y.push_back(y);
}

report::Axis axis_on(const std::string& name, Scale scale) { return {name, scale == Scale::log}; }

/// A level line over all sizes.
Series level_line(std::string name, const Trials& trials, double level, Style style) {
  const auto [smallest, largest] = std::ranges::minmax(trials.flawed, {}, &Trial::size);
  return {std::move(name), {smallest.size, largest.size}, {level, level}, style};
}

/// The share of hits in groups of neighbouring sizes.
Series grouped_hits(std::vector<Trial> trials) {
  std::ranges::sort(trials, {}, &Trial::size);
  const std::size_t group = std::max<std::size_t>(10, trials.size() / 12);
  Series series{.name = "share found, by groups of sizes", .style = Style::marked};
  for (std::size_t first = 0, last = 0; first < trials.size(); first = last) {
    last = first + 2 * group > trials.size() ? trials.size() : first + group;
    while (last < trials.size() && trials[last].size == trials[last - 1].size) ++last;
    double hits = 0, weight = 0;
    for (std::size_t i = first; i < last; ++i)
      hits += trials[i].weight * trials[i].outcome, weight += trials[i].weight;
    add_point(series, trials[(first + last) / 2].size, hits / weight);
  }
  return series;
}

Plot curve_plot(const PodCurve& curve, const Trials& trials, const PodOptions& options) {
  const auto [smallest, largest] = std::ranges::minmax(trials.flawed, {}, &Trial::size);
  Series fitted{"fitted"}, bound{.name = "confidence bound", .style = Style::dashed};
  for (const auto& [pod, size, upper] : curve.points)
    for (const auto& [series, x] : {std::pair(&fitted, size), {&bound, upper}})
      if (x > 0.7 * std::min(smallest.size, curve.a50) && x < 1.3 * std::max(largest.size, curve.a90_95))
        add_point(*series, x, pod);
  std::vector<Trial> hits = trials.flawed;
  Series each{.name = "each flaw", .style = Style::points};
  for (Trial& trial : hits) {
    if (options.threshold) trial.outcome = trial.outcome > *options.threshold ? 1 : 0;
    add_point(each, trial.size, trial.outcome);
  }
  const report::Axis probability{.title = "probability of detection", .limits = {{-0.04, 1.04}}};
  return {.title = "Probability of detection",
          .caption = "The groups should scatter about the fitted curve, and not leave it at either end.",
          .x = axis_on(trials.size_name, options.size_scale),
          .y = probability,
          .series = {level_line("", trials, 0.9, Style::guide),
                     fitted,
                     bound,
                     each,
                     grouped_hits(hits),
                     {.x = {curve.a90_95},
                      .y = {0.9},
                      .style = Style::crosses,
                      .group = bound.name,
                      .labels = {"a90/95"}}}};
}

Plot response_plot(const Trials& trials, const PodOptions& options) {
  Series read{.name = "responses", .style = Style::points},
      censored{.name = "censored", .style = Style::points};
  for (const auto& [size, response, weight] : trials.flawed)
    add_point(is_censored(response, options) ? censored : read, size,
              std::clamp(response, options.floor.value_or(-infinity), options.ceiling.value_or(infinity)));
  Plot plot{.title = "Response against size",
            .x = axis_on(trials.size_name, options.size_scale),
            .y = axis_on(trials.outcome_name, options.response_scale),
            .series = {read, level_line("threshold", trials, options.threshold.value_or(0), Style::dashed)}};
  if (!censored.x.empty()) plot.series.push_back(censored);
  return plot;
}

void add_response_plots(report::Page& page, const ResponseLine& line, const Trials& trials,
                        const PodOptions& options) {
  const auto mean_at = [&](double size) {
    return line.intercept + line.slope * on_scale(size, options.size_scale);
  };
  Plot plot = response_plot(trials, options);
  Series& fitted =
      plot.series.emplace_back(level_line("line, with 90 % of the scatter", trials, 0, Style::line));
  for (std::size_t i = 0; i < 2; ++i) {
    const double mean = mean_at(fitted.x[i]), reach = normal_quantile(0.95) * line.scatter;
    fitted.y[i] = from_scale(mean, options.response_scale);
    fitted.low.push_back(from_scale(mean - reach, options.response_scale));
    fitted.high.push_back(from_scale(mean + reach, options.response_scale));
  }
  page.figure(plot);

  Series residuals{.style = Style::points};
  for (const auto& [size, response, weight] : trials.flawed)
    if (!is_censored(response, options))
      add_point(residuals, size, (on_scale(response, options.response_scale) - mean_at(size)) / line.scatter);
  const report::Axis deviations{"residual (standard deviations)"};
  page.figure(Plot{"Residuals",
                   "They should form a level band of even width, with no bend or funnel.",
                   plot.x,
                   deviations,
                   {level_line("", trials, 0, Style::guide), residuals}});
  std::ranges::sort(residuals.y);
  for (std::size_t i = 0; i < residuals.x.size(); ++i)
    residuals.x[i] = normal_quantile((i + 0.5) / residuals.x.size());
  const std::vector<double> ends{residuals.x.front(), residuals.x.back()};
  const report::Axis quantiles{"normal quantile"};
  page.figure(Plot{"Normal quantiles",
                   "Normal scatter lies along the line. Censored responses are left out.",
                   quantiles,
                   deviations,
                   {{"", ends, ends, Style::guide}, residuals}});

  for (const Scale size_scale : {Scale::log, Scale::linear})
    for (const Scale response_scale : {Scale::linear, Scale::log}) {
      PodOptions other = options;
      other.size_scale = size_scale;
      other.response_scale = response_scale;
      if (size_scale == options.size_scale && response_scale == options.response_scale) continue;
      const auto word = [](Scale scale) { return scale == Scale::log ? "log" : "linear"; };
      plot = response_plot(trials, other);
      plot.title =
          fmt::format("With --size-scale {} --response-scale {}", word(size_scale), word(response_scale));
      plot.caption = "Choose the scales on which the points lie straightest.";
      page.figure(plot);
    }
}

report::Page page_with_sizes(const PodCurve& curve, const Trials& trials, const std::string& subtitle) {
  report::Page page(std::filesystem::path(trials.source).filename().string(), subtitle);
  page.key_figures(size_figures(curve, trials));
  for (const std::string& doubt : curve.doubts) page.warning(doubt);
  return page;
}

void add_operating_plots(report::Page& page, const ModelAssistedPod& result) {
  const report::Axis rate{"false calls (% of sound scans)", true};
  Plot pods{.title = "Detection against false calls", .x = rate, .y = {"probability of detection"}};
  const report::Axis size{result.trials.size_name};
  Plot sizes{.title = "a90 against false calls",
             .x = rate,
             .y = size,
             .series = {{.style = Style::line_and_points}}};
  for (std::size_t i = 0; i < result.sample_sizes.size(); ++i) {
    Series& series = pods.series.emplace_back(
        Series{.name = fmt::format("{} = {:.3g}", result.trials.size_name, result.sample_sizes[i]),
               .style = Style::line_and_points});
    for (const OperatingPoint& point : result.operating_points)
      add_point(series, 100 * point.false_calls, point.pods[i]);
  }
  for (const OperatingPoint& point : result.operating_points)
    add_point(sizes.series[0], 100 * point.false_calls, point.a90);
  page.figure(pods);
  page.figure(sizes);
}

}  // namespace

report::Page pod_page(const PodCurve& curve, const Trials& trials, const PodOptions& options) {
  report::Page page = page_with_sizes(curve, trials, "Probability of detection, after MIL-HDBK-1823A");
  page.paragraph(method_text(curve, trials, options));
  page.figure(curve_plot(curve, trials, options), report::Page::Width::full);
  page.section("Do the assumptions hold?");
  page.table(check_table(curve));
  if (curve.line) add_response_plots(page, *curve.line, trials, options);
  return page;
}

report::Page pod_page(const ModelAssistedPod& result) {
  report::Page page = page_with_sizes(result.curve, result.trials,
                                      "Model-assisted probability of detection, from simulated scans");
  page.warning(simulated_notice);
  page.paragraph(method_text(result));
  page.figure(curve_plot(result.curve, result.trials, {.size_scale = result.size_scale}));
  Trials responses = result.trials;
  responses.outcome_name = fmt::format("response ({})", result.setting.channel.unit());
  for (std::size_t i = 0; i < responses.flawed.size(); ++i) responses.flawed[i].outcome = result.responses[i];
  page.figure(response_plot(responses, {result.size_scale, Scale::log, result.threshold}));
  if (!result.settings.empty()) page.table(setting_table(result));
  page.section("What costs most");
  report::Table costs = cost_table(result);
  costs.title.clear();
  page.table(costs);
  page.paragraph(fmt::format("The effects, as standard deviations: {}.", result.effects));
  page.section("False calls");
  add_operating_plots(page, result);
  page.table(operating_table(result));
  return page;
}

}  // namespace foucault::detection
