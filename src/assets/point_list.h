#pragma once

#include <optional>
#include <string>
#include <vector>

#include "files/text_input.h"
#include "space/shape.h"

namespace stillpoint::engine {

/// A table with a latitude and a longitude in each row, as people really save it, read in constant memory.
/// docs/commands.md lists the forms. Whatever is wrong or ambiguous throws an `Error` that names its line.
class PointList {
 public:
  /// Reads up to the header.
  PointList(std::istream& stream, std::string name, const Shape& shape);

  /// The columns' names. The two coordinates' are lat and lon, or east and north on a plane, however the file has them.
  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
  /// The one column with any of these names, which are in lower case and without spaces or units.
  [[nodiscard]] std::optional<std::size_t> find_column(std::initializer_list<std::string_view> names) const;

  /// Moves to the next row. False at the end.
  bool next();

  /// One for each column. Numbers have decimal points.
  [[nodiscard]] const std::vector<std::string>& fields() const { return fields_; }
  [[nodiscard]] const Coordinates& coordinates() const { return coordinates_; }
  [[nodiscard]] const Site& site() const { return site_; }
  /// None for an empty field.
  std::optional<double> number(std::size_t column);

  [[noreturn]] void fail(std::string_view message) const { input_.fail(line_, message); }

 private:
  void find_header();
  bool take_as_header(const std::string& line);
  bool take_as_bare_pair(const std::string& line);
  bool read_record();
  [[nodiscard]] bool holds_no_point() const;
  double coordinate(std::size_t column, std::string_view hemispheres);

  TextInput input_;
  Shape shape_;
  std::vector<std::string> header_;
  std::vector<std::string> file_header_;
  std::vector<std::string> fields_;
  std::string record_;
  bool record_pending_ = false;
  std::int64_t line_ = 0;
  char delimiter_ = ',';
  bool seen_decimal_comma_ = false;
  std::size_t lat_column_ = 0;
  std::size_t lon_column_ = 1;
  Coordinates coordinates_;
  Site site_;
};

}  // namespace stillpoint::engine
