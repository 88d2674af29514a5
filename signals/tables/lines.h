#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace foucault {

struct MemoryTable;

inline constexpr std::size_t largest_text_file = std::size_t{2} << 30;

/// A line of a file, for messages.
struct TextPlace {
  std::string_view file;
  std::size_t line = 0;

  /// Throws an InputError.
  [[noreturn]] void fail(std::string_view cause) const;
};

/// Walks through a file's lines, whether they end in LF, CR LF or CR. The file is read as the walk
/// goes on. A copy walks on its own, and keeps in memory all the text that others have read ahead of it: so
/// move it to whatever reads a long table.
class Lines {
 public:
  explicit Lines(const std::filesystem::path& file);
  Lines(std::string file, std::string bytes);
  /// Of the table as CSV. Its lines are written only as they are asked for.
  Lines(std::string name, const MemoryTable& table);

  /// The view lasts until the next call.
  std::optional<std::string_view> next();
  [[nodiscard]] std::optional<std::string_view> peek() const { return Lines(*this).next(); }
  /// Passes a line of a table in memory without writing it.
  void skip_held_line();
  /// Null unless the next line is one of such a table.
  [[nodiscard]] const MemoryTable* held_table() const {
    return place_.line < last_line_ ? held_.get() : nullptr;
  }
  /// The lines before the first one that `is_end`, which `next` then gives.
  Lines take_until(const std::function<bool(std::string_view line)>& is_end);

  /// Whether little is left: about a screenful, or less.
  [[nodiscard]] bool is_near_end() const {
    return last_line_ - place_.line < near_lines || (ahead_.size() < near_bytes && is_in_last_bytes());
  }

  /// Of the line that `next` last gave, from 1.
  [[nodiscard]] std::size_t number() const { return place_.line; }
  /// False if the file stops within that line.
  [[nodiscard]] bool has_line_end() const { return has_line_end_; }
  [[nodiscard]] std::string_view file() const { return place_.file; }
  [[nodiscard]] const TextPlace& place() const { return place_; }
  [[noreturn]] void fail(std::string_view cause) const { place_.fail(cause); }

  /// The text ahead that is in memory. Before the first line, that is enough to tell a file's format by.
  [[nodiscard]] std::string_view ahead() const { return ahead_; }
  /// That text alone.
  [[nodiscard]] Lines ahead_in_lower_case() const;

 private:
  class Source;
  struct Block;

  static constexpr std::size_t near_lines = 40;
  static constexpr std::size_t near_bytes = 4096;

  explicit Lines(std::shared_ptr<Source> source);
  [[nodiscard]] bool is_in_last_bytes() const;
  [[nodiscard]] std::shared_ptr<Block> following_block() const;
  void enter(std::shared_ptr<Block> block);

  std::shared_ptr<Source> source_;
  std::shared_ptr<const MemoryTable> held_;
  std::shared_ptr<Block> block_;
  std::string_view ahead_;
  TextPlace place_;
  bool has_line_end_ = true;
  std::size_t last_line_ = std::numeric_limits<std::size_t>::max();
};

}  // namespace foucault
