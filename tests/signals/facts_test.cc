#include "foucault/signals/storage/facts.h"

#include <fmt/core.h>

#include <algorithm>

#include "foucault/signals/channels.h"
#include "foucault/signals/corrections.h"
#include "foucault/signals/known.h"
#include "foucault/signals/processing/match.h"
#include "foucault/signals/storage/csv.h"
#include "foucault/signals/storage/database.h"
#include "foucault/signals/tables/text.h"
#include "foucault/signals/write.h"
#include "foucault/support/random.h"
#include "harness.h"

namespace foucault {
namespace {

using namespace testing;

Complex any_phasor(Random& random) { return {random.normal(), random.normal()}; }

template <class Value>
std::optional<Value> perhaps(Random& random, Value value) {
  return random.below(3) == 0 ? std::optional(value) : std::nullopt;
}

CaseInfo any_case(Random& random, const std::string& name) {
  // The last two numbers have the names of facts.
  CaseInfo info{name, "label", "group", false, {{"depth_mm", 1.5}, {"rotation_rad", 7}, {"unit", 3}}};
  info.origin = static_cast<Origin>(random.below(4));
  info.group_kind = static_cast<GroupKind>(random.below(3));
  info.reference = static_cast<Reference>(random.below(4));
  if (info.reference == Reference::baseline)
    info.baseline_ends = random.below(2) == 0 ? usual_baseline_ends : 0.25;
  info.wall_mm = perhaps(random, 1.27);
  info.stray_capacitance_pf = perhaps(random, random.uniform(0, 100));
  info.wire_resistance_ohm = perhaps(random, 0.0);
  info.analyzer_open = perhaps(random, random.below(2) == 0);
  info.analyzer_short = perhaps(random, random.below(2) == 0);
  return info;
}

/// Frequencies or times, with every fact set at random.
Signals signals_with_facts(Random& random) {
  Signals signals{
      .x_mm = {0, 0.5}, .channels = channels_called({"a.Z", "b.V", "c.Bz"}), .history = {"made", "up"}};
  const bool is_over_time = random.below(2) == 0, are_pulses = is_over_time && random.below(2) == 0;
  (is_over_time ? signals.times_s : signals.frequencies_hz) = {is_over_time ? -1e-3 : 1e3, 2e3};
  for (ChannelInfo& channel : signals.channels) {
    channel.extent = static_cast<ChannelInfo::Extent>(random.below(channel.is_field() ? 2 : 3));
    channel.parts = are_pulses ? ChannelInfo::Parts::real : static_cast<ChannelInfo::Parts>(random.below(3));
    if (is_over_time && !are_pulses) channel.carrier_hz = 5e5;
    if (random.below(2) == 0) channel = difference_of(channel, channel_called("=other.Z"));
    if (random.below(2) == 0) channel = mix_of(channel, 250);
    if (random.below(2) == 0) channel = rotation_of(channel);
    channel.name.pop_back();  // no name may need to tell its quantity
  }
  for (const char* name : {"one", "two", "three"}) {
    CaseInfo& info = signals.cases.emplace_back(any_case(random, name));
    for (std::size_t i = 0; i < signals.values_per_case(); ++i) {
      const ChannelInfo& channel = signals.channels[i % 3];
      signals.base.push_back(i == 4 ? not_read : channel.read_part(any_phasor(random)));
      signals.delta.push_back(channel.read_part(any_phasor(random)));
      const SeriesInfo series{perhaps(random, any_phasor(random)), perhaps(random, random.normal()),
                              perhaps(random, any_phasor(random)),
                              perhaps(random, PlaneMap{any_phasor(random), any_phasor(random)}),
                              perhaps(random, random.normal())};
      if (series != SeriesInfo()) info.series[signals.series_key(i / 6, i % 3)] = series;
    }
  }
  return signals;
}

bool same_readings(const std::vector<Complex>& a, const std::vector<Complex>& b) {
  return std::ranges::equal(a, b,
                            [](Complex x, Complex y) { return x == y || (!is_known(x) && !is_known(y)); });
}

void check_same(const Signals& read, const Signals& written) {
  CHECK(read.cases == written.cases);
  CHECK(read.channels == written.channels);
  CHECK(std::tie(read.frequencies_hz, read.times_s, read.x_mm) ==
        std::tie(written.frequencies_hz, written.times_s, written.x_mm));
  CHECK((same_readings(read.base, written.base) && same_readings(read.delta, written.delta)));
}

std::string table_of(const Signals& signals) {
  const ScratchFolder folder;
  write_signals(folder / "s.csv", signals);
  return read_file(folder / "s.csv", largest_text_file);
}

Signals signals_in(const std::string& table) { return parse_signal_csv(Lines("t.csv", table)); }

TEST_CASE("every fact round-trips through both formats, over frequency or time") {
  Random random(GENERATE(range(0, 40)));
  const Signals written = signals_with_facts(random);
  const ScratchFolder folder;
  write_signals(folder / "s.h5", written);
  const std::string table = table_of(written);
  INFO(table);
  for (const Signals& read : {read_database(folder / "s.h5"), signals_in(table)}) {
    check_same(read, written);
    CHECK(read.history == written.history);
  }
}

TEST_CASE("any one row of a table knows all about its reading") {
  Random random(GENERATE(range(0, 10)));
  const Signals written = signals_with_facts(random);
  const std::string table = table_of(written);
  const std::vector<std::string_view> lines = split(table, '\n');
  for (std::size_t i = 0; i < written.delta.size(); ++i) {
    const Signals read = signals_in(fmt::format("{}\n{}\n", lines[0], lines[i + 1]));
    CaseInfo expected = written.cases[i / 12];
    expected.series = read.cases[0].series;
    CHECK(read.cases[0] == expected);
    CHECK(read.channels[0] == written.channels[i % 3]);
    CHECK(read.series_info(0, 0, 0) == written.series_info(i / 12, i / 6 % 2, i % 3));
  }
}

TEST_CASE("tables joined end to end keep their own facts, whatever columns each has") {
  Random random(GENERATE(range(0, 20)));
  const Signals written = signals_with_facts(random);
  std::string joined;
  for (std::size_t c = 0; c < 3; ++c) joined += table_of(select_cases(written, {c}));
  INFO(joined);
  check_same(signals_in(joined), written);
}

TEST_CASE("rows that contradict each other, or state nonsense, are refused with the line") {
  const auto [row, message] = GENERATE(table<std::string, std::string>(
      {{"a,1,1,c.Z,1,2,3,4,2,air,ohm",
        "t.csv:3: 'reference' is 'air', but 'baseline' in an earlier row of case 'a'"},
       {"b,1,1,c.Z,1,2,3,4,2,air,ohm/m",
        "t.csv:3: 'unit' is 'ohm/m', but 'ohm' in an earlier row of channel 'c.Z'"},
       {"b,1,1,c.Z,1,2,3,4,2,air,mohm", "t.csv:3: 'unit' is 'mohm'; it must be"},
       {"b,1,1,c.Z,1,2,3,4,2,water,ohm", "it must be none, air, sound metal, baseline or empty"},
       {"b,1,1,c.Z,1,2,3,4,3,air,ohm", "reads up to 2; upgrade it"}}));
  const std::string text =
      "case,frequency_hz,x_mm,channel,base_re,base_im,delta_re,delta_im,format_version,reference,unit\n"
      "a,1,0,c.Z,1,2,3,4,2,baseline,ohm\n" +
      row + "\n";
  const std::string failure = failure_of([&] { signals_in(text); });
  CAPTURE(failure);
  CHECK(mentions(failure, message));
}

TEST_CASE("in a user's own table, columns with the names of facts stay the user's") {
  const Signals read = signals_in(
      "case,frequency_hz,x_mm,channel,base_re,base_im,delta_re,delta_im,reference,unit,time_s,origin\n"
      "a,1,0,c.V,1,2,3,4,ASTM block,7,0.5,lab B\n");
  CHECK(read.cases == std::vector<CaseInfo>{{.name = "a", .numbers = {{"time_s", 0.5}, {"unit", 7}}}});
  CHECK(read.channels == channels_called({"c.V"}));
}

TEST_CASE("a table of pulses needs no more than its six columns") {
  const std::string text = "case,time_s,x_mm,channel,base,delta\na,2e-3,0,p.V,-1,0.5\na,0,0,p.V,-3,0\n";
  REQUIRE(is_signal_csv(Lines("t.csv", text)));
  const Signals read = signals_in(text);
  CHECK(read.times_s == std::vector{0.0, 2e-3});
  CHECK(read.base == std::vector<Complex>{-3, -1});
  CHECK(read.channels[0].parts == ChannelInfo::Parts::real);
  CHECK(table_of(read).starts_with("case,time_s,x_mm,channel,base,delta,format_version"));
  CHECK(mentions(failure_of([&] { require_axis(read, false, "the model"); }),
                 "t.csv: it holds traces over time, and the model needs readings at frequencies"));
}

TEST_CASE("derived channels are made again from the plain ones, in whatever order they were derived") {
  Random random(GENERATE(range(0, 20)));
  const auto any_signals = [&] {
    Signals signals{.cases = {{"a"}, {"b"}},
                    .frequencies_hz = {1e3, 4e3},
                    .x_mm = {0, 1, 2},
                    .channels = channels_called({"p.Z", "q.Z"})};
    for (std::size_t i = 0; i < 2 * signals.values_per_case(); ++i) {
      signals.base.push_back(any_phasor(random));
      signals.delta.push_back(any_phasor(random));
    }
    return signals;
  };
  const Signals plain = any_signals();
  Signals derived = plain, calibration = any_signals();
  for (Signals* signals : {&derived, &calibration}) add_difference(*signals, "p", "q");
  const std::size_t mix_step = random.below(4);
  for (std::size_t step = 0; step < 3; ++step) {
    Signals noise = calibration;
    for (Complex& value : noise.delta) value = any_phasor(random);
    for (Signals* signals : {&derived, &calibration})
      step == mix_step ? mix_frequencies(*signals, noise, 4e3, 1e3) : rotate_lift_off_flat(*signals, noise);
  }
  CHECK(plain_sources(derived).channels == plain.channels);
  const Signals again = derive_like(plain, signals_in(table_of(derived)), 1);
  REQUIRE(again.delta.size() == derived.delta.size());
  for (std::size_t i = 0; i < again.delta.size(); ++i)
    CHECK(std::abs(again.delta[i] - derived.delta[i]) + std::abs(again.base[i] - derived.base[i]) < 1e-12);
}

}  // namespace
}  // namespace foucault
