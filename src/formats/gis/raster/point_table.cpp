// Reads grids that are saved as a table with a row for each point, such as XYZ and CSV files.

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "base/errors.h"
#include "formats/gis/raster/text_grid.h"
#include "formats/text/column_name.h"
#include "formats/text/numbers.h"

namespace stillpoint::engine::gis {
namespace {

using Row = TextGridReader::Fields;

/// Returns the axis that a column's name stands for: 0 for east, 1 for north and 2 for the height.
std::optional<int> axis_named(const std::string& key) {
  static const std::array<std::vector<std::string_view>, 3> names{
      {{"x", "e", "lon", "long", "lng", "longitude", "east", "easting", "eastings", "xcoord", "xcoordinate", "pointx",
        "utmx", "utme"},
       {"y", "n", "lat", "latitude", "north", "northing", "northings", "ycoord", "ycoordinate", "pointy", "utmy",
        "utmn"},
       {"z", "h", "ele", "elev", "elevation", "height", "alt", "altitude", "depth", "dem", "dtm", "dsm", "topo",
        "pointz", "zcoord", "value", "gridcode", "band1"}}};
  for (int axis = 0; axis < 3; ++axis) {
    if (std::ranges::count(names.at(axis), key) > 0) return axis;
  }
  return std::nullopt;
}

/// Among the names that `axis_named` knows, only those of latitude and longitude start with an l.
bool is_angle_name(const std::string& key) { return key.starts_with('l'); }

/// Describes which lines and columns of a table hold the data.
struct TableLayout {
  std::array<std::size_t, 3> columns{};  ///< The columns of east, north and the height.
  Row names;                             ///< The columns' titles. It is empty if there is no header.
  std::size_t width = 0;                 ///< The number of fields in a row.
  std::int64_t first_line = 0;
};

/// Splits a header line into titles. If spaces are the separator, a title such as "Elevation (m)" is joined together
/// again.
Row header_fields(const TextGridReader& text, std::string line) {
  line.erase(0, line.find_first_not_of("#/% "));
  Row fields;
  text.split(line, fields);
  for (const char other : {',', ';', ' '}) {
    if (fields.size() < 3) TextGridReader::split_at(line, other, fields);
  }
  Row names;
  for (const std::string& field : fields) {
    if (!names.empty() && field.find_first_of("([") == 0) {
      names.back() += ' ' + field;
    } else {
      names.push_back(field);
    }
  }
  return names;
}

std::array<std::optional<std::size_t>, 3> named_columns(const Row& names) {
  std::array<std::optional<std::size_t>, 3> columns;
  for (std::size_t k = 0; k < names.size(); ++k) {
    const std::optional<int> axis = axis_named(ColumnName(names[k]).key);
    if (!axis) continue;
    // A later column replaces an earlier one with a weaker name. A table of projected points may also list their
    // latitudes, which do not form a grid, and a column "N" may only number the rows.
    std::optional<std::size_t>& column = columns.at(*axis);
    const std::string earlier = column ? ColumnName(names[*column]).key : "";
    if (!column || earlier == "n" || earlier == "value" ||
        (is_angle_name(earlier) && !is_angle_name(ColumnName(names[k]).key)))
      column = k;
  }
  return columns;
}

bool is_coordinate(std::string_view field) {
  return TextGridReader::is_number(field) || normalize_angle_text(field, "NS") || normalize_angle_text(field, "EW");
}

/// Detects a table's layout from its first 100 lines. The data begins at the first row that has at least two numbers
/// and looks like a typical row. Of the lines before that row, the header is the one that names the most axes.
TableLayout find_layout(const TextGridReader& text) {
  std::vector<std::pair<std::string, std::int64_t>> lines;
  std::vector<Row> rows;
  text.for_each_line(1, [&](const std::string& line, std::int64_t number) {
    lines.emplace_back(line, number);
    text.split(line, rows.emplace_back());
    return lines.size() < 100;
  });
  const auto numbers_in = [](const Row& row) { return std::ranges::count_if(row, is_coordinate); };
  const auto words_in = [&](const Row& row) {
    return std::ssize(row) - numbers_in(row) - std::ranges::count_if(row, TextGridReader::is_absent);
  };
  const Row typical = rows.empty() ? Row() : rows[rows.size() * 2 / 3];
  const auto first = std::ranges::find_if(rows, [&](const Row& row) {
    return row.size() >= 3 && numbers_in(row) >= 2 &&
           (row.size() == typical.size() || words_in(row) <= words_in(typical));
  });
  if (first == rows.end()) {
    throw_error(
        "'{}' is no raster: it is neither an ASCII grid nor a table with two coordinates and a height "
        "in each row",
        text.path());
  }
  TableLayout layout{.width = first->size(), .first_line = lines[first - rows.begin()].second};
  std::array<std::optional<std::size_t>, 3> named;
  std::ptrdiff_t fewest_unnamed = 3;
  for (std::ptrdiff_t k = 0; k < first - rows.begin(); ++k) {
    Row names = header_fields(text, lines[k].first);
    const auto found = named_columns(names);
    const std::ptrdiff_t unnamed = std::ranges::count_if(found, [](const auto& column) { return !column; });
    if (unnamed == 3 || unnamed > fewest_unnamed || (unnamed > 1 && names.size() != layout.width)) continue;
    fewest_unnamed = unnamed;
    named = found;
    layout.names = std::move(names);
  }

  std::vector<std::size_t> spare;
  for (std::size_t k = 0; k < first->size(); ++k) {
    const bool filled = std::any_of(
        first, rows.end(), [&](const Row& row) { return k < row.size() && TextGridReader::is_number(row[k]); });
    const bool all_void = !(*first)[k].empty() && TextGridReader::is_absent((*first)[k]);
    if ((filled || all_void) && std::ranges::count(named, std::optional(k)) == 0) spare.push_back(k);
  }
  const auto unnamed = static_cast<std::size_t>(fewest_unnamed);
  // In "8.0,46.0,1,234", the fourth field may be the rest of the height.
  const bool split_thousands = text.separator() == ',' && spare.size() > 3 && (*first)[spare[3]].size() >= 3 &&
                               TextGridReader::is_number((*first)[spare[2]] + ',' + (*first)[spare[3]]) &&
                               could_be_grouped((*first)[spare[2]] + ',' + (*first)[spare[3]].substr(0, 3), ',');
  if (spare.size() < unnamed || (unnamed > 0 && spare.size() > unnamed && (!layout.names.empty() || split_thousands))) {
    text.fail(layout.first_line,
              "it is not clear which columns are the coordinates and the height. Put a header such as "
              "x,y,z or lat,lon,elevation over them, and take out separators between thousands");
  }
  for (std::size_t axis = 0, next = 0; axis < 3; ++axis) {
    const std::optional<std::size_t>& column = named.at(axis);
    layout.columns.at(axis) = column ? *column : spare[next++];
  }
  if (!layout.names.empty()) {
    // R writes a column of row names, and gives that column no title.
    const bool row_names =
        layout.names.size() + 1 == layout.width && lines[first - rows.begin()].first.starts_with("\"1\"");
    if (row_names && unnamed == 0) {
      layout.names.insert(layout.names.begin(), "");
      for (std::size_t& column : layout.columns) ++column;
    }
    if (text.separator() != ' ' || unnamed == 0) layout.width = layout.names.size();
    layout.names.resize(std::max(layout.names.size(), first->size()));
  }
  return layout;
}

/// Copies the units from the header into `grid`. Returns the factors that convert the coordinates to degrees east and
/// north, or 1 for a coordinate that is not an angle.
glm::dvec2 read_units(const TextGridReader& text, const TableLayout& layout, DecodedGrid& grid) {
  glm::dvec2 factors(1.0);
  for (int axis = 0; axis < 3 && !layout.names.empty(); ++axis) {
    const std::string& title = layout.names[layout.columns.at(axis)];
    const ColumnName name(title);
    const std::optional<double> meters = name.unit(Quantity::length);
    const std::optional<double> degrees = axis < 2 ? name.unit(Quantity::angle) : std::nullopt;
    if (!meters && !degrees)
      throw_error("'{}' has a column '{}', whose unit is not known: convert it, or correct its name", text.path(),
                  title);
    if (axis == 2) {
      grid.has_depths = name.key == "depth";
      if (meters != 1.0) grid.meters_per_height = meters;
    } else if (degrees && (is_angle_name(name.key) || !meters)) {
      factors[axis] = name.is_positive_south_or_west() ? -*degrees : *degrees;
    } else if (meters != 1.0) {
      grid.meters_per_coordinate = meters;
    }
  }
  return factors;
}

void for_each_point(TextGridReader& text, const TableLayout& layout,
                    const std::function<void(const glm::dvec2&, const std::string&, std::int64_t)>& visit) {
  Row fields;
  text.for_each_line(layout.first_line, [&](const std::string& line, std::int64_t number) {
    text.split(line, fields);
    // Comments, footers and repeated headers are skipped.
    const bool comment = TextGridReader::is_comment(line);
    if (comment || std::ranges::none_of(fields, is_coordinate)) return true;
    while (fields.size() > layout.width && fields.back().empty()) fields.pop_back();
    if (fields.size() > layout.width || fields.size() <= std::ranges::max(layout.columns)) {
      text.fail(number, fmt::format("there are {} fields where {} are expected. {}", fields.size(), layout.width,
                                    fields.size() > layout.width
                                        ? "Take out separators between thousands, or quote such numbers"
                                        : "The file may be truncated"));
    }
    glm::dvec2 at;
    for (int axis = 0; axis < 2; ++axis) {
      const std::string& field = fields[layout.columns.at(axis)];
      const auto angle =
          TextGridReader::is_number(field) ? std::nullopt : normalize_angle_text(field, axis == 0 ? "EW" : "NS");
      at[axis] = angle ? parse_plain_number(*angle).value_or(NAN) : text.number(field, number);
    }
    visit(at, fields[layout.columns[2]], number);
    return true;
  });
}

/// The evenly spaced coordinates of one axis of a grid.
struct GridAxis {
  double first = 0.0;
  double step = 0.0;
  double count = 0.0;

