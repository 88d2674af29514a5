#include "foucault/support/encoding.h"

#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <utility>

#include "foucault/support/error.h"

namespace foucault {
namespace {

bool is_ascii(std::string_view bytes) {
  std::uint64_t seen = 0;
  for (std::uint64_t word = 0; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
    std::memcpy(&word, bytes.data(), sizeof word);
    seen |= word;
  }
  for (const unsigned char byte : bytes) seen |= byte;
  return (seen & 0x8080808080808080) == 0;
}

/// Sets `cut_character` to the incomplete one at the end, unless the bytes are not in that encoding.
std::optional<std::string> to_utf8(std::string& bytes, std::string_view encoding,
                                   std::string& cut_character) {
  iconv_t converter = iconv_open("UTF-8", std::string(encoding).c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) throw Error("this system cannot decode {}", encoding);
  std::string text(3 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &from, &unread, &to, &room);
  const bool is_valid = unread == 0 || errno == EINVAL;
  iconv_close(converter);
  if (!is_valid) return std::nullopt;
  cut_character.assign(from, unread);
  text.resize(text.size() - room);
  return text;
}

}  // namespace

std::optional<std::string> TextDecoder::decode(std::string piece) {
  const bool is_first = encoding_.empty();
  const bool is_last = piece.empty();
  if (is_first)
    encoding_ = piece.starts_with("\xff\xfe")   ? "UTF-16LE"
                : piece.starts_with("\xfe\xff") ? "UTF-16BE"
                                                : "UTF-8";
  piece.insert(0, std::exchange(cut_character_, {}));
  std::optional<std::string> text;
  const auto try_as = [&](std::string_view encoding) {
    text = to_utf8(piece, encoding_ = encoding, cut_character_);
    return text && (!is_last || cut_character_.empty());
  };
  if (!encoding_.starts_with("UTF-16") && is_ascii(piece))
    text = std::move(piece);
  else if (!try_as(encoding_) && !(encoding_ == "UTF-8" && try_as("WINDOWS-1252")))
    return std::nullopt;
  if (text->find('\0') != std::string::npos) return std::nullopt;
  if (is_first && text->starts_with("\xef\xbb\xbf")) text->erase(0, 3);
  return text;
}

std::optional<std::string> as_utf8(std::string bytes) {
  TextDecoder decoder;
  const std::optional<std::string> text = decoder.decode(std::move(bytes));
  const std::optional<std::string> end = decoder.decode({});
  return text && end ? std::optional(*text + *end) : std::nullopt;
}

}  // namespace foucault
