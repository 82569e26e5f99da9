#include "formats/text/point_list.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "base/spelling.h"
#include "formats/text/column_name.h"
#include "formats/text/csv.h"
#include "formats/text/numbers.h"
#include "stillpoint/error.h"

namespace stillpoint::engine {
namespace {

constexpr std::size_t max_record = 1 << 20;
constexpr int max_record_lines = 200;
constexpr int max_title_lines = 100;
/// The delimiters are tried in this order. The comma comes late, because it may be a decimal mark in a file that uses
/// any of the earlier ones.
constexpr std::string_view delimiters = "\t;|, ";
constexpr std::array quantities{Quantity::length, Quantity::angle, Quantity::time};

std::vector<std::size_t> columns_named(const std::vector<std::string>& header,
                                       std::initializer_list<std::string_view> names) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < header.size(); ++column) {
    if (std::find(names.begin(), names.end(), ColumnName(header[column]).key) != names.end()) columns.push_back(column);
  }
  return columns;
}

void drop_empty_tail(std::vector<std::string>& fields) {
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
}

std::string excerpt(std::string_view text) {
  return text.size() <= 40 ? std::string(text) : fmt::format("{}...", shortened(text, 40));
}

}  // namespace

PointList::PointList(std::istream& stream, std::string name, const Shape& shape, std::string_view extra_columns,
                     const Encoding& encoding)
    : input_(stream, std::move(name), max_record, encoding), shape_(shape) {
  find_header(extra_columns);
  file_header_ = header_;
  read_units_row();
  for (Column* const axis : {&lat_, &lon_}) {
    if (ColumnName(header_[axis->index]).is_positive_south_or_west()) {
      fail(fmt::format("'{}' counts to the south or the west, and its signs could go either way: count north and east",
                       excerpt(header_[axis->index])));
    }
    *axis = column_of(axis->index, shape.flat() ? Quantity::length : Quantity::angle);
  }
  header_[lat_.index] = shape.flat() ? "east" : "lat";
  header_[lon_.index] = shape.flat() ? "north" : "lon";
}

bool PointList::has_latitude() const {
  return ColumnName(file_header_[lat_.index]).key.find("lat") != std::string::npos;
}

void PointList::read_units_row() {
  const std::int64_t header_line = line_;
  bool more = read_record();
  while (more && is_skipped_record()) more = read_record();
  const auto is_unit = [&](const Column& axis) {
    if (axis.index >= fields_.size()) return false;
    const std::string& field = fields_[axis.index];
    const std::string_view word = std::string_view(field).substr(0, field.find_first_of(" _"));
    return field.find_first_of("0123456789") == std::string::npos &&
           (field.find("°") != std::string::npos || unit_size(Quantity::angle, word) ||
            unit_size(Quantity::length, word));
  };
  if (more && is_unit(lat_) && is_unit(lon_)) {
    file_units_ = fields_;
    // The units move into the header, because the row of units is not copied to the output.
    for (std::size_t k = 0; k < std::min(fields_.size(), header_.size()); ++k) {
      const ColumnName unit("(" + fields_[k]);
      const auto is_default = [&](Quantity quantity) { return unit.unit(quantity) == 1.0; };
      if (k == lat_.index || k == lon_.index || unit.is_above_sea_level() ||
          std::ranges::none_of(quantities, is_default))
        header_[k] += fmt::format(" ({})", fields_[k]);
    }
  } else if (more) {
    lookahead_line_ = line_;
  }
  line_ = header_line;
}

void PointList::find_header(std::string_view extra_columns) {
  std::int64_t first_line = 0;
  std::string first_text;
  for (int titles = 0; titles < max_title_lines && input_.read_line(record_);) {
    line_ = input_.line_number();
    if (record_.find_first_not_of(delimiters) == std::string::npos) continue;
    if (try_parse_header(record_)) return;
    // Only the first line may be a bare pair. A later pair may be under an unrecognized header that has the longitude
    // first.
    if (titles == 0 && try_parse_bare_pair(record_)) return;
    if (titles++ == 0) std::tie(first_line, first_text) = std::tie(line_, record_);
  }
  const std::string usual = fmt::format("{}{}", shape_.flat() ? "east,north" : "lat,lon", extra_columns);
  if (first_line == 0) input_.fail(1, "the file is empty: begin it with the header " + usual);
  input_.fail(first_line, fmt::format("no row names {} column, and '{}' is not a plain pair of numbers: begin the "
                                      "file with a header such as {}",
                                      shape_.flat() ? "an east and a north" : "a latitude and a longitude",
                                      excerpt(first_text), usual));
}

