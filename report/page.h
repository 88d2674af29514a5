#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "foucault/report/plot.h"

namespace foucault::report {

/// Columns of numbers are set flush right. A page shows the first 200 rows and counts the rest.
struct Table {
  std::string title;
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows;
  std::string caption;
};

/// A headline result, such as {"Mean position error", "0.21 pitch", "published: 0.28"}.
struct KeyFigure {
  std::string label;
  std::string value;
  std::string note;
};

/// A report as one HTML file that needs no network. Blocks appear in the order added, and figures that
/// follow each other stand side by side where there is room. All text is shown as it is, never as markup.
class Page {
 public:
  enum class Width { half, full };

  explicit Page(std::string title, std::string subtitle = "");

  void section(std::string_view heading);
  void paragraph(std::string_view text);
  /// A doubt that the reader must not miss.
  void warning(std::string_view text);
  void list(const std::vector<std::string>& items);
  /// Fixed-width text, such as a scenario, folded under its heading.
  void listing(std::string_view heading, std::string_view text);
  void key_figures(const std::vector<KeyFigure>& figures);
  void table(const Table& table);
  void figure(const Plot& plot, Width width = Width::half);
  void figure(const HeatMap& map, Width width = Width::half);
  void figure(const Image& image, Width width = Width::half);

  [[nodiscard]] std::string html() const;
  /// Whole or not at all.
  void write(const std::filesystem::path& file) const;

 private:
  void add_figure(std::string_view title, std::string_view caption, const std::string& data, Width width);

  std::string title_;
  std::string subtitle_;
  std::vector<std::string> headings_;
  std::string body_;
};

/// A number for a table or a key figure, to so many significant digits; a dash for NaN.
std::string rounded(double value, int digits = 3);
/// Such as "12.3 %" for 0.123.
std::string per_cent(double share, int digits = 3);

}  // namespace foucault::report
