#include "world/query/ray_table.h"

#include <algorithm>

#include <fmt/format.h>

#include "formats/text/csv.h"
#include "world/query/height_table.h"
#include "world/query/row_batches.h"

namespace stillpoint::engine {
namespace {

constexpr std::size_t ray_rows = 2048;

struct Columns {
  explicit Columns(const PointList& list)
      : altitude(list.altitude_column()),
        heading(list.find_column({"heading", "yaw", "azimuth"}, Quantity::angle)),
        pitch(list.find_column({"pitch"}, Quantity::angle)),
        range(list.find_column({"range", "maxrange"}, Quantity::length)) {}

  PointList::Column altitude;
  std::optional<PointList::Column> heading;
  std::optional<PointList::Column> pitch;
  std::optional<PointList::Column> range;
};

/// A batch of rows that one thread processes.
struct RayBatch {
  struct Row {
    std::string fields;  ///< The row's input text, with a trailing comma.
    Coordinates where;
    double altitude;
    Attitude attitude;
    double range;
  };
  std::vector<Row> rows;
  std::vector<Site> sites;
  std::string text;

  /// Refills the batch, and returns false at the end of the list.
  bool read(PointList& list, const Columns& columns, const RayDefaults& defaults) {
    rows.clear();
    sites.clear();
    const auto number = [&](const auto& column, double fallback) { return list.number(column).value_or(fallback); };
    for (std::size_t bytes = 0; rows.size() < ray_rows && bytes < row_batches::max_bytes;
         bytes += rows.back().fields.size()) {
      if (!list.next()) return false;
      Row& row = rows.emplace_back(
          Row{{},
              list.coordinates(),
              list.altitude(columns.altitude),
              {number(columns.heading, defaults.attitude.heading), number(columns.pitch, defaults.attitude.pitch)},
              std::min(number(columns.range, HUGE_VAL), defaults.cast.range)});
      if (row.range < 0.0) list.fail("the range is negative: give meters, or leave it empty for no limit");
      row_batches::append_fields(row.fields, list);
      sites.push_back(list.site());
    }
    return true;
  }

  void finish(const World& world, const RayDefaults& defaults) {
    const Body& body = world.bodies[defaults.cast.frame.body];
    const Shape& shape = body.ground.shape();
    std::vector<double> heights(sites.size());
    body.ground.heights(sites, heights);
    std::vector<Cast> casts;
    for (std::size_t k = 0; k < rows.size(); ++k) {
      const Position position =
          shape.position({sites[k], body.base_height({sites[k], heights[k]}, defaults.above) + rows[k].altitude});
      casts.emplace_back(aim_cast(shape, defaults.cast, {position, rows[k].where}, rows[k].attitude)).range =
          rows[k].range;
    }
    std::vector<CastHit> hits(casts.size());
    cast_at_objects(world.ephemeris(), world.objects, casts, hits);
    cast_at_ground(world.ephemeris(), casts, hits);

    text.clear();
    for (std::size_t k = 0; k < rows.size(); ++k) {
      const CastHit& hit = hits[k];
      text += rows[k].fields;
      if (hit.what == CastHit::What::nothing) {
        text += "false,,,,,,,,nothing,\n";
        continue;
      }
      // Twelve decimals of a degree keep the hit within a millimeter of the height there, even on a cliff.
      text += fmt::format("true,{:.6f},{:.12f},{:.12f},{},{:.6f},{:.6f},{:.6f},{},", hit.distance, hit.where.lat,
                          hit.where.lon, height_text(hit.height), hit.normal.x, hit.normal.y, hit.normal.z,
                          hit_names.at(static_cast<int>(hit.what)));
      append_field(text, name_of(hit, world.ephemeris(), world.objects));
      text += '\n';
    }
  }
};

}  // namespace

Cast aim_cast(const Shape& shape, Cast cast, const Place& place, const Attitude& attitude) {
  cast.origin = place.position;
  cast.direction = shape.body_from_local(place.where) * local_direction(attitude.heading, attitude.pitch);
  return cast;
}

void write_ray_table(const World& world, const RayDefaults& defaults, PointList& list, ThreadPool& pool,
                     std::ostream& output) {
  const bool flat = world.bodies[defaults.cast.frame.body].ground.shape().flat();
  const std::array<std::string_view, 10> added{
      "hit",  "distance", flat ? "east" : "lat", flat ? "north" : "lon", "height", "normal_x", "normal_y", "normal_z",
      "what", "name"};
  const Columns columns(list);
  row_batches::write<RayBatch>(
      list, added, pool, output, [&](RayBatch& batch) { return batch.read(list, columns, defaults); },
      [&](RayBatch& batch) { batch.finish(world, defaults); });
}

}  // namespace stillpoint::engine
