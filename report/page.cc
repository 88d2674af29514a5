#include "foucault/report/page.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <utility>

#include "foucault/report/assets.h"
#include "foucault/report/figure_data.h"
#include "foucault/support/files.h"

namespace foucault::report {
namespace {

constexpr std::size_t most_rows = 200;
constexpr std::size_t most_text_bytes = 50'000;
constexpr std::string_view no_number = "–";

std::string escaped(std::string_view text) {
  std::string html(text.substr(0, most_text_bytes));
  for (const auto& [letter, entity] :
       {std::pair{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}})
    boost::replace_all(html, letter, entity);
  return text.size() > most_text_bytes ? html + "… (cut short)" : html;
}

/// Nothing for an empty text.
std::string element(std::string_view tag, std::string_view text, std::string_view style = "") {
  if (text.empty()) return "";
  return fmt::format("<{0}{1}>{2}</{0}>", tag, style.empty() ? "" : fmt::format(" class=\"{}\"", style),
                     escaped(text));
}

bool starts_as_number(std::string_view text) {
  const std::size_t first = text.find_first_not_of("+-.");
  return text.empty() || text == no_number || (first < 2 && text[first] >= '0' && text[first] <= '9');
}

std::string table_row(std::string_view tag, const std::vector<std::string>& cells,
                      const std::vector<bool>& numeric) {
  std::string html = "<tr>";
  for (std::size_t i = 0; i < cells.size(); ++i)
    html += fmt::format("<{0}{1}>{2}</{0}>", tag, i < numeric.size() && numeric[i] ? " class=\"number\"" : "",
                        escaped(cells[i]));
  return html + "</tr>\n";
}

std::string count_left_out(std::size_t total) {
  if (total <= most_rows) return "";
  return element("p", fmt::format("The first {} of {} are shown.", most_rows, total), "caption");
}

}  // namespace

Page::Page(std::string title, std::string subtitle)
    : title_(std::move(title)), subtitle_(std::move(subtitle)) {}

void Page::section(std::string_view heading) {
  body_ += fmt::format("<h2 id=\"section-{}\">{}</h2>\n", headings_.size(), escaped(heading));
  headings_.emplace_back(heading);
}

void Page::paragraph(std::string_view text) { body_ += element("p", text); }

void Page::warning(std::string_view text) { body_ += element("p", text, "warning"); }

void Page::list(const std::vector<std::string>& items) {
  if (items.empty()) return;
  body_ += "<ul>";
  for (std::size_t i = 0; i < std::min(items.size(), most_rows); ++i) body_ += element("li", items[i]);
  body_ += "</ul>\n" + count_left_out(items.size());
}

void Page::listing(std::string_view heading, std::string_view text) {
  body_ += fmt::format("<details>{}{}</details>\n", element("summary", heading), element("pre", text));
}

void Page::key_figures(const std::vector<KeyFigure>& figures) {
  body_ += "<div class=\"keys\">";
  for (const KeyFigure& key : figures)
    body_ += fmt::format("<div class=\"key\">{}{}{}</div>", element("span", key.label),
                         element("b", key.value), element("span", key.note));
  body_ += "</div>\n";
}

void Page::table(const Table& table) {
  const std::size_t shown = std::min(table.rows.size(), most_rows);
  std::vector<bool> numeric(table.header.size(), true);
  for (std::size_t row = 0; row < shown; ++row)
    for (std::size_t i = 0; i < std::min(numeric.size(), table.rows[row].size()); ++i)
      if (!starts_as_number(table.rows[row][i])) numeric[i] = false;
  std::string rows;
  for (std::size_t row = 0; row < shown; ++row) rows += table_row("td", table.rows[row], numeric);
  body_ += fmt::format(
      "<div class=\"table\">{}<div class=\"scroll\"><table><thead>{}</thead><tbody>{}</tbody></table></div>"
      "{}{}</div>\n",
      element("h3", table.title), table_row("th", table.header, numeric), rows,
      count_left_out(table.rows.size()), element("p", table.caption, "caption"));
}

void Page::figure(const Plot& plot, Width width) {
  add_figure(plot.title, plot.caption, figure_data(plot), width);
}

void Page::figure(const HeatMap& map, Width width) {
  add_figure(map.title, map.caption, figure_data(map), width);
}

void Page::figure(const Image& image, Width width) {
  add_figure(image.title, image.caption, figure_data(image), width);
}

void Page::add_figure(std::string_view title, std::string_view caption, const std::string& data,
                      Width width) {
  body_ += fmt::format(
      "<figure class=\"{}\">{}<div class=\"drawing\"></div><script type=\"application/json\">{}</script>{}"
      "</figure>\n",
      width == Width::half ? "half" : "full", element("h3", title), data, element("figcaption", caption));
}

std::string Page::html() const {
  std::string links;
  for (std::size_t i = 0; i < headings_.size(); ++i)
    links += fmt::format("<a href=\"#section-{}\">{}</a>", i, escaped(headings_[i]));
  // The policy makes the browser itself refuse any request. Vega compiles its expressions, hence eval.
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline' 'unsafe-eval'">
<link rel="icon" href="data:,">
<title>{0}</title>
<style>{1}</style>
</head>
<body>
<header><div class="brand">foucault</div><h1>{0}</h1>{2}<nav>{3}</nav></header>
<main>
<noscript><p class="warning">The figures need JavaScript.</p></noscript>
{4}</main>
<footer>Made by foucault. Figures by Vega, whose licence is in this file.</footer>
<script>{5}</script>
</body>
</html>
)",
                     escaped(title_), page_style, element("p", subtitle_), links, body_, page_script);
}

void Page::write(const std::filesystem::path& file) const { write_file(file, html()); }

std::string rounded(double value, int digits) {
  if (std::isnan(value)) return std::string(no_number);
  const double size = std::abs(value);
  if (size >= std::pow(10, digits) - 0.5 && size < 1e6) return fmt::format("{:.0f}", value);
  return fmt::format("{:.{}g}", value + 0.0, digits);
}

std::string per_cent(double share, int digits) { return rounded(100 * share, digits) + " %"; }

}  // namespace foucault::report
