#include <charconv>
#include <cmath>

#include "foucault/cli/command.h"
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

}  // namespace foucault::cli
