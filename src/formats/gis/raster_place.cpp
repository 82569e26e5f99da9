// Determines where a raster lies, from its georeferencing or, for a heightmap, from the options.

#include <algorithm>

#include <fmt/format.h>

#include "base/space/region.h"
#include "base/space/trigonometry.h"
#include "formats/gis/raster.h"
#include "stillpoint/error.h"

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
  const std::vector<int>& own = crs->GetDataAxisToSRSAxisMapping();
  const std::vector<int>& east_first = usual.GetDataAxisToSRSAxisMapping();
  return own.size() > 1 && east_first.size() > 1 && own[0] == east_first[1] && own[1] == east_first[0];
}

bool is_earths(double radius) { return std::abs(radius / Shape::wgs84().radius() - 1.0) < 0.005; }

}  // namespace

void Raster::place_heightmap(const ImportOptions& options) {
  if (std::min(size.x, size.y) < 2)
    throw Error(fmt::format("'{}' has {} by {} samples: a heightmap needs 2 by 2", path, size.x, size.y));
  earth = !options.plane && !options.radius;
  radius = options.plane ? 0.0 : options.radius.value_or(Shape::wgs84().radius());
  const Shape body = options.plane ? Shape::plane(Shape::max_size) : globe();
  const Coordinates center = options.center.value_or(Coordinates{});
  const Region region = options.box ? Region::box(body, options.box->x, options.box->y, options.box->z, options.box->w)
                                    : Region::square(body, center, options.extent.value_or(0.0));
  Region::Box box = region.own_box();
  if (!options.box) {
    // The extent is the length of the longer side, and the spacing is the same on both axes.
    const glm::dvec2 sides = box.size * (glm::dvec2(size - 1) / (std::max(size.x, size.y) - 1.0));
    box = {box.low + (box.size - sides) / 2.0, sides};
  }
  const glm::dvec2 step = box.size / glm::dvec2(size - 1);
  first = {box.low.x, options.flip ? box.low.y : box.low.y + box.size.y};
  steps = {step.x, 0.0, 0.0, options.flip ? step.y : -step.y};
  if (options.plane) {
    placement = Placement::plane;
  } else if (options.box) {
    crs = whole_crs = earth ? crs_from("EPSG:4326") : degrees_on(radius, radius);
  } else {
    placement = Placement::local_grid;
    local_grid.emplace(body, center);
  }
}

