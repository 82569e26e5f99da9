#include "formats/gis/imagery.h"

#include <deque>

#include "base/errors.h"
#include "base/space/trigonometry.h"
#include "formats/files/output_file.h"
#include "formats/gis/raster/colors.h"
#include "formats/gis/resampling/plane.h"
#include "formats/gis/resampling/projection.h"
#include "formats/images/decode.h"
#include "formats/images/png.h"

namespace stillpoint::engine::gis {
namespace {

/// The rectangle that the picture covers, as `MapRectangle` has it. Its coordinates are meters on a plane, and on a
/// globe degrees or, near a pole, meters on the plane that touches the globe at `tangent`.
struct Footprint {
  std::optional<Shape> globe;
  std::optional<Coordinates> tangent{};
  Aabb<glm::dvec2> box{};

  [[nodiscard]] bool is_in_degrees() const { return globe && !tangent; }

  [[nodiscard]] glm::dvec2 meters() const {
    if (!globe || tangent) return box.size();
    const double widest = sin_cos(std::clamp(0.0, box.low.y, box.high.y)).cos;
    return box.size() * glm::dvec2(widest, 1.0) * (radians_per_degree * globe->radius());
  }

  /// Returns the site, as `Projection` takes it, at some of these coordinates.
  [[nodiscard]] glm::dvec3 site(const glm::dvec2& point) const {
    if (!globe) return {point, 0.0};
    if (!tangent) return Shape::sphere(1.0).site({point.y, std::remainder(point.x, 360.0)}).at;
    const glm::dmat3 axes = globe->body_from_local(*tangent);
    Position at = globe->position({globe->site(*tangent), 0.0}) + axes * glm::dvec3(point, 0.0);
    // Newton's method sinks the point to the datum, along the plane's normal.
    for (int round = 0; round < 4; ++round) {
      const Location location = globe->locate(at);
      at = at + axes[2] * (-location.height / glm::dot(axes[2], globe->up(location.site)));
    }
    return globe->up(globe->locate(at).site);
  }

