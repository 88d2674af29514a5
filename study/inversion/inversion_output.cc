#include "foucault/study/inversion/inversion_output.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "foucault/inverse/fit/estimate_text.h"
#include "foucault/inverse/output/json.h"

namespace foucault {
namespace {

inverse::Json fit_estimates_json(const std::vector<fit::Estimate>& estimates) {
  inverse::Json numbers = inverse::Json::object();
  for (const fit::Estimate& estimate : estimates)
    numbers[estimate.key] = {{"value", estimate.value}, {"low", estimate.low}, {"high", estimate.high}};
  return numbers;
}

inverse::Json corners_json(const Polygon& polygon) {
  inverse::Json corners = inverse::Json::array();
  for (const auto& [x, depth] : polygon) corners.push_back({x, depth});
  return corners;
}

inverse::Json shape_json(const ShapeFit& shape) {
  inverse::Json entry{{"candidate", shape.name},
                      {"label", shape.label},
                      {"parameters", fit_estimates_json(shape.fit.estimates)},
                      {"rms_of_peak", shape.fit.rms_of_peak},
                      {"support", shape.fit.support}};
  if (!shape.outline) return entry;
  entry["outline_mm"] = corners_json(shape.outline->corners);
  entry["band_mm"] = {{"inner", corners_json(shape.outline->inner)},
                      {"outer", corners_json(shape.outline->outer)}};
  entry.update(fit_estimates_json(shape.outline->measures()));
  return entry;
}

std::string case_text(const CaseInversion& result) {
  if (result.shapes.empty()) return fmt::format("{}: not fitted: {}\n", result.name, result.failure);
  const ShapeFit& best = result.shapes.front();
  // A lone table with no defects is called "sound", which would read as a verdict on a thinned wall.
  const bool names_shape = result.shapes.size() > 1 || !best.inspection.defects.empty();
  std::string text = fmt::format("{}: {}residual {}{}\n", result.name, names_shape ? best.name + ", " : "",
                                 residual_text(best.fit),
                                 best.fit.is_only_noise   ? ""
                                 : is_sweep_fit(best.fit) ? " of the readings"
                                                          : " of the peak");
  for (const fit::Estimate& estimate : estimates_of(best))
    text += fmt::format("  {:<32}{:>11}   90 %: {}\n", estimate.key, estimate_text(estimate, estimate.value),
                        interval_text(estimate));
  for (const auto& [channel, ohm] : best.fit.resistance_offsets_ohm)
    text += fmt::format("  fitted resistance offset of {}: {:.3g} ohm\n", channel, ohm);
  for (std::size_t rank = 0; result.shapes.size() > 1 && rank < result.shapes.size(); ++rank) {
    const ShapeFit& shape = result.shapes[rank];
    text += fmt::format("  {}. {}: support {:.0f} %, residual {}\n", rank + 1, shape.name,
                        100 * shape.fit.support, residual_text(shape.fit));
  }
  for (const fit::Doubt& doubt : best.fit.doubts) text += fmt::format("  doubt: {}\n", doubt.message);
  return text;
}

}  // namespace

std::vector<fit::Estimate> estimates_of(const ShapeFit& shape) {
  std::vector<fit::Estimate> estimates = shape.fit.estimates;
  if (shape.outline) std::ranges::copy(shape.outline->measures(), std::back_inserter(estimates));
  return estimates;
}

bool is_sweep_fit(const fit::Fit& fit) {
  return std::ranges::all_of(fit.curves, &fit::FittedCurve::is_sweep);
}

std::string residual_text(const fit::Fit& fit) {
  return fit.is_only_noise ? "only noise" : report::per_cent(fit.rms_of_peak, 2);
}

std::string inversion_json(const Inversion& inversion) {
  inverse::Json list = inverse::Json::array();
  for (const CaseInversion& result : inversion.cases) {
    if (result.shapes.empty()) {
      list.push_back(
          {{"case", result.name}, {"parameters", inverse::Json::object()}, {"error", result.failure}});
      continue;
    }
    const fit::Fit& best = result.shapes.front().fit;
    inverse::Json entry{{"case", result.name}};
    entry.update(shape_json(result.shapes.front()));
    entry["resistance_offsets_ohm"] = best.resistance_offsets_ohm;
    entry["probe_errors"] = fit_estimates_json(best.probe_errors);
    entry["doubts"] = inverse::Json::array();
    for (const fit::Doubt& doubt : best.doubts)
      entry["doubts"].push_back(
          {{"kind", word_for(doubt.kind)}, {"keys", doubt.keys}, {"message", doubt.message}});
    std::size_t solves = 0;
    for (const ShapeFit& shape : result.shapes) {
      entry["candidates"].push_back(shape_json(shape));
      solves += shape.fit.solves;
    }
    entry["solves"] = solves;
    entry["notes"] = inversion.notes;
    list.push_back(std::move(entry));
  }
  return inverse::json_text(list);
}

std::string inversion_text(const Inversion& inversion) {
  std::string text;
  for (const std::string& note : inversion.notes) text += note + '\n';
  for (const CaseInversion& result : inversion.cases) text += case_text(result);
  return text;
}

}  // namespace foucault
