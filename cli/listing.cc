#include "foucault/cli/listing.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace foucault::cli {
namespace {

std::string span_of_values(const std::vector<double>& values) {
  if (values.empty()) return "none";
  const auto [lowest, highest] = std::ranges::minmax(values);
  return lowest == highest ? fmt::format("{:.9g}", lowest) : fmt::format("{:.9g} to {:.9g}", lowest, highest);
}

void print_samples(bool are_times, const std::vector<double>& values) {
  const std::string_view unit = are_times ? "s" : "Hz";
  print_row(are_times ? "times" : "frequencies",
            values.size() <= 6 ? fmt::format("{:.9g} {}", fmt::join(values, ", "), unit)
                               : fmt::format("{}, from {} {}", values.size(), span_of_values(values), unit));
}

void print_scan(const std::vector<double>& x_mm, const std::vector<double>& z_mm) {
  print_row("scan", fmt::format("{}, x = {} mm{}", counted(x_mm.size(), "position"), span_of_values(x_mm),
                                z_mm.empty() ? "" : ", z = " + span_of_values(z_mm) + " mm"));
}

}  // namespace

void print_row(std::string_view heading, std::string_view text) {
  fmt::print("  {:<13} {}\n", heading, text);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void print_axes(bool is_over_time, const std::vector<double>& samples, const std::vector<double>& x_mm,
                const std::vector<double>& z_mm, const std::vector<std::string>& channels) {
  print_samples(is_over_time, samples);
  print_scan(x_mm, z_mm);
  print_row("channels", listed(channels));
}

void print_axes(const Signals& header) {
  print_samples(header.is_over_time(), header.samples());
  print_scan(header.x_mm, header.z_mm);
  print_row("channels", listed(names_of(header.channels)));
  // An array's many channels are of a few kinds.
  std::vector<std::pair<std::string, std::vector<std::string>>> kinds;
  for (const ChannelInfo& channel : header.channels) {
    const std::string kind = describe(channel);
    auto found = std::ranges::find_if(kinds, [&](const auto& entry) { return entry.first == kind; });
    (found == kinds.end() ? kinds.emplace_back(kind, std::vector<std::string>()) : *found)
        .second.push_back(channel.name);
  }
  for (const auto& [kind, names] : kinds) print_row("", fmt::format("{}: {}", listed(names), kind));
}

}  // namespace foucault::cli