  [[nodiscard]] std::string keys() const {
    if (tangent) return fmt::format("at = [{}, {}]\nextent = {:e}\n", tangent->lat, tangent->lon, box.size().x);
    return fmt::format("bbox = [{:.12g}, {:.12g}, {:.12g}, {:.12g}]\n{}", box.low.x, box.low.y, box.high.x, box.high.y,
                       globe ? "" : "plane = true\n");
  }
};

bool covers(const Raster& raster, const glm::dvec3& pixel) {
  return pixel.x >= -0.5 && pixel.y >= -0.5 && pixel.x <= raster.size.x - 0.5 && pixel.y <= raster.size.y - 0.5;
}

Projection projection_of(const Raster& raster) { return {raster, (raster.size.x - 1) / 2.0}; }

/// Returns a lattice of sites over each raster, out to its edges, and any pole that it covers.
std::vector<glm::dvec3> covered_sites(const std::deque<Raster>& rasters, bool plane) {
  constexpr int steps = 120;
  std::vector<glm::dvec3> sites;
  for (const Raster& raster : rasters) {
    const Projection projection = projection_of(raster);
    std::vector<glm::dvec2> pixels;
    for (int row = 0; row <= steps; ++row) {
      for (int column = 0; column <= steps; ++column)
        pixels.push_back(glm::dvec2(raster.size) * glm::dvec2(column, row) / double{steps} - 0.5);
    }
    std::ranges::copy_if(projection.sites_of(pixels), std::back_inserter(sites),
                         [](const glm::dvec3& site) { return !std::isnan(site.x); });
    for (const double z : {-1.0, 1.0}) {
      std::array pixel{glm::dvec3(0.0, 0.0, z)};
      projection.to_pixels(pixel);
      if (!plane && covers(raster, pixel[0])) sites.emplace_back(0.0, 0.0, z);
    }
  }
  if (sites.empty()) throw_error("'{}' has no pixels on its body: check its CRS", rasters.front().path);
  return sites;
}

/// Returns the smallest box of degrees around some sites. It is what the widest gap between their longitudes leaves.
Aabb<glm::dvec2> box_of_degrees(const std::vector<glm::dvec3>& sites) {
  Range latitudes = Range::none();
  std::vector<double> longitudes;
  for (const glm::dvec3& site : sites) {
    const Coordinates where = Shape::sphere(1.0).coordinates({site});
    latitudes.include(where.lat);
    if (std::abs(where.lat) < 90.0 - 1e-9) longitudes.push_back(where.lon);
  }
  std::ranges::sort(longitudes);
  Range span{-180.0, 180.0};
  // The lattice of a raster that circles the globe leaves gaps of 3 degrees.
  double widest = 4.0;
  for (std::size_t k = 0; k < longitudes.size(); ++k) {
    const double west = longitudes[k];
    const double east = k == 0 ? longitudes.back() : longitudes[k - 1] + 360.0;
    if (west + 360.0 - east <= widest) continue;
    widest = west + 360.0 - east;
    span = {west, east};
  }
  return {{span.low, latitudes.low}, {span.high, latitudes.high}};
}

Footprint footprint_of(const std::deque<Raster>& rasters, bool plane) {
  const std::vector<glm::dvec3> sites = covered_sites(rasters, plane);
  Footprint footprint;
  Aabb<glm::dvec3> bounds;
  for (const glm::dvec3& site : sites) bounds.include(site);
  if (plane) return {.box = {glm::dvec2(bounds.low), glm::dvec2(bounds.high)}};
  const Shape globe = rasters.front().globe();
  footprint = {globe, std::nullopt, box_of_degrees(sites)};
  // Meridians converge on a pole, so a box of degrees around one would waste most of its pixels.
  if (footprint.box.size().x < 60.0 || (bounds.low.z < 0.85 && bounds.high.z > -0.85)) return footprint;
  const Coordinates center = globe.coordinates({glm::normalize(bounds.center())});
  double half = 0.0;
  for (const glm::dvec3& site : sites) {
    const glm::dvec3 local =
        (globe.point({{site}, 0.0}) - globe.point({globe.site(center), 0.0})) * globe.body_from_local(center);
    half = std::max({half, std::abs(local.x), std::abs(local.y)});
  }
  return {globe, center, {glm::dvec2(-half), glm::dvec2(half)}};
}

/// Scales a size in pixels down to the limits on a picture.
glm::ivec2 within_limits(const glm::dvec2& size) {
  const double scale = std::min({1.0, max_image_side / std::max(size.x, size.y),
                                 std::sqrt(static_cast<double>(max_ground_pixels) / (size.x * size.y))});
  return glm::max(glm::floor(size * scale), 1.0);
}

/// Returns the shorter side in meters of a raster's middle pixel, or the longer where its columns are meridians.
double pixel_meters(const Raster& raster) {
  const Projection projection = projection_of(raster);
  const glm::dvec2 meters = projection.meters_at(std::array{glm::dvec2(raster.size / 2)})[0];
  if (!(meters.x * meters.y > 0.0)) throw_error("the middle of '{}' is off its body: check its CRS", raster.path);
  return projection.period() > 0.0 ? meters.y : std::min(meters.x, meters.y);
}

void draw_over(Image& picture, const Footprint& footprint, const Raster& raster, const tiles::WorkerPool& workers,
               const Notifier& notify) {
  const double spacing = footprint.meters().y / picture.height;
  // A raster that is much finer than the picture is read at only twice its resolution.
  const double scale = std::min(2.0 * pixel_meters(raster) / spacing, 1.0);
  const ImagePyramid source(read_colors(raster, within_limits(glm::dvec2(raster.size) * scale), notify));
  const double texels = spacing / pixel_meters(raster) * source.image().height / raster.size.y;
  std::deque<Projection> projections;
  for (int thread = 0; thread < workers.pool.threads(); ++thread)
    projections.emplace_back(raster, (raster.size.x - 1) / 2.0);
  const bool wraps = projections[0].period() == raster.size.x;

  workers.start("Resampling", picture.height);
  workers.map_in_order(0, picture.height, [&](std::size_t row, int thread) {
    std::vector<glm::dvec3> points(picture.width);
    for (int column = 0; column < picture.width; ++column) {
      const glm::dvec2 share((column + 0.5) / picture.width, 1.0 - (static_cast<double>(row) + 0.5) / picture.height);
      points[column] = footprint.site(footprint.box.low + footprint.box.size() * share);
    }
    projections[thread].to_pixels(points);
    for (int column = 0; column < picture.width; ++column) {
      if (!covers(raster, points[column])) continue;
      Texel& texel = picture.texels[row * picture.width + column];
      const glm::vec4 above =
          source.sample((glm::dvec2(points[column]) + 0.5) / glm::dvec2(raster.size), texels, {wraps, false});
      const glm::vec4 below = glm::vec4(texel) / 255.0F;
      const glm::vec4 sum = above + glm::vec4(glm::vec3(below), 1.0F) * (below.a * (1.0F - above.a));
      if (sum.a > 0.0F) texel = glm::round(glm::min(glm::vec4(glm::vec3(sum) / sum.a, sum.a), 1.0F) * 255.0F);
    }
    return std::string();
  });
}

}  // namespace

ImageryReport import_imagery(const std::vector<std::string>& names, const std::filesystem::path& output,
                             const ImportOptions& options, const tiles::WorkerPool& workers,
                             const NoticeCallback& notify) {
  start_gdal();
  SampleStore store(output);
  const Notifier notifier{notify};
  std::deque<Raster> rasters = open_rasters(names, options, store, notifier);
  if (options.plane && !options.is_heightmap()) move_to_plane(rasters, options.center);
  const Footprint footprint = footprint_of(rasters, options.plane);
  double finest = HUGE_VAL;
  for (const Raster& raster : rasters) finest = std::min(finest, pixel_meters(raster));
  const glm::dvec2 wanted = glm::max(glm::round(footprint.meters() / finest), 1.0);
  const glm::ivec2 size = within_limits(wanted);
  const double spacing = footprint.meters().y / size.y;
  if (glm::dvec2(size) != wanted)
    notifier.warn(
        fmt::format("A picture has at most 8,192 by 8,192 pixels, so these of {:.4g} m become {:.4g} m. For more "
                    "detail, import smaller parts, and give the body a surface for each.",
                    finest, spacing));

  Image picture{size.x, size.y, std::vector(static_cast<std::size_t>(size.x) * size.y, Texel(0))};
  for (const Raster& raster : rasters) draw_over(picture, footprint, raster, workers, notifier);
  if (std::ranges::all_of(picture.texels, [](const Texel& texel) { return texel.a == 0; }))
    throw_error("'{}' has no colors: every pixel is nodata or transparent", names.front());
  OutputFile file(output);
  write_png_rows(
      size.x, size.y, PngPixel::rgba, file.stream(),
      [&](int row) { return &picture.texels[static_cast<std::size_t>(row) * size.x]; },
      std::string(imagery_maker) + footprint.keys());
  file.commit();
  return {size, spacing, footprint.keys()};
}

}  // namespace stillpoint::engine::gis
