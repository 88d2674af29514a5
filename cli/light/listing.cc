#include "foucault/cli/light/listing.h"

#include <fmt/format.h>

#include <algorithm>

namespace foucault::cli {
namespace {

std::string span_of_values(const std::vector<double>& values) {
  if (values.empty()) return "none";
  const auto [lowest, highest] = std::ranges::minmax(values);
  return lowest == highest ? fmt::format("{:.9g}", lowest) : fmt::format("{:.9g} to {:.9g}", lowest, highest);
}

}  // namespace

void print_row(std::string_view heading, std::string_view text) {
  fmt::print("  {:<13} {}\n", heading, text);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void print_axes(const std::vector<double>& frequencies_hz, const std::vector<double>& x_mm,
                const std::vector<double>& z_mm, const std::vector<std::string>& channels) {
  print_row("frequencies",
            frequencies_hz.size() <= 6
                ? fmt::format("{:.9g} Hz", fmt::join(frequencies_hz, ", "))
                : fmt::format("{}, from {} Hz", frequencies_hz.size(), span_of_values(frequencies_hz)));
  print_row("scan", fmt::format("{}, x = {} mm{}", counted(x_mm.size(), "position"), span_of_values(x_mm),
                                z_mm.empty() ? "" : ", z = " + span_of_values(z_mm) + " mm"));
  print_row("channels", listed(channels));
}

}  // namespace foucault::cli
