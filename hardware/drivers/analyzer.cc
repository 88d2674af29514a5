#include "foucault/hardware/drivers/analyzer.h"

#include <fmt/core.h>

#include <cmath>

#include "foucault/hardware/drivers/overload.h"
#include "foucault/signals/tables/text.h"

namespace foucault {

void send_query(Dialogue& dialogue, std::string_view query) {
  dialogue.listen(0);
  if (!dialogue.unread().empty())
    dialogue.fail(fmt::format("it sent {} unasked, before '{}'", excerpt(dialogue.unread()), query));
  dialogue.send_line(query);
}

double number_in_reply(const Dialogue& dialogue, std::string_view query, std::string_view reply) {
  const auto number = parse_number(trimmed(reply));
  if (!number) dialogue.fail(fmt::format("the reply to '{}' is {}, not a number", query, excerpt(reply)));
  return *number;
}

double confirm_setting(const Dialogue& dialogue, std::string_view query, std::string_view reply,
                       double wanted, double tolerance) {
  const double value = number_in_reply(dialogue, query, reply);
  if (std::abs(value - wanted) > tolerance * std::abs(wanted))
    dialogue.fail(fmt::format("'{}' reads back {} where {} was set; that may be out of the analyzer's range",
                              query, value, wanted));
  return value;
}

Analyzer::Reading reading_in_reply(const Dialogue& dialogue, std::string_view resistance,
                                   std::string_view reactance) {
  const Complex impedance(number_in_reply(dialogue, "the trigger", resistance),
                          number_in_reply(dialogue, "the trigger", reactance));
  return {impedance,
          is_overload_code(impedance.real()) || is_overload_code(impedance.imag()) ? "overload" : ""};
}

}  // namespace foucault
