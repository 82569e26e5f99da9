#include "assets/point_list.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "files/csv.h"
#include "files/numbers.h"
#include "stillpoint/error.h"

namespace stillpoint::engine {
namespace {

constexpr std::size_t max_record = 1 << 20;
constexpr int max_record_lines = 200;
constexpr int max_title_lines = 100;
/// The comma is late, since it may be a decimal mark in a file with any of those before it.
constexpr std::string_view delimiters = "\t;|, ";

/// In lower case, with letters and digits alone, and without a unit: "Latitude (°N)" and "lat_deg" match their names.
std::string column_key(std::string_view name) {
  std::string key;
  for (const char letter : name.substr(0, name.find_first_of("(["))) {
    const auto lower = static_cast<char>(letter | 0x20);
    if ((lower >= 'a' && lower <= 'z') || (letter >= '0' && letter <= '9')) key += lower;
  }
  for (const std::string_view unit : {"degrees", "deg", "dd"}) {
    if (key.ends_with(unit)) key.erase(key.size() - unit.size());
  }
  return key;
}

std::vector<std::size_t> columns_named(const std::vector<std::string>& header,
                                       std::initializer_list<std::string_view> names) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < header.size(); ++column) {
    if (std::find(names.begin(), names.end(), column_key(header[column])) != names.end()) columns.push_back(column);
  }
  return columns;
}

void drop_empty_tail(std::vector<std::string>& fields) {
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
}

std::string excerpt(std::string_view text) {
  return text.size() <= 40 ? std::string(text) : std::string(text.substr(0, 40)) + "...";
}

}  // namespace

PointList::PointList(std::istream& stream, std::string name, const Shape& shape)
    : input_(stream, std::move(name), max_record), shape_(shape) {
  find_header();
  file_header_ = header_;
  header_[lat_column_] = shape.flat() ? "east" : "lat";
  header_[lon_column_] = shape.flat() ? "north" : "lon";
}

void PointList::find_header() {
  std::int64_t first_line = 0;
  std::string first_text;
  for (int titles = 0; titles < max_title_lines && input_.read_line(record_);) {
    line_ = input_.line_number();
    if (record_.find_first_not_of(delimiters) == std::string::npos) continue;
    if (take_as_header(record_)) return;
    // After any other line, a pair of numbers may be under a header that has them the other way round.
    if (titles == 0 && take_as_bare_pair(record_)) return;
    if (titles++ == 0) std::tie(first_line, first_text) = std::tie(line_, record_);
  }
  if (first_line == 0) input_.fail(1, "the file is empty: begin it with the header lat,lon");
  input_.fail(first_line, fmt::format("no row names {} column, and '{}' is not a plain pair of numbers: begin the "
                                      "file with a header such as {}",
                                      shape_.flat() ? "an east and a north" : "a latitude and a longitude",
                                      excerpt(first_text), shape_.flat() ? "east,north" : "lat,lon"));
}

bool PointList::take_as_header(const std::string& line) {
  for (const char delimiter : delimiters) {
    if (!split_record(line, delimiter, header_)) continue;
    drop_empty_tail(header_);
    auto lats = columns_named(header_, {"lat", "latitude", "decimallatitude"});
    auto lons = columns_named(header_, {"lon", "lng", "long", "longitude", "decimallongitude"});
    if (shape_.flat() && lats.empty() && lons.empty()) {
      lats = columns_named(header_, {"east", "easting", "x"});
      lons = columns_named(header_, {"north", "northing", "y"});
    }
    // A title that mentions both words is no header of columns parted by spaces.
    const bool prose = delimiter == ' ' && (line.find_first_of(",;\t") != std::string::npos ||
                                            !columns_named(header_, {"and", "of", "in", "by", "with"}).empty());
    if (lats.empty() || lons.empty() || prose) continue;
    for (const auto* same : {&lats, &lons}) {
      if (same->size() == 1) continue;
      fail(fmt::format("the columns '{}' and '{}' name the same coordinate: rename one", excerpt(header_[same->at(0)]),
                       excerpt(header_[same->at(1)])));
    }
    delimiter_ = delimiter;
    lat_column_ = lats.front();
    lon_column_ = lons.front();
    return true;
  }
  return false;
}

bool PointList::take_as_bare_pair(const std::string& line) {
  for (const char delimiter : delimiters) {
    if (!split_record(line, delimiter, fields_)) continue;
    drop_empty_tail(fields_);
    if (fields_.size() != 2 || !respelled_angle(fields_[0], "NS") || !respelled_angle(fields_[1], "EW")) continue;
    delimiter_ = delimiter;
    header_ = {"lat", "lon"};
    record_pending_ = true;
    return true;
  }
  return false;
}

