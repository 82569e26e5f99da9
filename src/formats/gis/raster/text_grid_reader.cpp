#include "formats/gis/raster/text_grid_reader.h"

#include <algorithm>
#include <cmath>
#include <istream>
#include <memory>

#include <cpl_vsi.h>
#include <fmt/format.h>

#include "base/errors.h"
#include "base/text_input.h"
#include "formats/text/csv.h"
#include "formats/text/numbers.h"
#include "formats/text/units.h"

namespace stillpoint::engine::gis {
namespace {

constexpr std::size_t max_grid_line_bytes = std::size_t{64} << 20;

/// A stream buffer that reads through GDAL's virtual file system, so that a file may be compressed or in an archive.
class VsiBuffer : public std::streambuf {
 public:
  explicit VsiBuffer(const std::string& path)
      : file_(VSIFOpenL((path.ends_with(".gz") && !path.starts_with("/vsigzip/") ? "/vsigzip/" + path : path).c_str(),
                        "rb"),
              VSIFCloseL) {
    if (!file_) throw_error("cannot read '{}': it is no file that you may read", path);
  }

 private:
  int_type underflow() override {
    const std::size_t count = VSIFReadL(bytes_.data(), 1, bytes_.size(), file_.get());
    setg(bytes_.data(), bytes_.data(), bytes_.data() + count);
    return count == 0 ? traits_type::eof() : traits_type::to_int_type(bytes_.front());
  }

