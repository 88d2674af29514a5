#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "foucault/hardware/drivers/analyzer.h"
#include "foucault/signals/tables/text.h"

namespace foucault {
namespace {

std::size_t exponent_length(std::string_view term) {
  return term.size() - std::min(term.find_first_of("eE"), term.size());
}

/// Both terms of a reading have exponents of one length, so one that is cut off shows it.
bool is_whole_reading(std::string_view reply) {
  const std::vector<std::string_view> terms = split(reply, ',');
  return terms.size() == 2 && exponent_length(terms[0]) > 0 &&
         exponent_length(terms[0]) == exponent_length(terms[1]);
}

/// How long a silence must be to end a reply that has no LF. No silence ends a reading that is not whole.
double silence_that_ends(std::string_view reply, bool is_reading) {
  constexpr double after_whole_reply = 0.01;
  constexpr double after_other_reply = 0.3;
  if (contains(reply, "#") || contains(reply, "!")) return after_other_reply;
  if (is_reading) return is_whole_reading(reply) ? after_whole_reply : infinity;
  const bool is_whole_number = reply == "0" || exponent_length(reply) == std::string_view("e+000").size();
  return is_whole_number && parse_number(reply) ? after_whole_reply : after_other_reply;
}

/// Sources disagree on whether it acknowledges settings and ends replies with LF, so both are learnt.
class WayneKerr6500b : public Analyzer {
 public:
  explicit WayneKerr6500b(Dialogue dialogue) : dialogue_(std::move(dialogue)) {}

  std::string set_up(const AnalyzerSettings& settings) override {
    settings_ = settings;
    std::string identity = ask("*IDN?");
    if (!contains(lower_case(identity), "wayne"))
      dialogue_.fail(fmt::format("it is {}, not a Wayne Kerr 6500B", excerpt(identity)));
    ask("*ESR?");  // clears the power-on bit and older faults
    constexpr std::array speeds{"FAST", "MED", "SLOW"};
    const int speed = static_cast<int>(settings.speed);
    for (const char* setting : {":METER:FUNC:1 R", ":METER:FUNC:2 X", ":METER:EQU-CCT SER",
                                ":METER:RANGE AUTO", ":METER:BIAS-STAT OFF"})
      set(setting);
    set(fmt::format(":METER:SPEED {}", speeds.at(speed)));
    set(fmt::format(":METER:LEVEL {:f}{}", settings.level, settings.is_current ? 'A' : 'V'));
    check_status("the set-up");
    // The codes of R, X, series, automatic, the speed and the drive.
    confirm(":METER:FUNC:1?", 2);
    confirm(":METER:FUNC:2?", 5);
    confirm(":METER:EQU-CCT?", 0);
    confirm(":METER:RANGE?", 0);
    confirm(":METER:SPEED?", speed - 3);
    confirm(":METER:DRIVE?", settings.is_current ? 1 : 0);
    return identity;
  }

  double set_frequency(double frequency_hz) override {
    set(fmt::format(":METER:FREQ {:.6E}", frequency_hz));
    check_status(fmt::format("the frequency {} Hz", frequency_hz));
    confirm(":METER:LEV?", settings_.level, level_resolution);  // its limits vary with frequency
    return confirm(":METER:FREQ?", frequency_hz, frequency_resolution);
  }

  Reading measure() override {
    const std::string reply = ask(":METER:TRIG", true);
    const std::vector<std::string_view> terms = split(reply, ',');
    if (terms.size() != 2)
      dialogue_.fail(fmt::format("the reading {} does not have two terms", excerpt(reply)));
    if (contains(reply, "#")) return {0, "numerical error"};
    if (exponent_length(terms[0]) > 0 && !is_whole_reading(reply))
      dialogue_.fail(fmt::format("the reading {} is cut off", excerpt(reply)));
    return reading_in_reply(dialogue_, terms[0], terms[1]);
  }

 private:
  void set(std::string_view command) {
    constexpr double acknowledgement_time = 0.1;
    dialogue_.send_line(command);
    if (acknowledges_) acknowledges_ = dialogue_.listen(acknowledgement_time);
  }

  std::string ask(std::string_view query, bool is_reading = false) {
    send_query(dialogue_, query);
    const double deadline = dialogue_.now() + dialogue_.timeout();
    while (true) {
      if (auto line = dialogue_.take_line()) {
        ends_replies_ = true;
        return *line;
      }
      const double time_left = deadline - dialogue_.now();
      if (time_left <= 0) dialogue_.fail_silent(query);
      const double silence = ends_replies_ || dialogue_.unread().empty()
                                 ? infinity
                                 : silence_that_ends(dialogue_.unread(), is_reading);
      if (!dialogue_.listen(std::min(silence, time_left)) && silence < time_left)
        return dialogue_.take_unread();
    }
  }

  double confirm(std::string_view query, double wanted, double tolerance = 0) {
    return confirm_setting(dialogue_, query, ask(query), wanted, tolerance);
  }

  void check_status(std::string_view what) {
    constexpr int device_execution_or_command_error = 8 | 16 | 32;
    const double status = number_in_reply(dialogue_, "*ESR?", ask("*ESR?"));
    if (status < 0 || status > 255 || (static_cast<int>(status) & device_execution_or_command_error) != 0)
      dialogue_.fail(fmt::format("it refuses {} (*ESR? is {}); that may be out of its range", what, status));
  }

  Dialogue dialogue_;
  AnalyzerSettings settings_;
  bool acknowledges_ = true;
  bool ends_replies_ = false;
};

}  // namespace

std::unique_ptr<Analyzer> make_wayne_kerr_6500b(Dialogue dialogue) {
  return std::make_unique<WayneKerr6500b>(std::move(dialogue));
}

}  // namespace foucault
