// Determines where a raster lies, from its georeferencing or, for a heightmap, from the options.

#include <algorithm>

#include <fmt/format.h>

#include "base/errors.h"
#include "base/space/region.h"
#include "formats/gis/raster/raster.h"

namespace stillpoint::engine::gis {
namespace {

std::string likely_crs(const glm::dvec2& low, const glm::dvec2& high) {
  if (low.x >= -181.0 && high.x <= 361.0 && low.y >= -91.0 && high.y <= 91.0)
    return "Its coordinates look like degrees: try --crs EPSG:4326";
  if (low.x >= 1e5 && high.x <= 9e5 && low.y >= 0.0 && high.y <= 1e7)
    return "Its coordinates look like UTM meters: try --crs EPSG:326NN for zone NN north, or EPSG:327NN for south";
  return "Its coordinates look like those of a national grid or of Web Mercator (EPSG:3857): give its code with --crs";
}

bool has_north_first(const OGRSpatialReference* crs) {
  if (crs == nullptr) return false;
  OGRSpatialReference usual = *crs;
  usual.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  const std::vector<int>& declared = crs->GetDataAxisToSRSAxisMapping();
  const std::vector<int>& east_first = usual.GetDataAxisToSRSAxisMapping();
  return declared.size() > 1 && east_first.size() > 1 && declared[0] == east_first[1] && declared[1] == east_first[0];
}

bool is_earth_radius(double radius) { return std::abs(radius / Shape::wgs84().radius() - 1.0) < 0.005; }

}  // namespace

void Raster::georeference_heightmap() {
  if (std::min(size.x, size.y) < 2)
    throw_error("'{}' has {} by {} samples: a heightmap needs 2 by 2", path, size.x, size.y);
  earth = !options_.plane && !options_.radius;
  radius = options_.plane ? 0.0 : options_.radius.value_or(Shape::wgs84().radius());
  const Shape body = options_.plane ? Shape::plane(Shape::max_size) : globe();
  const Coordinates center = options_.center.value_or(Coordinates{});
  const Region region = options_.box
                            ? Region::box(body, options_.box->x, options_.box->y, options_.box->z, options_.box->w)
                            : Region::square(body, center, options_.extent.value_or(0.0));
  Region::Box box = region.own_box();
  if (!options_.box) {
    // The extent is the length of the longer side, and the spacing is the same on both axes.
    const glm::dvec2 sides = box.size * (glm::dvec2(size - 1) / (std::max(size.x, size.y) - 1.0));
    box = {box.low + (box.size - sides) / 2.0, sides};
  }
  const glm::dvec2 step = box.size / glm::dvec2(size - 1);
  origin = {box.low.x, options_.flip ? box.low.y : box.low.y + box.size.y};
  crs_from_pixel = {step.x, 0.0, 0.0, options_.flip ? step.y : -step.y};
  if (options_.plane) {
    placement = Placement::plane;
  } else if (options_.box) {
    crs = full_crs = earth ? crs_from("EPSG:4326") : degrees_on(radius, radius);
  } else {
    placement = Placement::local_grid;
    local_grid.emplace(body, center);
  }
}

void Raster::georeference(GDALDataset& dataset, const PlanetaryLabel& label, const Notifier& notify) {
  std::array<double, 6> geotransform{};
  const DecodedGrid text = decoded_.value_or(DecodedGrid{});
  if (text.geotransform) {
    geotransform = *text.geotransform;
  } else if (dataset.GetGeoTransform(geotransform.data()) != CE_None ||
             geotransform == std::array{0.0, 1.0, 0.0, 0.0, 0.0, 1.0}) {
    geotransform = {};
  }
  // Only a VRT's axis order can be trusted. GDAL 3.6 wrongly reports that a Zarr file has its latitude first.
  if (!options_.crs && !decoded_ && std::string_view(dataset.GetDriverName()) == "VRT" &&
      has_north_first(dataset.GetSpatialRef()))
    std::swap_ranges(geotransform.begin(), geotransform.begin() + 3, geotransform.begin() + 3);
  crs_from_pixel = {geotransform[1], geotransform[4], geotransform[2], geotransform[5]};
  origin = glm::dvec2(geotransform[0], geotransform[3]) + crs_from_pixel * glm::dvec2(0.5);
  if (!std::isnormal(glm::determinant(crs_from_pixel)) || !std::isfinite(origin.x + origin.y)) {
    throw Error(
        dataset.GetGCPCount() > 0
            ? fmt::format("'{}' is placed only by control points: put it on a grid with gdalwarp first", path)
            : fmt::format(
                  "'{}' is a plain picture, with no georeferencing to say where it lies. If it is a heightmap, add "
                  "--center LAT,LON --extent METERS --height-range LOW,HIGH, and --plane if it is for a plane",
                  path));
  }
  if (options_.crs) {
    full_crs = crs_from(*options_.crs);
  } else if (const OGRSpatialReference* const file_crs = dataset.GetSpatialRef()) {
    full_crs = with_iau_axes(*file_crs);
    for (const char* name : {SRS_PP_CENTRAL_MERIDIAN, SRS_PP_LONGITUDE_OF_CENTER}) {
      if (label.central_meridian && full_crs.GetProjParm(name, 0.0) != 0.0)
        full_crs.SetProjParm(name, *label.central_meridian);
    }
  }
  full_crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  const bool centric = !full_crs.IsEmpty() && is_planetocentric(full_crs);
  const bool is_georeferenced = centric || full_crs.IsGeographic() != 0 || full_crs.IsProjected() != 0;
  const double own_unit = full_crs.IsEmpty() ? 1.0 : full_crs.GetLinearUnits();
  if (text.meters_per_coordinate) scale_coordinates(glm::dvec2(*text.meters_per_coordinate / own_unit));
  const glm::dvec2 last = origin + crs_from_pixel * glm::dvec2(size - 1);
  const glm::dvec2 low = glm::min(origin, last);
  const glm::dvec2 high = glm::max(origin, last);
  if (!is_georeferenced && options_.plane) {
    placement = Placement::plane;
    earth = false;
    scale_coordinates(glm::dvec2(own_unit));
    if (full_crs.IsEmpty() && std::max(high.x - low.x, high.y - low.y) < 10.0)
      notify.warn(fmt::format(
          "'{}' has no CRS, and is under 10 m wide. If its coordinates are degrees, add --crs EPSG:4326.", path));
    return notify.note("Coordinates are taken as lengths east and north on the plane.");
  }
  if (!is_georeferenced) {
    throw_error("'{}' has no CRS that ties it to a body. {}. If they are meters on a plane, add --plane", path,
                likely_crs(low, high));
  }
  notify.note(fmt::format("The CRS is {}, as {} says.", name_of(full_crs), options_.crs ? "--crs" : "the file"));
  radius = options_.radius.value_or(full_crs.GetSemiMajor());
  earth = is_earth_radius(radius) && is_earth_radius(full_crs.GetSemiMajor());
  if (earth) radius = Shape::wgs84().radius();
  if (!(radius >= Shape::min_size && radius <= Shape::max_size))
    throw_error("'{}' is of a body with a radius of {} m: the limits are 100 m and 100,000 km", path, radius);
  choose_axes(centric, options_.crs ? std::nullopt : label.polar_ratio, notify);
  if (crs.IsGeographic() != 0 && std::max(-low.y, high.y) * crs.GetAngularUnits() > 1.62) {
    throw_error("'{}' reaches latitude {}, so {} is not its CRS. {}", path, -low.y > high.y ? low.y : high.y,
                name_of(full_crs), likely_crs(low, high));
  }
}

void Raster::choose_axes(bool centric, std::optional<double> polar_ratio, const Notifier& notify) {
  const double major = full_crs.GetSemiMajor();
  const double minor = full_crs.GetSemiMinor();
  // GDAL puts longitude first only in a system whose axes point north and east, so other systems are converted to that
  // form.
  crs = centric ? degrees_on(major, minor) : full_crs;
  crs.DemoteTo2D(nullptr);
  if (is_west_positive(full_crs)) {
    crs.SetAxes("GEOGCS", "Longitude", OAO_East, "Latitude", OAO_North);
    scale_coordinates({-1.0, 1.0});
    notify.note("Its longitudes count to the west, and are turned into eastern ones.");
  }
  crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  // Earth's latitudes here are geodetic. Any other body is a sphere, so its latitudes are planetocentric.
  const double ratio = polar_ratio.value_or(minor / major);
  if (centric == is_earth_radius(major)) latitude_factor = std::pow(ratio, centric ? -2 : 2);
}

void Raster::scale_coordinates(const glm::dvec2& factors) {
  origin *= factors;
  crs_from_pixel = {crs_from_pixel[0] * factors, crs_from_pixel[1] * factors};
}

}  // namespace stillpoint::engine::gis
