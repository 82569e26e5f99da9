#include <fmt/core.h>

#include "files/text_input.h"
#include "world/keys.h"

namespace stillpoint::engine::world_file {
namespace {

constexpr std::size_t max_bytes = std::size_t{64} << 20;
constexpr int max_nesting = 32;

/// Counts brackets and the dots of keys, line by line. The parser recurses on both, and limits brackets alone.
class Nesting {
 public:
  /// Whether the line stays within the limit.
  bool scan(std::string_view line) {
    int dots = 0;
    for (std::size_t at = 0; at < line.size(); ++at) {
      const char letter = line[at];
      if (!quote_.empty()) {
        at += skip_quoted(line.substr(at));
      } else if (letter == '#') {
        break;
      } else if (letter == '"' || letter == '\'') {
        quote_.assign(line.substr(at).starts_with(std::string(3, letter)) ? 3 : 1, letter);
        at += quote_.size() - 1;
      } else {
        dots = letter == ',' || letter == '=' ? 0 : dots + static_cast<int>(letter == '.');
        depth_ += static_cast<int>(letter == '[' || letter == '{') - static_cast<int>(letter == ']' || letter == '}');
        if (depth_ > max_nesting || dots >= max_nesting) return false;
      }
    }
    if (quote_.size() == 1) quote_.clear();
    return true;
  }

 private:
  /// How many letters past the first it takes.
  std::size_t skip_quoted(std::string_view rest) {
    if (rest.front() == '\\' && quote_.front() == '"') return 1;
    if (!rest.starts_with(quote_)) return 0;
    const std::size_t length = quote_.size() == 1 ? 1 : std::min(rest.find_first_not_of(rest.front()), rest.size());
    quote_.clear();
    return length - 1;
  }

  std::string quote_;  ///< What closes the open string.
  int depth_ = 0;
};

std::string_view line_of(std::string_view text, std::size_t number) {
  for (; number > 1 && !text.empty(); --number) text.remove_prefix(text.find('\n') + 1);
  return text.substr(0, text.find('\n'));
}

std::string_view mend_for(std::string_view line) {
  line = line.substr(0, line.find(" #"));
  for (const std::string_view curly : {"“", "”", "‘", "’"}) {
    if (line.find(curly) != std::string_view::npos) return "use straight quotes";
  }
  if (line.find("\u00A0") != std::string_view::npos) return "use a plain space for the no-break space";
  if (line.find("−") != std::string_view::npos) return "use a hyphen for minus";
  if (line.find(',') != std::string_view::npos && line.find_first_of("[{\"") == std::string_view::npos) {
    return "write numbers with a decimal point and no commas";
  }
  return "write key = value once for each key, with text in \"quotes\" and lists in [brackets]";
}

}  // namespace

std::string read_text(std::istream& stream, const std::string& name) {
  TextInput input(stream, name, max_bytes);
  Nesting nesting;
  std::string text;
  for (std::string line; input.read_line(line);) {
    if (text.size() + line.size() >= max_bytes) input.fail(input.line_number(), "the file is past the limit of 64 MiB");
    if (!nesting.scan(line)) {
      input.fail(input.line_number(), fmt::format("nesting is past the limit of {}: flatten it", max_nesting));
    }
    text.append(line).append("\n");
  }
  return text;
}

toml::table parse_toml(std::istream& stream, const std::string& name) {
  const std::string text = read_text(stream, name);
  try {
    return toml::parse(text, name);
  } catch (const toml::parse_error& error) {
    const auto line = error.source().begin.line;
    throw Error(fmt::format("{}, line {}: {}: {}", name, line, error.description(), mend_for(line_of(text, line))));
  }
}

}  // namespace stillpoint::engine::world_file