bool PointList::try_parse_header(const std::string& line) {
  for (const char delimiter : delimiters) {
    if (!split_record(line, delimiter, header_)) continue;
    drop_empty_tail(header_);
    auto lats = columns_named(header_, {"lat", "latitude", "decimallatitude"});
    auto lons = columns_named(header_, {"lon", "lng", "long", "longitude", "decimallongitude"});
    if (shape_.flat() && lats.empty() && lons.empty()) {
      lats = columns_named(header_, {"east", "easting", "x"});
      lons = columns_named(header_, {"north", "northing", "y"});
    }
    // A title that mentions both coordinates in a sentence must not be taken for a space-separated header.
    const bool prose = delimiter == ' ' && (line.find_first_of(",;\t") != std::string::npos ||
                                            !columns_named(header_, {"and", "of", "in", "by", "with"}).empty());
    if (lats.empty() || lons.empty() || prose) continue;
    for (const auto* same : {&lats, &lons}) {
      if (same->size() == 1) continue;
      fail(fmt::format("the columns '{}' and '{}' name the same coordinate: rename one", excerpt(header_[same->at(0)]),
                       excerpt(header_[same->at(1)])));
    }
    delimiter_ = delimiter;
    lat_.index = lats.front();
    lon_.index = lons.front();
    return true;
  }
  return false;
}

bool PointList::try_parse_bare_pair(const std::string& line) {
  for (const char delimiter : delimiters) {
    if (!split_record(line, delimiter, fields_)) continue;
    drop_empty_tail(fields_);
    if (fields_.size() != 2 || !normalize_angle_text(fields_[0], "NS") || !normalize_angle_text(fields_[1], "EW"))
      continue;
    delimiter_ = delimiter;
    header_ = {"lat", "lon"};
    lookahead_line_ = line_;
    return true;
  }
  return false;
}

PointList::Column PointList::column_of(std::size_t index, Quantity quantity) const {
  const std::optional<double> unit = ColumnName(header_[index]).unit(quantity);
  if (!unit || (index < file_units_.size() && !ColumnName("(" + file_units_[index]).unit(quantity))) {
    constexpr std::array usual{"a length: name one of m, km, cm, mm, ft, us-ft, inch, yd, mi and nmi",
                               "an angle: name one of deg, rad, mrad, gon, arcmin and arcsec",
                               "a time: name one of s, ms, us, ns, min, h and days"};
    fail(fmt::format("'{}' has a unit that is unknown or ambiguous for {}", excerpt(header_[index]),
                     usual.at(static_cast<std::size_t>(quantity))));
  }
  return {index, unit.value_or(1.0)};
}

std::optional<PointList::Column> PointList::find_column(std::initializer_list<std::string_view> names,
                                                        Quantity quantity) const {
  const std::vector<std::size_t> columns = columns_named(header_, names);
  if (columns.size() > 1) fail(fmt::format("two columns give '{}': rename one", *names.begin()));
  return columns.empty() ? std::nullopt : std::optional(column_of(columns.front(), quantity));
}

PointList::Column PointList::altitude_column() const {
  const std::optional<Column> column = find_column({"alt", "altitude"}, Quantity::length);
  if (!column) fail("no column is named 'alt': add one, with meters above the surface");
  if (!columns_named(header_, {"azimuth"}).empty() && !columns_named(header_, {"elevation"}).empty() &&
      columns_named(header_, {"pitch"}).empty())
    fail("'elevation' could be an angle or a height: name it 'pitch' if it is the angle, or add a column 'pitch'");
  return column.value_or(Column{});
}

bool PointList::read_record() {
  if (lookahead_line_ == 0 && !input_.read_line(record_)) return false;
  line_ = lookahead_line_ == 0 ? input_.line_number() : std::exchange(lookahead_line_, 0);
  std::string more;
  while (!split_record(record_, delimiter_, fields_)) {
    if (record_.size() > max_record || input_.line_number() - line_ > max_record_lines || !input_.read_line(more))
      fail("a quote opens and never closes: close it, or remove it");
    record_.append("\n").append(more);
  }
  drop_empty_tail(fields_);
  return true;
}

bool PointList::is_skipped_record() const {
  if (fields_.empty() || fields_ == file_header_ || fields_ == file_units_) return true;
  const bool complete = fields_.size() > std::max(lat_.index, lon_.index);
  // A comment has a space after its #, unlike a spreadsheet's #N/A.
  return (record_ == "#" || record_.starts_with("# ")) && (!complete || lat_.index == 0 || lon_.index == 0);
}

bool PointList::is_summary() {
  const auto labeled = [&](std::initializer_list<std::string_view> labels) {
    return std::ranges::any_of(fields_, [&](const std::string& field) {
      return field.size() <= 16 && !field.empty() && field.front() > '9' &&
             std::ranges::count(labels, alphanumeric_key(field)) > 0;
    });
  };
  const bool total = labeled({"total", "totals", "subtotal", "grandtotal", "sum", "summe", "gesamt", "totale", "suma"});
  if (!total && !labeled({"average", "avg", "mean"})) return false;
  // The label alone is not enough, because Total is also the name of a chain of filling stations.
  const auto summarizes = [&](const Sums& rows) {
    const auto matches = [&](const Column& axis, double sum) {
      const std::string field = axis.index < fields_.size() ? fields_[axis.index] : "";
      const std::optional<double> value = parse_plain_number(normalize_number_text(field).value_or(""));
      const double expected = sum / axis.unit / (total ? 1.0 : rows.count);
      if (!value) return field.find_first_of("0123456789") == std::string::npos;
      return std::abs(*value - expected) <= 0.01 + 1e-4 * std::abs(expected);
    };
    return rows.count > 0 && matches(lat_, rows.lat) && matches(lon_, rows.lon);
  };
  if (!summarizes(all_rows_) && !summarizes(rows_since_summary_)) return false;
  rows_since_summary_ = {};
  return true;
}

