#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "foucault/cli/command.h"
#include "foucault/signals/tables/text.h"
#include "foucault/support/error.h"

namespace foucault::cli {
namespace {

template <class Number>
std::optional<Number> parse_option(const std::string& name, const std::optional<std::string>& text,
                                   std::string_view wanted) {
  if (!text) return std::nullopt;
  Number value{};
  const char* end = text->data() + text->size();
  const auto [stop, fault] = std::from_chars(text->data(), end, value);
  if (fault != std::errc() || stop != end || !std::isfinite(value))
    throw InputError("--{} is '{}'; it must be {}", name, *text, wanted);
  return value;
}

}  // namespace

std::string Arguments::required(const std::string& name) const {
  if (const auto value = text(name)) return *value;
  throw InputError("--{} is missing; see --help", name);
}

std::optional<std::string> Arguments::text(const std::string& name) const {
  const std::vector<std::string> values = all(name);
  if (values.size() > 1) throw InputError("--{} is given {} times; give it once", name, values.size());
  return values.empty() ? std::nullopt : std::optional(values.front());
}

std::optional<double> Arguments::number(const std::string& name) const {
  return parse_option<double>(name, text(name), "a number");
}

std::optional<std::size_t> Arguments::count(const std::string& name) const {
  return parse_option<std::size_t>(name, text(name), "a whole number, 0 or more");
}

std::vector<std::string> Arguments::all(const std::string& name) const {
  return has(name) ? options.at(name) : std::vector<std::string>();
}

std::vector<std::string> Arguments::words(const std::string& name) const {
  std::vector<std::string> parts;
  for (const std::string& value : all(name))
    for (const std::string_view word : split(value, ',')) parts.emplace_back(word);
  return parts;
}

std::vector<double> Arguments::numbers(const std::string& name, std::string_view form) const {
  const std::string typed = required(name);
  const char separator = contains(form, ":") ? ':' : ',';
  std::vector<double> values;
  const std::vector<std::string_view> parts = split(typed, separator);
  for (const std::string_view word : parts)
    if (const auto value = parse_number(word)) values.push_back(*value);
  if (values.size() != parts.size() || parts.size() != split(form, separator).size())
    throw InputError("--{} is '{}'; it must be {}", name, typed, form);
  return values;
}

std::optional<std::size_t> Arguments::choice(const std::string& name,
                                             const std::vector<std::string>& allowed) const {
  const auto word = text(name);
  if (!word) return std::nullopt;
  const auto found = std::ranges::find(allowed, *word);
  if (found == allowed.end())
    throw InputError("--{} is '{}'; it must be one of {}", name, *word, fmt::join(allowed, ", "));
  return found - allowed.begin();
}

std::optional<double> Arguments::number_within(const std::string& name, double low, double high) const {
  const auto value = number(name);
  if (value && (*value < low || *value > high))
    throw InputError("--{} is {}; it must be from {} to {}", name, *value, low, high);
  return value;
}

}  // namespace foucault::cli
