// Reads Esri and GRASS ASCII grids, which have a header of keys and values, followed by rows of heights from north to
// south.

#include "formats/gis/raster/text_grid.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <gdal_priv.h>

#include "base/errors.h"
#include "base/paths.h"
#include "formats/text/numbers.h"
#include "formats/text/units.h"

namespace stillpoint::engine::gis {
namespace {

constexpr std::array<std::string_view, 20> header_keys{
    "ncols",  "nrows", "xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx",   "dy",   "nodatavalue",
    "nodata", "north", "south",     "east",      "west",      "rows",      "cols",     "null", "type", "multiplier"};

class GridHeader {
 public:
  /// Parses the header, which may follow titles and comments.
  explicit GridHeader(TextGridReader& text) : text_(text) {
    constexpr std::string_view padding = " \t,;|:=\"";
    constexpr std::int64_t max_title_lines = 50;
    TextGridReader::Fields numbers;
    text.for_each_line(1, [&](const std::string& line, std::int64_t number) {
      const std::size_t start = line.find_first_not_of(padding);
      const std::size_t end = std::min(line.find_first_of(padding, start), line.size());
      const std::string word = line.substr(std::min(start, end), end - std::min(start, end));
      const std::size_t value = line.find_first_not_of(padding, end);
      const std::string rest =
          value == std::string::npos ? "" : line.substr(value, line.find_last_not_of(padding) + 1 - value);
      // The keys `null` and `nodata` also mark a void, with which the first row of heights may start.
      const bool starts_row = TextGridReader::is_absent(word) && !TextGridReader::is_number(rest) &&
                              rest.find_first_of(padding) != std::string::npos;
      if (std::ranges::count(header_keys, alphanumeric_key(word)) > 0 && !rest.empty() && !starts_row) {
        numbers.push_back(rest);
        entries_.try_emplace(alphanumeric_key(word), numbers.back(), number);
        return true;
      }
      first_data_line = number;
      const bool is_data = TextGridReader::is_number(word) || TextGridReader::is_absent(word);
      return is_present() ? !is_data : number < max_title_lines;
    });
    text.set_number_sources(first_data_line, std::move(numbers));
  }

  [[nodiscard]] bool is_present() const { return has("ncols") || has("nrows") || (has("cols") && has("rows")); }

  [[nodiscard]] glm::ivec2 size() {
    const glm::dvec2 size(number(has("cols") ? "cols" : "ncols"), number(has("rows") ? "rows" : "nrows"));
    check_pixel_count(size.x * size.y, fmt::format("'{}' has", text_.path()));
    if (size != glm::clamp(glm::round(size), 1.0, 1e9))
      throw_error("'{}' says that it has {} columns and {} rows: give whole numbers from 1", text_.path(), size.x,
                  size.y);
    return size;
  }

  [[nodiscard]] std::array<double, 6> geotransform(const glm::ivec2& size) {
    if (has("north")) {
      const double west = bound("west", "EW");
      const double width = (bound("east", "EW") - west) / size.x;
      const double north = bound("north", "NS");
      return {west, width, 0.0, north, 0.0, (bound("south", "NS") - north) / size.y};
    }
    const double width = number(has("dx") ? "dx" : "cellsize");
    const double height = number(has("dy") ? "dy" : "cellsize");
    const double west = has("xllcenter") ? number("xllcenter") - width / 2 : number("xllcorner");
    const double south = has("yllcenter") ? number("yllcenter") - height / 2 : number("yllcorner");
    return {west, width, 0.0, south + height * size.y, 0.0, -height};
  }

  /// Returns the word or number that marks voids, and its line. The text is empty if the header gives none.
  [[nodiscard]] std::pair<std::string, std::int64_t> nodata_entry() const {
    for (const char* key : {"nodatavalue", "nodata", "null"}) {
      if (has(key)) return entries_.at(key);
    }
    return {};
  }

  [[nodiscard]] double multiplier() { return has("multiplier") ? number("multiplier") : 1.0; }

  std::int64_t first_data_line = 1;

 private:
  [[nodiscard]] bool has(const std::string& key) const { return entries_.contains(key); }

