#include <fmt/core.h>

#include <array>

#include "foucault/hardware/drivers/analyzer.h"
#include "foucault/signals/tables/text.h"

namespace foucault {
namespace {

class KeysightE4980a : public Analyzer {
 public:
  explicit KeysightE4980a(Dialogue dialogue) : dialogue_(std::move(dialogue)) {}

  std::string set_up(const AnalyzerSettings& settings) override {
    std::string identity = ask("*IDN?");
    if (!contains(identity, "E4980"))
      dialogue_.fail(fmt::format("it is {}, not a Keysight E4980A", excerpt(identity)));
    const bool corrects_open = is_on(open_state);
    const bool corrects_short = is_on(short_state);
    for (const char* setting : {"*RST", "*CLS", ":FORM ASC", ":FORM:ASC:LONG ON", ":FUNC:IMP RX",
                                ":TRIG:SOUR BUS", ":INIT:CONT ON"})
      dialogue_.send_line(setting);
    // The reset may have switched the operator's corrections off.
    dialogue_.send_line(fmt::format("{} {}", open_state, corrects_open ? "ON" : "OFF"));
    dialogue_.send_line(fmt::format("{} {}", short_state, corrects_short ? "ON" : "OFF"));
    constexpr std::array apertures{"SHOR", "MED", "LONG"};
    const char* aperture = apertures.at(static_cast<int>(settings.speed));
    // Only the present drive's level may be asked for.
    const std::string level = settings.is_current ? ":CURR:LEV" : ":VOLT:LEV";
    dialogue_.send_line(fmt::format(":APER {},1", aperture));
    dialogue_.send_line(fmt::format("{} {}", level, settings.level));
    check_errors("the set-up");
    confirm_word(":FUNC:IMP?", "RX");
    confirm_word(":APER?", aperture);
    confirm_word(":TRIG:SOUR?", "BUS");
    confirm_setting(dialogue_, level + '?', ask(level + '?'), settings.level, level_resolution);
    return identity;
  }

  FixtureCorrections corrections() override { return {is_on(open_state), is_on(short_state)}; }

  double set_frequency(double frequency_hz) override {
    dialogue_.send_line(fmt::format(":FREQ {}", frequency_hz));
    check_errors(fmt::format("the frequency {} Hz", frequency_hz));
    return confirm_setting(dialogue_, ":FREQ?", ask(":FREQ?"), frequency_hz, frequency_resolution);
  }

  Reading measure() override {
    dialogue_.send_line(":TRIG:IMM");
    const std::string reply = ask(":FETC?");
    check_errors("the trigger");  // after an ignored trigger, the reply would be the last point's
    const std::vector<std::string_view> fields = split(reply, ',');
    if (fields.size() != 3 && fields.size() != 4)
      dialogue_.fail(fmt::format("the reading {} is not R, X and a status", excerpt(reply)));
    // With some faults the numbers look normal.
    const double status = number_in_reply(dialogue_, ":FETC?", fields[2]);
    if (status != 0) return {0, status == 1 ? "overload" : fmt::format("status {:+}", status)};
    return reading_in_reply(dialogue_, fields[0], fields[1]);
  }

 private:
  static constexpr std::string_view open_state = ":CORR:OPEN:STAT";
  static constexpr std::string_view short_state = ":CORR:SHOR:STAT";

  bool is_on(std::string_view setting) {
    const std::string query = fmt::format("{}?", setting);
    return number_in_reply(dialogue_, query, ask(query)) != 0;
  }

  std::string ask(std::string_view query) {
    send_query(dialogue_, query);
    const auto reply = dialogue_.line_before(dialogue_.now() + dialogue_.timeout());
    if (!reply) dialogue_.fail_silent(query);
    return *reply;
  }

  void confirm_word(std::string_view query, std::string_view wanted) {
    if (const std::string reply = ask(query); !contains(reply, wanted))
      dialogue_.fail(fmt::format("'{}' reads back {} where {} was set", query, excerpt(reply), wanted));
  }

  void check_errors(std::string_view what) {
    const std::string reply = ask(":SYST:ERR?");
    if (number_in_reply(dialogue_, ":SYST:ERR?", split(reply, ',').front()) != 0)
      dialogue_.fail(fmt::format("it refuses {}: {}", what, excerpt(reply)));
  }

  Dialogue dialogue_;
};

}  // namespace

std::unique_ptr<Analyzer> make_keysight_e4980a(Dialogue dialogue) {
  return std::make_unique<KeysightE4980a>(std::move(dialogue));
}

}  // namespace foucault