  [[nodiscard]] double index_of(double value) const { return std::round((value - first) / step); }
};

/// Fits even steps to the distinct coordinates of an axis, which may be rounded and may have gaps. Returns nothing if
/// they are not evenly spaced.
std::optional<GridAxis> fit_grid_axis(const std::set<double>& distinct) {
  if (distinct.size() < 2) return std::nullopt;
  std::vector<double> gaps;
  for (auto next = std::next(distinct.begin()); next != distinct.end(); ++next)
    gaps.push_back(*next - *std::prev(next));
  std::ranges::sort(gaps);
  // Tiny gaps come from two spellings of one value, and are ignored.
  gaps.erase(gaps.begin(), std::ranges::lower_bound(gaps, 1e-5 * gaps.back()));
  double sum = 0.0;
  double steps = 0.0;
  for (const double gap : gaps) {
    steps += steps == 0.0 ? 1.0 : std::round(gap * steps / sum);
    sum += gap;
  }
  const GridAxis lattice{*distinct.begin(), (*distinct.rbegin() - *distinct.begin()) / steps, steps + 1.0};
  const bool even = std::ranges::all_of(distinct, [&](double value) {
    return std::abs((value - lattice.first) / lattice.step - lattice.index_of(value)) < 0.2;
  });
  return even ? std::optional(lattice) : std::nullopt;
}

}  // namespace

DecodedGrid read_point_table(TextGridReader& text, SampleStore& store, const Notifier& notify) {
  text.choose_separator(1);
  const TableLayout layout = find_layout(text);
  text.set_number_sources(layout.first_line, {});
  DecodedGrid grid{.offset = store.size()};
  const glm::dvec2 factors = read_units(text, layout, grid);
  const auto no_grid = [&] {
    return Error(
        fmt::format("the points in '{}' are not on a regular grid, with columns {} and {} as east and north. If "
                    "those are the wrong columns, add a header such as x,y,z. Put scattered points on a grid "
                    "with gdal_grid",
                    text.path(), layout.columns[0] + 1, layout.columns[1] + 1));
  };

  constexpr std::size_t max_distinct = std::size_t{1} << 20;
  std::array<std::set<double>, 2> distinct;
  double points = 0.0;
  for_each_point(text, layout, [&](const glm::dvec2& at, const std::string& /*height*/, std::int64_t /*line*/) {
    for (int axis = 0; axis < 2; ++axis) distinct.at(axis).insert(at[axis] * factors[axis]);
    if (distinct[0].size() + distinct[1].size() > max_distinct) throw no_grid();
    points += 1.0;
  });
  const std::optional<GridAxis> east = fit_grid_axis(distinct[0]);
  const std::optional<GridAxis> north = fit_grid_axis(distinct[1]);
  // Scattered points fit the lattice of their last digit, but leave nearly all of it empty.
  if (!east || !north || east->count * north->count > 50.0 * points ||
      static_cast<double>(std::max(distinct[0].size(), distinct[1].size())) > 0.6 * points)
    throw no_grid();
  grid.size = glm::dvec2(east->count, north->count);
  const double top = north->first + north->step * (north->count - 0.5);
  grid.geotransform = std::array{east->first - east->step / 2, east->step, 0.0, top, 0.0, -north->step};

  std::vector<double> heights(static_cast<std::size_t>(grid.size.x) * grid.size.y, NAN);
  for_each_point(
      text, layout, [&, x = *east, y = *north](const glm::dvec2& at, const std::string& field, std::int64_t line) {
        const double height = text.height(field, line);
        const double row = y.count - 1.0 - y.index_of(at.y * factors.y);
        double& cell = heights[static_cast<std::size_t>(row * x.count + x.index_of(at.x * factors.x))];
        if (std::abs(cell - height) > 0.0)
          text.fail(line, fmt::format("the point {}, {} has a height already: keep one of the two", at.x, at.y));
        if (!std::isnan(height)) cell = height;
      });
  store.append(std::as_bytes(std::span(heights)));
  const auto title = [&](int axis) {
    const std::size_t column = layout.columns.at(axis);
    return layout.names.empty() ? fmt::format("column {}", column + 1) : fmt::format("'{}'", layout.names[column]);
  };
  notify.note(fmt::format("East is taken from {}, north from {} and heights from {}.", title(0), title(1), title(2)));
  return grid;
}

}  // namespace stillpoint::engine::gis
