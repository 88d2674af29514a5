#include "foucault/support/encoding.h"

#include <iconv.h>

#include <cstdint>
#include <cstring>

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

std::optional<std::string> to_utf8(std::string& bytes, const char* encoding, std::size_t growth) {
  std::string text(growth * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) throw Error("this system cannot decode {}", encoding);
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  text.resize(text.size() - room);
  return unread == 0 ? std::optional(std::move(text)) : std::nullopt;
}

}  // namespace

std::optional<std::string> as_utf8(std::string bytes) {
  std::optional<std::string> text;
  if (is_ascii(bytes))
    text = std::move(bytes);
  else if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"))
    text = to_utf8(bytes, "UTF-16", 2);
  else if (text = to_utf8(bytes, "UTF-8", 1); !text)
    text = to_utf8(bytes, "WINDOWS-1252", 3);
  if (!text || text->find('\0') != std::string::npos) return std::nullopt;
  if (text->starts_with("\xef\xbb\xbf")) text->erase(0, 3);
  return text;
}

}  // namespace foucault
