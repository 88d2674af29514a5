#include "foucault/hardware/simulators/gcode_line.h"

#include <algorithm>
#include <cmath>

#include "foucault/signals/tables/text.h"

namespace foucault {

std::optional<GcodeLine> GcodeLine::parse(std::string_view line) {
  const std::string packed = replaced(std::string(line.substr(0, line.find_first_of(";("))), " ", "");
  GcodeLine parsed;
  for (std::size_t start = 0, end = 0; start < packed.size(); start = end) {
    end = std::min(packed.find_first_not_of("0123456789.+-", start + 1), packed.size());
    const auto number = parse_number(std::string_view(packed).substr(start + 1, end - start - 1));
    if (!number || std::abs(*number) > 1e6 || !contains("gmxyzfpst", packed.substr(start, 1)))
      return std::nullopt;
    if (packed[start] == 'g')
      parsed.g_codes.push_back(static_cast<int>(*number));
    else if (packed[start] != 'f' || *number > 0)
      parsed.words[packed[start]] = *number;
  }
  return parsed;
}

bool GcodeLine::has(int g_code) const { return std::ranges::count(g_codes, g_code) > 0; }

std::optional<double> GcodeLine::word(char letter) const {
  return words.contains(letter) ? std::optional(words.at(letter)) : std::nullopt;
}

}  // namespace foucault
