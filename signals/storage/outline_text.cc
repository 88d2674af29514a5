#include "foucault/signals/storage/outline_text.h"

#include <fmt/format.h>

#include <cmath>
#include <locale>
#include <sstream>

#include "foucault/signals/tables/text.h"

namespace foucault {
namespace {

bool takes(std::istream& text, char wanted) {
  if ((text >> std::ws).peek() != wanted) return false;
  text.ignore();
  return true;
}

std::optional<OutlineMm> polygon_in(std::istream& text) {
  if (!takes(text, '(') || !takes(text, '(')) return {};
  OutlineMm outline;
  for (bool has_more = true; has_more; has_more = takes(text, ',')) {
    auto& [x, depth] = outline.emplace_back();
    text >> x >> depth;
  }
  if (outline.front() == outline.back()) outline.pop_back();
  if (!takes(text, ')') || !takes(text, ')') || outline.size() < 3) return {};
  return outline;
}

}  // namespace

std::string outlines_text(const std::vector<OutlineMm>& outlines) {
  std::string text;
  for (const OutlineMm& outline : outlines) {
    text += text.empty() ? "MULTIPOLYGON (((" : ", ((";
    for (std::size_t i = 0; i <= outline.size(); ++i) {
      const auto [x, depth] = outline[i % outline.size()];
      fmt::format_to(std::back_inserter(text), "{} {}{}", x, depth, i < outline.size() ? ", " : "))");
    }
  }
  return text.empty() ? text : text + ')';
}

std::optional<std::vector<OutlineMm>> outlines_in(std::string_view text) {
  const std::size_t start = std::min(text.find('('), text.size());
  const std::string kind = lower_case(trimmed(text.substr(0, start)));
  std::istringstream rest{std::string(text.substr(start))};
  rest.imbue(std::locale::classic());
  const bool is_list = kind == "multipolygon";
  if (is_list ? !takes(rest, '(') : kind != "polygon") return {};
  std::vector<OutlineMm> outlines;
  for (bool has_more = true; has_more; has_more = is_list && takes(rest, ',')) {
    std::optional<OutlineMm> outline = polygon_in(rest);
    if (!outline) return {};
    outlines.push_back(std::move(*outline));
  }
  if ((is_list && !takes(rest, ')')) || !(rest >> std::ws).eof()) return {};
  return outlines;
}

}  // namespace foucault
