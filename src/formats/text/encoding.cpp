#include "formats/text/encoding.h"

#include <memory>

#include <iconv.h>

#include "base/errors.h"

namespace stillpoint::engine {
namespace {

Decoder open_iconv(const std::string& name) {
  auto* const handle = iconv_open("UTF-8", name.c_str());
  if (reinterpret_cast<std::intptr_t>(handle) == -1)
    throw_error("there is no encoding named '{}': give one that `iconv -l` lists", name);
  return [converter = std::shared_ptr<void>(handle, iconv_close)](std::string& raw, std::string& text) {
    text.resize(1 << 16);
    char* input = raw.data();
    char* output = text.data();
    std::size_t unread = raw.size();
    std::size_t room = text.size();
    // With no input, iconv flushes a character that it was holding back in case a combining accent followed.
    iconv(converter.get(), raw.empty() ? nullptr : &input, &unread, &output, &room);
    text.resize(text.size() - room);
    raw.erase(0, raw.size() - unread);
  };
}

}  // namespace

Encoding named_encoding(std::string name, std::string_view option) { return {open_iconv, std::move(name), option}; }

}  // namespace stillpoint::engine
