#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/space/shape.h"
#include "base/text_input.h"
#include "formats/text/units.h"

namespace stillpoint::engine {

/// A table with a latitude and a longitude in each row, as people really save it, read in constant memory.
/// docs/commands.md lists the forms. Whatever is wrong or ambiguous throws an `Error` that names its line.
class PointList {
 public:
  struct Column {
    std::size_t index = 0;
    double unit = 1.0;  ///< In meters, degrees or seconds.
  };

  /// Reads up to the first row. `more` is what a message adds to the header that it suggests, such as ",alt".
  PointList(std::istream& stream, std::string name, const Shape& shape, std::string_view more = "",
            const Encoding& encoding = {});

  /// The columns' names. The two coordinates' are lat and lon, or east and north on a plane, however the file has them.
  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
  /// The one column with any of these names, which are in lower case and without spaces or units.
  [[nodiscard]] std::optional<Column> find_column(std::initializer_list<std::string_view> names,
                                                  Quantity quantity) const;
  /// The column `alt`, which it must have.
  [[nodiscard]] Column altitude_column() const;

  /// Moves to the next row. False at the end.
  bool next();

  /// One for each column, as the file has it. The coordinates, and what `number` has read, are in plain spelling.
  [[nodiscard]] const std::vector<std::string>& fields() const { return fields_; }
  [[nodiscard]] const Coordinates& coordinates() const { return coordinates_; }
  [[nodiscard]] const Site& site() const { return site_; }
  /// In meters, degrees or seconds. None for an empty field, or for no column.
  std::optional<double> number(const std::optional<Column>& column);
  double altitude(const Column& column);

  [[noreturn]] void fail(std::string_view message) const { input_.fail(line_, message); }

 private:
  /// The sums of some rows' coordinates, by which a spreadsheet's row of totals is recognized.
  struct Sums {
    double lat = 0.0;
    double lon = 0.0;
    double count = 0.0;
  };

  /// A number such as 1.234, whose one mark could be decimal or could group thousands.
  struct AmbiguousNumber {
    char mark = '.';
    std::int64_t line = 0;
    std::size_t column = 0;
    std::string text;
  };

  /// Takes the number's mark as decimal for now, unless the file has already shown otherwise.
  void assume_decimal_mark(AmbiguousNumber number);
  /// Records a mark that can only be decimal, which confirms or refutes the assumption.
  void note_decimal_mark(char mark);
  [[noreturn]] void refuse(const AmbiguousNumber& number) const;

  void find_header(std::string_view more);
  void take_units();
  [[nodiscard]] Column column_of(std::size_t index, Quantity quantity) const;
  std::optional<double> written_number(std::size_t column);
  bool take_as_header(const std::string& line);
  bool take_as_bare_pair(const std::string& line);
  bool read_record();
  [[nodiscard]] bool holds_no_point() const;
  /// Whether the record is labeled as a total or an average, and its coordinates are those of the rows above it.
  bool is_summary();
  double coordinate(const Column& place, std::string_view hemispheres);

  TextInput input_;
  Shape shape_;
  std::vector<std::string> header_;
  std::vector<std::string> file_header_;
  std::vector<std::string> file_units_;
  std::vector<std::string> fields_;
  std::string record_;
  std::int64_t held_line_ = 0;  ///< Where the record begins, if it has been read and not yet given.
  std::int64_t line_ = 0;
  char delimiter_ = ',';
  bool seen_decimal_comma_ = false;
  bool seen_decimal_point_ = false;
  std::optional<AmbiguousNumber> assumed_;  ///< The first that the rest of the file has yet to confirm.
  Sums all_rows_;
  Sums rows_since_summary_;
  Column lat_{0};
  Column lon_{1};
  Coordinates coordinates_;
  Site site_;
};

}  // namespace stillpoint::engine