std::optional<std::size_t> PointList::find_column(std::initializer_list<std::string_view> names) const {
  const std::vector<std::size_t> columns = columns_named(header_, names);
  if (columns.size() > 1) fail(fmt::format("two columns give '{}': rename one", *names.begin()));
  return columns.empty() ? std::nullopt : std::optional(columns.front());
}

bool PointList::read_record() {
  if (!std::exchange(record_pending_, false) && !input_.read_line(record_)) return false;
  line_ = input_.line_number();
  std::string more;
  while (!split_record(record_, delimiter_, fields_)) {
    if (record_.size() > max_record || input_.line_number() - line_ > max_record_lines || !input_.read_line(more)) {
      fail("a quote opens and never closes: close it, or remove it");
    }
    record_.append("\n").append(more);
  }
  drop_empty_tail(fields_);
  return true;
}

bool PointList::holds_no_point() const {
  if (fields_.empty() || fields_ == file_header_) return true;
  const bool complete = fields_.size() > std::max(lat_column_, lon_column_);
  // A comment has a space after its mark, which a spreadsheet's #N/A has not.
  if (record_ == "#" || record_.starts_with("# ")) return !complete || lat_column_ == 0 || lon_column_ == 0;
  const auto is_unit = [](std::string_view field) {
    constexpr std::array<std::string_view, 7> units{"°", "deg",   "degrees", "degrees_north", "degrees_east",
                                                    "m", "meters"};
    return std::find(units.begin(), units.end(), field) != units.end();
  };
  return complete && is_unit(fields_[lat_column_]) && is_unit(fields_[lon_column_]);
}

bool PointList::next() {
  do {
    if (!read_record()) return false;
  } while (holds_no_point());

  if (fields_.size() > header_.size()) {
    fail(fmt::format("the row has {} fields and the header {}: quote any field that holds '{}', or use decimal points",
                     fields_.size(), header_.size(), delimiter_));
  }
  fields_.resize(header_.size());
  coordinates_ = {coordinate(lat_column_, "NS"), coordinate(lon_column_, "EW")};
  try {
    site_ = shape_.site(coordinates_);
  } catch (const Error& error) {
    fail(error.what());
  }
  for (std::string& field : fields_) {
    const bool decimal_comma = (delimiter_ == ';' || seen_decimal_comma_) &&
                               std::count(field.begin(), field.end(), ',') == 1 &&
                               field.find_first_not_of("0123456789,-") == std::string::npos;
    if (decimal_comma) field = respelled_number(field).value_or(field);
  }
  return true;
}

double PointList::coordinate(std::size_t column, std::string_view hemispheres) {
  std::string& field = fields_[column];
  if (field.empty()) fail(fmt::format("'{}' is empty: fill it in, or remove the row", header_[column]));
  if (shape_.flat()) return number(column).value_or(0.0);
  if (const std::optional<double> plain = plain_number(field)) return *plain;
  seen_decimal_comma_ |= field.find(',') != std::string::npos;
  const std::optional<std::string> angle = respelled_angle(field, hemispheres);
  if (!angle)
    fail(fmt::format("'{}' is '{}', which is no angle: give degrees, as in -33.9", header_[column], excerpt(field)));
  field = *angle;
  return plain_number(field).value_or(0.0);
}

std::optional<double> PointList::number(std::size_t column) {
  std::string& field = fields_[column];
  if (field.empty()) return std::nullopt;
  const bool decimal_commas = delimiter_ == ';' || seen_decimal_comma_;
  if (decimal_commas ? seen_decimal_comma_ && could_be_grouped(field, '.')
                     : field.find(',') != std::string::npos && could_be_grouped(field, ',')) {
    fail(fmt::format(
        "'{}' is '{}', whose mark could be decimal or could group thousands: write numbers without grouping",
        header_[column], field));
  }
  if (const std::optional<double> plain = plain_number(field)) return plain;
  const std::optional<std::string> respelled = respelled_number(field);
  if (!respelled)
    fail(fmt::format("'{}' is '{}', which is no number: write it as in -33.9", header_[column], excerpt(field)));
  const std::size_t mark = field.find_last_of(".,");
  seen_decimal_comma_ |= mark != std::string::npos && field[mark] == ',' && field.find(',') == mark;
  field = *respelled;
  return plain_number(field);
}

}  // namespace stillpoint::engine
