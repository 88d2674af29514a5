#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace foucault {

/// Turns a file's bytes into UTF-8 with no byte-order mark, piece by piece. Spreadsheets also write UTF-16,
/// with that mark, and analyzers Windows-1252, which is what any other bytes are taken for.
class TextDecoder {
 public:
  /// None if it is not text. An empty piece ends the file; until then, a cut character waits for its rest.
  std::optional<std::string> decode(std::string piece);

 private:
  std::string_view encoding_;
  std::string cut_character_;
};

/// Likewise, of a whole file.
std::optional<std::string> as_utf8(std::string bytes);

}  // namespace foucault
