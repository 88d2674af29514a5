#include "foucault/signals/tables/lines.h"

#include <algorithm>
#include <utility>

#include "foucault/signals/tables/foreign_files.h"
#include "foucault/signals/tables/memory_table.h"
#include "foucault/signals/tables/text.h"
#include "foucault/support/error.h"
#include "foucault/support/input_file.h"
#include "foucault/support/stop.h"

namespace foucault {
namespace {

constexpr std::size_t longest_text_line = 1 << 20;
constexpr std::string_view byte_order_mark = "\ufeff";

/// As much as a file's reader takes at once, and tells the format by.
std::string first_piece(const MemoryTable& table, std::string_view name) {
  table.check(name);
  return table.csv(0, 1 << 16);
}

}  // namespace

/// Some whole lines. A block lives while any walk is in it or in an earlier one.
struct Lines::Block {
  std::string text;
  bool is_last = false;
  std::shared_ptr<Block> next;  ///< Null until a walk gets there.

  /// Frees a long chain in a loop, as recursion would overflow the stack.
  ~Block() {
    while (next.use_count() == 1) next = std::exchange(next->next, nullptr);
  }
};

class Lines::Source {
 public:
  Source(std::string file, std::function<std::string()> next_piece)
      : file_(std::move(file)), next_piece_(std::move(next_piece)) {}

  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] char line_end() const { return has_line_feeds_ ? '\n' : '\r'; }

  std::shared_ptr<Block> read_block() {
    auto block = std::make_shared<Block>();
    std::string& text = block->text = std::exchange(cut_line_, {});
    while (text.size() <= 2 * longest_text_line) {  // else `next` is about to refuse the line
      const std::string piece = next_piece_();
      block->is_last = piece.empty();
      if (is_at_start_ && text.empty()) refuse_foreign_file(file_, piece);
      if (piece.find('\0') != std::string::npos)
        throw InputError("{}: this is not a text file, or it is in UTF-16; save it as CSV in UTF-8", file_);
      text += piece;
      has_line_feeds_ = has_line_feeds_ || (is_at_start_ && contains(text, "\n"));
      if (block->is_last) break;
      if (const std::size_t end = text.rfind(line_end()); end != std::string::npos) {
        cut_line_ = text.substr(end + 1);
        text.resize(end + 1);
        break;
      }
    }
    if (std::exchange(is_at_start_, false) && text.starts_with(byte_order_mark))
      text.erase(0, byte_order_mark.size());
    return block;
  }

 private:
  std::string file_;
  std::function<std::string()> next_piece_;
  std::string cut_line_;
  bool is_at_start_ = true;
  bool has_line_feeds_ = false;
};

void TextPlace::fail(std::string_view cause) const { throw InputError("{}:{}: {}", file, line, cause); }

Lines::Lines(const std::filesystem::path& file)
    : Lines(std::make_shared<Source>(
          file.string(),
          [input = std::make_shared<InputFile>(file, largest_text_file)] { return input->next_piece(); })) {}

Lines::Lines(std::string file, std::string bytes)
    : Lines(std::make_shared<Source>(
          std::move(file), [unread = std::move(bytes)]() mutable { return std::exchange(unread, {}); })) {}

Lines::Lines(std::string name, const MemoryTable& table) : Lines(name, first_piece(table, name)) {
  held_ = std::make_shared<const MemoryTable>(table);
  last_line_ = table.line_count();
}

Lines::Lines(std::shared_ptr<Source> source) : source_(std::move(source)), place_{source_->file()} {
  enter(source_->read_block());
}

void Lines::enter(std::shared_ptr<Block> block) {
  block_ = std::move(block);
  ahead_ = block_->text;
}

std::optional<std::string_view> Lines::next() {
  if (place_.line == last_line_) return std::nullopt;
  while (ahead_.empty()) {
    if (block_->is_last) return std::nullopt;
    enter(following_block());
  }
  std::string_view line = ahead_.substr(0, ahead_.find(source_->line_end()));
  has_line_end_ = line.size() < ahead_.size();
  ahead_.remove_prefix(std::min(line.size() + 1, ahead_.size()));
  ++place_.line;
  if (line.size() > longest_text_line) fail("the line is over the limit of 1 MiB");
  while (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

void Lines::skip_held_line() {
  ahead_ = {};
  has_line_end_ = true;
  if (++place_.line % 4096 == 0) stop_if_asked();
}

std::shared_ptr<Lines::Block> Lines::following_block() const {
  if (held_) {
    stop_if_asked();
    auto line = std::make_shared<Block>();
    line->text = held_->csv(place_.line, 1);
    return line;
  }
  if (!block_->next) block_->next = source_->read_block();
  return block_->next;
}

bool Lines::is_in_last_bytes() const {
  return !held_ && (block_->is_last || following_block()->text.size() < near_bytes);
}

Lines Lines::take_until(const std::function<bool(std::string_view)>& is_end) {
  Lines part = *this;
  for (auto line = peek(); line && !is_end(*line); line = peek()) next();
  part.last_line_ = number();
  return part;
}

Lines Lines::ahead_in_lower_case() const {
  auto block = std::make_shared<Block>();
  block->text = lower_case(ahead_);
  block->is_last = true;
  Lines start = *this;
  start.enter(std::move(block));
  return start;
}

}  // namespace foucault
