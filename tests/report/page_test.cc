#include "foucault/report/page.h"

#include <algorithm>
#include <cmath>

#include "foucault/report/setup_drawing.h"
#include "foucault/report/signal_plots.h"
#include "foucault/report/signals_report.h"
#include "foucault/report/thinning.h"
#include "foucault/support/random.h"
#include "harness.h"

using namespace foucault;
using namespace foucault::report;
using testing::mentions;

namespace {

Signals wavy_signals(std::size_t cases, std::size_t positions) {
  Signals signals{.frequencies_hz = {1e3}, .channels = channels_called({"coil.Z"})};
  for (std::size_t i = 0; i < positions; ++i) signals.x_mm.push_back(0.1 * i);
  for (std::size_t i = 0; i < cases; ++i) {
    signals.cases.push_back({"case-" + std::to_string(i), i == 7 ? "rare" : "common"});
    for (const double x : signals.x_mm) signals.delta.push_back(std::polar(2e-3, x + i));
  }
  signals.base.assign(signals.delta.size(), 1.0);
  return signals;
}

std::size_t report_size(const Signals& signals) {
  Page page("size");
  add_signal_figures(page, signals);
  add_signal_details(page, signals);
  return page.html().size();
}

std::pair<double, double> extent(const std::vector<double>& values) {
  return {*std::min_element(values.begin(), values.end()), *std::max_element(values.begin(), values.end())};
}

}  // namespace

TEST_CASE("users' text stays text in every block") {
  const std::string text = "</script><i>";
  Page page(text, text);
  page.section(text);
  page.paragraph(text);
  page.warning(text);
  page.list({text});
  page.listing(text, text);
  page.key_figures({{text, text, text}});
  page.table({text, {text}, {{text}}, text});
  page.figure(Plot{text, text, {text}, {text}, {{.name = text, .x = {1}, .y = {2}, .labels = {text}}}});
  page.figure(HeatMap{text, text, text, text, {text}, {text}, {1}});
  page.figure(Image{text, text, {text}, {text}, text, {0}, {0}, {1}});
  CHECK_FALSE(mentions(page.html(), "<i>"));
  CHECK(mentions(page.html(), "&lt;/script&gt;&lt;i&gt;"));
  CHECK(mentions(page.html(), "\\u003c/script>\\u003ci>"));
}

TEST_CASE("a page carries Vega's licence") { CHECK(mentions(Page("").html(), "UW Interactive Data Lab")); }

TEST_CASE("a report stays small for many cases and for long scans") {
  CHECK(report_size(wavy_signals(20'000, 50)) < 1'000'000);
  CHECK(report_size(wavy_signals(10, 100'000)) < 1'000'000);
}

TEST_CASE("thinning keeps a curve's ends, peaks and gaps") {
  Random random(1);
  for (int trial = 0; trial < 20; ++trial) {
    Series series;
    const std::size_t size = 500 + random.below(5000), spike = random.below(size / 2), gap = size - 9;
    for (std::size_t i = 0; i < size; ++i) {
      series.x.push_back(i);
      series.y.push_back(i == spike ? -50 : i == gap ? not_a_number : random.normal());
    }
    const auto kept = points_to_draw(series, 100);
    CHECK(kept.size() < 130);
    for (const std::size_t i : {std::size_t{0}, spike, gap, size - 1})
      CHECK(std::binary_search(kept.begin(), kept.end(), i));
  }
}

TEST_CASE("binning an image keeps its peak in place") {
  Image image;
  for (int row = 0; row < 300; ++row)
    for (int column = 0; column < 200; ++column) {
      image.x_values.push_back(column);
      image.y_values.push_back(row);
      image.values.push_back(row == 151 && column == 33 ? -9 : 1);
    }
  const BinnedImage grid = binned(image, 100);
  REQUIRE(grid.values.size() == 100 * 100);
  CHECK(grid.values[50 * 100 + 16] == -9);
  CHECK(std::count(grid.values.begin(), grid.values.end(), 1.0) == 100 * 100 - 1);
}

TEST_CASE("the cases drawn include a rare class") {
  const auto chosen = representative_cases(wavy_signals(1000, 2), 10);
  CHECK(chosen.size() == 10);
  CHECK(std::count(chosen.begin(), chosen.end(), 7) == 1);
}

TEST_CASE("axes name the quantity and carry the unit's prefix") {
  const std::size_t first = 0;
  const Plot plane = impedance_plane(scan_traces(wavy_signals(1, 5), {&first, 1}, 0, 0));
  CHECK(plane.x.title == "ΔR (mΩ)");
  CHECK(plane.y.title == "ΔX (mΩ)");
  CHECK(plane.series[0].x[0] == Approx(2));
  CHECK(plane.equal_scales);
  CHECK(frequency_text(1.5e6) == "1.5 MHz");
  CHECK(rounded(3790) == "3790");
  CHECK(rounded(-0.012345) == "-0.0123");
}

TEST_CASE("a sweep's changes are divided by the angular frequency in the impedance plane") {
  const TraceSet set{
      .channel = channel_called("coil.Z"),
      .is_sweep = true,
      .traces = {{"sweep", {1e3, 1e6}, {Complex(0, -2 * pi * 4e-3), Complex(0, -2 * pi * 5)}}}};
  const Plot plane = impedance_plane(set);
  CHECK(plane.y.title == "ΔX/ω (µH)");
  CHECK(plane.series[0].y[0] == Approx(-4));
  CHECK(plane.series[0].y[1] == Approx(-5));
}

TEST_CASE("only whole readings that span a decade get a logarithmic axis") {
  TraceSet set{.channel = channel_called("coil.Z"),
               .is_change = false,
               .is_sweep = true,
               .traces = {{"sweep", {1, 2}, {8, 8.1}}}};
  CHECK_FALSE(deviation_curves(set, Component::real).y.logarithmic);
  set.traces[0].values[1] = 800;
  CHECK(deviation_curves(set, Component::real).y.logarithmic);
}

TEST_CASE("a raster's trace is the line through its peak, in order and without unread points") {
  const Signals raster{.x_mm = {2, 1, 0, 2, 1, 0}, .z_mm = {0, 0, 0, 1, 1, 1}};
  const std::vector<Complex> values{not_a_number, 1, 1, 9, not_a_number, 2};
  const Trace trace = trace_of(raster, values, values, false);
  CHECK(trace.along == std::vector{0.0, 2.0});
  CHECK(trace.values == std::vector<Complex>{2, 9});
}

TEST_CASE("a bobbin is drawn with its gap to the wall") {
  Inspection inspection{{{Geometry::tube, 10e-3, {{1e-3, {1e6}}}}}};
  inspection.setup.probe.coils = {{"bobbin", 7e-3, 9e-3, 4e-3, 70, 1}};
  inspection.setup.scan.x_mm = {5};
  const Plot plot = setup_drawing(inspection);
  REQUIRE(plot.regions.size() == 2);
  CHECK(extent(plot.regions[0].y).second == Approx(1));
  CHECK(extent(plot.regions[1].x).first == Approx(3));
  CHECK(extent(plot.regions[1].y).first == Approx(-3));
  CHECK(extent(plot.regions[1].y).second == Approx(-1));
}
