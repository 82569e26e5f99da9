#include "formats/text/csv.h"

#include "formats/text/numbers.h"

namespace stillpoint::engine {
namespace {

/// Appends the quoted text that opens at `at` to `field`, and moves `at` past the closing quote. Returns false if the
/// quote never closes.
bool read_quoted(std::string_view record, std::size_t& at, std::string& field) {
  for (;;) {
    const std::size_t quote = record.find('"', at + 1);
    if (quote == std::string_view::npos) return false;
    field.append(record.substr(at + 1, quote - at - 1));
    at = quote + 1;
    if (at == record.size() || record[at] != '"') return true;
    field += '"';
  }
}

}  // namespace

bool split_record(std::string_view record, char delimiter, std::vector<std::string>& fields) {
  if (delimiter == ' ') record = trimmed(record);
  std::size_t count = 0;
  for (std::size_t at = 0; at <= record.size(); ++at) {
    if (count == fields.size()) fields.emplace_back();
    std::string& field = fields[count++];
    field.clear();
    while (at < record.size() && record[at] == ' ') ++at;
    if (at < record.size() && record[at] == '"' && !read_quoted(record, at, field)) return false;
    const std::size_t end = std::min(record.find(delimiter, at), record.size());
    field.append(trimmed(record.substr(at, end - at)));
    at = end;
  }
  fields.resize(count);
  return true;
}

void append_field(std::string& output, std::string_view field) {
  // A sign followed only by digits and punctuation is a number or a telephone number, and not a formula.
  const bool signed_text =
      field.find_first_of("+-") == 0 && field.find_first_not_of("0123456789 .,'+-eE%") != std::string_view::npos;
  const bool formula = field.find_first_of("=@") == 0 || signed_text;
  const bool quoted = field.find_first_of(",\"\n;\t") != std::string_view::npos || trimmed(field) != field;
  if (quoted) output += '"';
  if (formula) output += '\'';
  for (const char letter : field) output.append(letter == '"' ? 2 : 1, letter);
  if (quoted) output += '"';
}

}  // namespace stillpoint::engine