bool PointList::next() {
  do {
    if (!read_record()) {
      // Spreadsheets write semicolons where the decimal mark is a comma and a point groups thousands.
      if (assumed_ && assumed_->mark == '.' && delimiter_ == ';') fail_as_ambiguous(*assumed_);
      return false;
    }
  } while (is_skipped_record() || is_summary());

  if (fields_.size() > header_.size()) {
    fail(fmt::format("the row has {} fields and the header {}: quote any field that holds '{}', or use decimal points",
                     fields_.size(), header_.size(), delimiter_));
  }
  fields_.resize(header_.size());
  coordinates_ = {coordinate(lat_, "NS"), coordinate(lon_, "EW")};
  try {
    site_ = shape_.site(coordinates_);
  } catch (const Error& error) {
    fail(error.what());
  }
  for (Sums* rows : {&all_rows_, &rows_since_summary_})
    *rows = {rows->lat + coordinates_.lat, rows->lon + coordinates_.lon, rows->count + 1};
  return true;
}

double PointList::coordinate(const Column& axis, std::string_view hemispheres) {
  const std::size_t column = axis.index;
  std::string& field = fields_[column];
  if (field.empty()) fail(fmt::format("'{}' is empty: fill it in, or remove the row", file_header_[column]));
  if (shape_.flat() || axis.unit != 1.0) {
    const double value = number(axis).value_or(0.0);
    // The output's header has no unit for this column, so the field must hold the converted value.
    if (axis.unit != 1.0) field = fmt::format("{}", value);
    return value;
  }
  // Degrees never reach the thousands, so their mark is decimal.
  if (const std::size_t mark = field.find_last_of(".,"); mark != std::string::npos) note_decimal_mark(field[mark]);
  if (const std::optional<double> plain = parse_plain_number(field)) return *plain;
  const std::optional<std::string> angle = normalize_angle_text(field, hemispheres);
  if (!angle)
    fail(fmt::format("'{}' is '{}', which is no angle: give degrees, as in -33.9", file_header_[column],
                     excerpt(field)));
  field = *angle;
  return parse_plain_number(field).value_or(0.0);
}

std::optional<double> PointList::number(const std::optional<Column>& column) {
  if (!column || fields_[column->index].empty()) return std::nullopt;
  const double value = parse_field(column->index) * column->unit;
  if (!std::isfinite(value)) fail(fmt::format("'{}' is too large", file_header_[column->index]));
  return value;
}

double PointList::altitude(const Column& column) {
  const double meters = number(column).value_or(HUGE_VAL);
  if (std::abs(meters) > 1e14) fail("'alt' is empty or out of reach: give meters above the surface");
  return meters;
}

double PointList::parse_field(std::size_t column) {
  std::string& field = fields_[column];
  if (const std::size_t last = field.find_last_of(".,"); last != std::string::npos) {
    const char mark = proven_mark(field);
    mark != 0 ? note_decimal_mark(mark) : assume_decimal_mark({field[last], line_, column, field});
  }
  if (const std::optional<double> plain = parse_plain_number(field)) return *plain;
  const std::optional<std::string> respelled = normalize_number_text(field);
  if (!respelled)
    fail(fmt::format("'{}' is '{}', which is no number: write it as in -33.9", file_header_[column], excerpt(field)));
  field = *respelled;
  return parse_plain_number(field).value_or(0.0);
}

void PointList::assume_decimal_mark(AmbiguousNumber number) {
  const bool contradicted =
      number.mark == '.' ? seen_decimal_comma_ : !seen_decimal_comma_ && (delimiter_ != ';' || seen_decimal_point_);
  if (contradicted || (assumed_ && assumed_->mark != number.mark)) fail_as_ambiguous(number);
  if (!assumed_ && !(number.mark == '.' ? seen_decimal_point_ : seen_decimal_comma_)) assumed_ = std::move(number);
}

void PointList::note_decimal_mark(char mark) {
  (mark == '.' ? seen_decimal_point_ : seen_decimal_comma_) = true;
  if (assumed_ && assumed_->mark != mark) fail_as_ambiguous(*assumed_);
  assumed_.reset();
}

void PointList::fail_as_ambiguous(const AmbiguousNumber& number) const {
  input_.fail(number.line,
              fmt::format("'{}' is '{}', whose mark could be decimal or could group thousands: write numbers without "
                          "grouping, or with other than three decimals",
                          file_header_[number.column], number.text));
}

}  // namespace stillpoint::engine
