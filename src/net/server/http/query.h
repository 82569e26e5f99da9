#pragma once

#include <algorithm>
#include <charconv>
#include <map>

#include "base/checks.h"
#include "base/errors.h"
#include "base/spelling.h"
#include "formats/text/numbers.h"

namespace stillpoint::engine::server {

/// Returns nothing unless the whole text is an integer that fits the type.
template <class Integer>
std::optional<Integer> parse_integer(std::string_view text, int base = 10) {
  Integer value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

/// The parameters in the query string of a request. A parameter that is unknown, repeated or invalid throws an `Error`.
class Query {
 public:
  Query(std::string_view target, std::initializer_list<std::string_view> known) {
    for (std::size_t at = target.find('?'); at < target.size();) {
      const std::size_t end = target.find('&', ++at);
      const std::string_view pair = target.substr(at, end - at);
      at = end;
      if (pair.empty()) continue;
      const std::string key = decoded(pair.substr(0, pair.find('=')));
      if (std::ranges::find(known, key) == known.end()) throw_error("this route has no parameter '{}'", shortened(key));
      if (!values_.emplace(key, decoded(pair.substr(std::min(pair.find('='), pair.size() - 1) + 1))).second)
        throw_error("'{}' is given twice", key);
    }
  }

  [[nodiscard]] std::optional<std::string> text(const std::string& key) const {
    const auto found = values_.find(key);
    return found == values_.end() ? std::nullopt : std::optional(found->second);
  }

  static double parse_number(std::string_view key, std::string_view text) {
    const std::optional<double> value = parse_plain_number(text);
    if (!value || !std::isfinite(*value)) throw_error("'{}' must be a finite number, such as 46.5", key);
    return *value;
  }
  [[nodiscard]] double number(const std::string& key) const {
    if (const std::optional<std::string> given = text(key)) return parse_number(key, *given);
    throw_error("the parameter '{}' is missing", key);
  }
  /// Returns the number of entries that a page of a list may have.
  [[nodiscard]] std::size_t limit() const {
    return text("limit") ? static_cast<std::size_t>(check_range("the limit", number("limit"), 1, 1000)) : 100;
  }

 private:
  static std::string decoded(std::string_view text) {
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
      const auto code = text[at] == '%' && at + 2 < text.size()
                            ? parse_integer<unsigned char>(text.substr(at + 1, 2), 16)
                            : std::nullopt;
      plain += code ? static_cast<char>(*code) : text[at] == '+' ? ' ' : text[at];
      at += code ? 2 : 0;
    }
    return plain;
  }

  std::map<std::string, std::string> values_;
};

}  // namespace stillpoint::engine::server