void Raster::place(GDALDataset& dataset, const PlanetaryLabel& label, const ImportOptions& options, const Tell& tell) {
  std::array<double, 6> terms{};
  const DecodedGrid text = decoded_.value_or(DecodedGrid{});
  if (text.terms) {
    terms = *text.terms;
  } else if (dataset.GetGeoTransform(terms.data()) != CE_None || terms == std::array{0.0, 1.0, 0.0, 0.0, 0.0, 1.0}) {
    terms = {};
  }
  // Only a VRT's axis order can be trusted. GDAL 3.6 wrongly reports that a Zarr file has its latitude first.
  if (!options.crs && !decoded_ && std::string_view(dataset.GetDriverName()) == "VRT" &&
      has_north_first(dataset.GetSpatialRef()))
    std::swap_ranges(terms.begin(), terms.begin() + 3, terms.begin() + 3);
  steps = {terms[1], terms[4], terms[2], terms[5]};
  first = glm::dvec2(terms[0], terms[3]) + steps * glm::dvec2(0.5);
  if (!std::isnormal(glm::determinant(steps)) || !std::isfinite(first.x + first.y)) {
    throw Error(
        dataset.GetGCPCount() > 0
            ? fmt::format("'{}' is placed only by control points: put it on a grid with gdalwarp first", path)
            : fmt::format(
                  "'{}' is a plain picture, with no georeferencing to say where it lies. If it is a heightmap, add "
                  "--center LAT,LON --extent METERS --height-range LOW,HIGH, and --plane if it is for a plane",
                  path));
  }
  if (options.crs) {
    whole_crs = crs_from(*options.crs);
  } else if (const OGRSpatialReference* const own = dataset.GetSpatialRef()) {
    whole_crs = with_iau_axes(*own);
    for (const char* name : {SRS_PP_CENTRAL_MERIDIAN, SRS_PP_LONGITUDE_OF_CENTER}) {
      if (label.central_meridian && whole_crs.GetProjParm(name, 0.0) != 0.0)
        whole_crs.SetProjParm(name, *label.central_meridian);
    }
  }
  whole_crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  const bool centric = !whole_crs.IsEmpty() && is_planetocentric(whole_crs);
  const bool tied = centric || whole_crs.IsGeographic() != 0 || whole_crs.IsProjected() != 0;
  const double own_unit = whole_crs.IsEmpty() ? 1.0 : whole_crs.GetLinearUnits();
  if (text.meters_per_coordinate) scale_coordinates(glm::dvec2(*text.meters_per_coordinate / own_unit));
  const glm::dvec2 last = first + steps * glm::dvec2(size - 1);
  const glm::dvec2 low = glm::min(first, last);
  const glm::dvec2 high = glm::max(first, last);
  if (!tied && options.plane) {
    placement = Placement::plane;
    earth = false;
    scale_coordinates(glm::dvec2(own_unit));
    if (whole_crs.IsEmpty() && std::max(high.x - low.x, high.y - low.y) < 10.0)
      tell(fmt::format("'{}' has no CRS, and is under 10 m wide. If its coordinates are degrees, add --crs EPSG:4326.",
                       path),
           true);
    return tell("Coordinates are taken as lengths east and north on the plane.", false);
  }
  if (!tied) {
    throw Error(fmt::format("'{}' has no CRS that ties it to a body. {}. If they are meters on a plane, add --plane",
                            path, likely_crs(low, high)));
  }
  tell(fmt::format("The CRS is {}, as {} says.", name_of(whole_crs), options.crs ? "--crs" : "the file"), false);
  radius = options.radius.value_or(whole_crs.GetSemiMajor());
  earth = is_earths(radius) && is_earths(whole_crs.GetSemiMajor());
  if (earth) radius = Shape::wgs84().radius();
  if (!(radius >= Shape::min_size && radius <= Shape::max_size))
    throw Error(
        fmt::format("'{}' is of a body with a radius of {} m: the limits are 100 m and 100,000 km", path, radius));
  choose_axes(centric, options.crs ? std::nullopt : label.polar_ratio, tell);
  if (crs.IsGeographic() != 0 && std::max(-low.y, high.y) * crs.GetAngularUnits() > 1.62) {
    throw Error(fmt::format("'{}' reaches latitude {}, so {} is not its CRS. {}", path,
                            -low.y > high.y ? low.y : high.y, name_of(whole_crs), likely_crs(low, high)));
  }
}

void Raster::choose_axes(bool centric, std::optional<double> polar_ratio, const Tell& tell) {
  const double major = whole_crs.GetSemiMajor();
  const double minor = whole_crs.GetSemiMinor();
  // GDAL puts longitude first only in a system whose axes point north and east, so other systems are converted to that
  // form.
  crs = centric ? degrees_on(major, minor) : whole_crs;
  crs.DemoteTo2D(nullptr);
  if (is_west_positive(whole_crs)) {
    crs.SetAxes("GEOGCS", "Longitude", OAO_East, "Latitude", OAO_North);
    scale_coordinates({-1.0, 1.0});
    tell("Its longitudes count to the west, and are turned into eastern ones.", false);
  }
  crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  // Earth's latitudes here are geodetic. Any other body is a sphere, so its latitudes are planetocentric.
  const double ratio = polar_ratio.value_or(minor / major);
  if (centric == is_earths(major)) latitude_factor = std::pow(ratio, centric ? -2 : 2);
}

void Raster::scale_coordinates(const glm::dvec2& factors) {
  first *= factors;
  steps = {steps[0] * factors, steps[1] * factors};
}

}  // namespace stillpoint::engine::gis