  std::unique_ptr<VSILFILE, int (*)(VSILFILE*)> file_;
  std::vector<char> bytes_ = std::vector<char>(std::size_t{1} << 16);
};

}  // namespace

TextGridReader::TextGridReader(std::string path, const ImportOptions& options)
    : path_(std::move(path)), options_(options) {
  if (options.decimal_mark) decimal_marks_ = std::string(1, *options.decimal_mark);
}

void TextGridReader::for_each_line(std::int64_t first, const Visit& visit) const {
  VsiBuffer buffer(path_);
  std::istream stream(&buffer);
  TextInput input(stream, path_, max_grid_line_bytes, options_.encoding);
  for (std::string line; input.read_line(line);) {
    // DOS programs end a file with Ctrl-Z.
    if (input.line_number() < first || line.find_first_not_of(" \t,;|\"\x1a") == std::string::npos) continue;
    if (!visit(line, input.line_number())) return;
  }
}

void TextGridReader::split_at(const std::string& line, char separator, Fields& fields) {
  std::string spaced;
  if (separator == ' ' && line.find('\t') != std::string::npos) {
    spaced = line;
    std::ranges::replace(spaced, '\t', ' ');
  }
  if (!split_record(spaced.empty() ? line : spaced, separator, fields)) fields = {line};
}

void TextGridReader::choose_separator(std::int64_t first) {
  constexpr std::string_view separators = "\t;| ,";
  std::array<int, separators.size()> scores{};
  Fields fields;
  int lines = 0;
  for_each_line(first, [&](const std::string& line, std::int64_t /*number*/) {
    for (std::size_t k = 0; k < separators.size(); ++k) {
      split_at(line, separators[k], fields);
      if (fields.size() < 2) continue;
      for (const std::string& field : fields) {
        // Splitting "8,5 46,5" at its commas must not count "5 46" as a number.
        const bool whole = separators[k] != ',' || field.find_first_of(" \t") == std::string::npos;
        scores.at(k) += whole && is_number(field) ? 4 : is_absent(field) ? 0 : -1;
      }
      // Commas may be inside numbers, so they count only in lines that no other separator splits into numbers.
      if (std::ranges::count_if(fields, is_number) >= 2) break;
    }
    return ++lines < 50;
  });
  const auto* const best = std::ranges::max_element(scores);
  separator_ = *best > 0 ? separators[best - scores.begin()] : ' ';
}

bool TextGridReader::is_number(std::string_view field) {
  return parse_plain_number(field) || normalize_number_text(field);
}

bool TextGridReader::is_comment(std::string_view line) {
  constexpr std::array<std::string_view, 7> errors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"};
  return line.starts_with('#') &&
         std::ranges::none_of(errors, [&](std::string_view error) { return line.starts_with(error); });
}

bool TextGridReader::is_absent(std::string_view field) {
  constexpr std::array<std::string_view, 12> words{"na",      "nan",  "nanind", "1qnan", "1ind", "null",
                                                   "missing", "none", "nodata", "void",  "inf",  "infinity"};
  const std::string letters = alphanumeric_key(field);
  return field.find_first_not_of("-*?.") == std::string_view::npos || std::ranges::find(words, letters) != words.end();
}

void TextGridReader::set_number_sources(std::int64_t first, Fields header) {
  first_data_line_ = first;
  header_numbers_ = std::move(header);
}

const std::string& TextGridReader::decimal_marks() {
  if (decimal_marks_) return *decimal_marks_;
  std::string marks;
  const auto collect = [&](const Fields& fields) {
    for (const std::string& field : fields) {
      const std::size_t last = field.find_last_of(".,");
      if (last == std::string::npos || marks.find(field[last]) != std::string::npos) continue;
      if (const char mark = proven_mark(field); mark != 0 && marks.find(mark) == std::string::npos && is_number(field))
        marks += mark;
    }
  };
  collect(header_numbers_);
  Fields fields;
  for_each_line(first_data_line_, [&](const std::string& line, std::int64_t /*number*/) {
    if (marks == "." && line.find(',') == std::string::npos) return true;
    split(line, fields);
    collect(fields);
    return marks.size() < 2;
  });
  return decimal_marks_.emplace(marks);
}

double TextGridReader::number(const std::string& field, std::int64_t line) {
  const std::size_t last = field.find_last_of(".,");
  // The length tests come first only to spare most numbers the slower `could_be_grouped`.
  if (last <= 8 && field.size() - last >= 4 && field.size() - last <= 5 &&
      decimal_marks_ != std::string(1, field[last]) && could_be_grouped(field, field[last])) {
    const std::string& marks = decimal_marks();
    if (marks.size() > 1 || (marks.empty() && field[last] == ',')) fail_as_ambiguous(field, line);
    if (!marks.empty() && marks.front() != field[last]) return number(std::string(field).erase(last, 1), line);
  }
  std::optional<double> value = parse_plain_number(field);
  if (!value) value = parse_plain_number(normalize_number_text(field).value_or(""));
  if (!value) fail(line, fmt::format("'{}' is no number", field));
  return *value;
}

double TextGridReader::height(const std::string& field, std::int64_t line) {
  const bool plain = !field.empty() && field.back() >= '0' && field.back() <= '9';
  if (!plain && is_absent(field)) return NAN;
  const double value = number(field, line);
  // 1.234 is read as a fraction if nothing says otherwise. Among whole heights such as 987 it may mean 1234, so it is
  // rejected.
  const bool has_point = field.find('.') != std::string::npos;
  has_whole_hundreds_ |= !has_point && value >= 100.0 && value < 1000.0;
  if (has_point && !doubtful_height_ && decimal_marks_ == "") doubtful_height_ = {field, line};
  if (has_whole_hundreds_ && doubtful_height_) fail_as_ambiguous(doubtful_height_->first, doubtful_height_->second);
  return value;
}

void TextGridReader::fail_as_ambiguous(const std::string& field, std::int64_t line) const {
  fail(line,
       fmt::format("'{}' may be a fraction or may have a separator between thousands, and the file's other numbers "
                   "do not tell which. Name its decimal mark: add --decimal point or --decimal comma",
                   field));
}

void TextGridReader::fail(std::int64_t line, std::string_view message) const {
  throw_error("{}, line {}: {}", path_, line, message);
}

}  // namespace stillpoint::engine::gis