  double number(const std::string& key) {
    if (!has(key)) throw_error("'{}' has no '{}' in its header: add that line", text_.path(), key);
    return text_.number(entries_.at(key).first, entries_.at(key).second);
  }

  /// In latitude and longitude, GRASS writes a bound as 47:30:15N.
  double bound(const std::string& key, std::string_view hemispheres) {
    const std::string text = has(key) ? entries_.at(key).first : "";
    const auto angle = TextGridReader::is_number(text) ? std::nullopt : normalize_angle_text(text, hemispheres);
    return angle ? parse_plain_number(*angle).value_or(NAN) : number(key);
  }

  TextGridReader& text_;
  std::map<std::string, std::pair<std::string, std::int64_t>> entries_;  ///< Each key's value, and its line.
};

/// Drops the empty cells with which a spreadsheet pads a row. Empty cells within the grid's columns are voids, and
/// stay.
void drop_padding(TextGridReader::Fields& fields, std::size_t columns) {
  const bool wrapped = fields.size() < columns;
  while (!fields.empty() && fields.back().empty() && (wrapped || fields.size() > columns)) fields.pop_back();
  while (fields.size() > columns && fields.front().empty()) fields.erase(fields.begin());
}

DecodedGrid read_header_grid(TextGridReader& text, GridHeader& header, SampleStore& store) {
  text.choose_separator(header.first_data_line);
  DecodedGrid grid{.size = header.size(), .offset = store.size()};
  grid.geotransform = header.geotransform(grid.size);
  const std::pair<std::string, std::int64_t> mark = header.nodata_entry();
  const double nodata = TextGridReader::is_number(mark.first) ? text.number(mark.first, mark.second) : NAN;
  const double multiplier = header.multiplier();
  const std::uint64_t expected = static_cast<std::uint64_t>(grid.size.x) * grid.size.y;
  std::uint64_t count = 0;
  TextGridReader::Fields fields;
  std::vector<double> heights;
  text.for_each_line(header.first_data_line, [&](const std::string& line, std::int64_t number) {
    if (TextGridReader::is_comment(line)) return true;
    text.split(line, fields);
    drop_padding(fields, grid.size.x);
    heights.clear();
    for (const std::string& field : fields) {
      const double height = field == mark.first ? NAN : text.height(field, number);
      // The nodata value often has more digits in the header than in the rows.
      heights.push_back(std::abs(height - nodata) <= 1e-7 * std::abs(nodata) ? NAN : height * multiplier);
    }
    count += heights.size();
    if (count > expected) {
      text.fail(number, fmt::format("there are more heights than the {} by {} that the header gives. Correct that, or "
                                    "take out separators between thousands",
                                    grid.size.x, grid.size.y));
    }
    store.append(std::as_bytes(std::span(heights)));
    return true;
  });
  if (count < expected) {
    throw_error("'{}' is truncated: it has {} heights, and its header gives {} by {}", text.path(), count, grid.size.x,
                grid.size.y);
  }
  return grid;
}

}  // namespace

bool is_text_grid(const std::string& path) {
  if (GDALDriverH const driver = GDALIdentifyDriverEx(path.c_str(), GDAL_OF_RASTER, nullptr, nullptr)) {
    const std::string_view name = GDALGetDriverShortName(driver);
    return name == "AAIGrid" || name == "GRASSASCIIGrid" || name == "XYZ";
  }
  constexpr std::array<std::string_view, 8> extensions{"asc", "csv", "tsv", "txt", "xyz", "prn", "dat", "grd"};
  const std::filesystem::path plain = path.ends_with(".gz") ? path.substr(0, path.size() - 3) : path;
  VSIStatBufL status{};
  return std::ranges::count(extensions, alphanumeric_key(utf8(plain.extension()))) > 0 &&
         VSIStatL(path.c_str(), &status) == 0;
}

DecodedGrid read_text_grid(const std::string& path, const ImportOptions& options, SampleStore& store,
                           const Notifier& notify) {
  TextGridReader text(path, options);
  GridHeader header(text);
  return header.is_present() ? read_header_grid(text, header, store) : read_point_table(text, store, notify);
}

}  // namespace stillpoint::engine::gis
