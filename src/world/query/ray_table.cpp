#include "world/query/ray_table.h"

#include <algorithm>

#include <fmt/format.h>

#include "formats/text/csv.h"
#include "world/query/height_table.h"
#include "world/query/row_batches.h"

namespace stillpoint::engine {
namespace {

constexpr std::size_t ray_rows = 2048;

struct RayRow {
  Site site;
  Coordinates where;
  double altitude;
  Attitude attitude;
  double range;
};

/// Casts the rays of a batch, and writes its output.
void cast_rows(const World& world, const RayDefaults& defaults, row_batches::Batch<RayRow>& batch) {
  const std::vector<RayRow>& rows = batch.rows;
  const Body& body = world.bodies[defaults.cast.frame.body];
  const Shape& shape = body.ground.shape();
  std::vector<Site> sites(rows.size());
  std::ranges::transform(rows, sites.begin(), &RayRow::site);
  std::vector<double> heights(sites.size());
  body.ground.heights(sites, heights);
  std::vector<Cast> casts;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const double height = body.base_height({sites[k], heights[k]}, defaults.above) + rows[k].altitude;
    const Place place{shape.position({sites[k], height}), rows[k].where};
    casts.push_back(aim_cast(shape, defaults.cast, place, rows[k].attitude));
    casts.back().range = rows[k].range;
  }
  std::vector<CastHit> hits(casts.size());
  cast_at_objects(world.ephemeris(), world.objects, casts, hits);
  cast_at_ground(world.ephemeris(), casts, hits);

  for (std::size_t k = 0; k < rows.size(); ++k) {
    const CastHit& hit = hits[k];
    batch.begin_line(k);
    if (hit.what == CastHit::What::nothing) {
      batch.text += "false,,,,,,,,nothing,\n";
      continue;
    }
    // Twelve decimals of a degree keep the hit within a millimeter of the height there, even on a cliff.
    const std::string place = hit.body == Frame::no_body ? ",,"
                                                         : fmt::format("{:.12f},{:.12f},{}", hit.where.lat,
                                                                       hit.where.lon, height_text(hit.height));
    batch.text += fmt::format("true,{:.6f},{},{:.6f},{:.6f},{:.6f},{},", hit.distance, place, hit.normal.x,
                              hit.normal.y, hit.normal.z, hit_names.at(static_cast<int>(hit.what)));
    append_field(batch.text, name_of(hit, world.ephemeris(), world.objects));
    batch.text += '\n';
  }
}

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
  const auto altitude = list.altitude_column();
  const auto heading = list.find_column({"heading", "yaw", "azimuth"}, Quantity::angle);
  const auto pitch = list.find_column({"pitch"}, Quantity::angle);
  const auto range = list.find_column({"range", "maxrange"}, Quantity::length);
  const auto read_row = [&] {
    RayRow row{list.site(), list.coordinates(), list.altitude(altitude)};
    row.attitude.heading = list.number(heading).value_or(defaults.attitude.heading);
    row.attitude.pitch = list.number(pitch).value_or(defaults.attitude.pitch);
    row.range = std::min(list.number(range).value_or(HUGE_VAL), defaults.cast.range);
    if (row.range < 0.0) list.fail("the range is negative: give meters, or leave it empty for no limit");
    return row;
  };
  row_batches::write<RayRow>(list, added, ray_rows, pool, output, read_row,
                             [&](row_batches::Batch<RayRow>& batch) { cast_rows(world, defaults, batch); });
}

}  // namespace stillpoint::engine
