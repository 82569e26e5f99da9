// What a raster says of itself.

#include "gis/raster.h"

#include <algorithm>

#include <fmt/core.h>

#include "files/units.h"
#include "gis/geotiff.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::gis {
namespace {

std::optional<double> meters_in(std::string_view unit) {
  const std::optional<double> meters = unit_size(Quantity::length, unit);
  // Such as "meters above sea level".
  return meters ? meters : unit_size(Quantity::length, unit.substr(0, unit.find(' ')));
}

std::string_view metadata(GDALMajorObject& object, const char* key, const char* domain = "") {
  const char* const value = object.GetMetadataItem(key, domain);
  return value != nullptr ? value : "";
}

int choose_band(GDALDataset& dataset, const std::string& path, const ImportOptions& options, const Tell& tell) {
  const int count = dataset.GetRasterCount();
  if (count == 0) {
    const char* const first = dataset.GetMetadataItem("SUBDATASET_1_NAME", "SUBDATASETS");
    throw Error(
        first == nullptr
            ? fmt::format("'{}' has no raster in it", path)
            : fmt::format("'{}' holds several rasters: name one as gdalinfo lists them, such as {}", path, first));
  }
  if (options.band && *options.band > count)
    throw Error(fmt::format("'{}' has no band {}: it has {}", path, *options.band, count));
  GDALRasterBand& band = *dataset.GetRasterBand(options.band.value_or(1));
  const bool bytes = band.GetRasterDataType() == GDT_Byte;
  const GDALColorInterp color = band.GetColorInterpretation();
  if (!options.band && (color == GCI_RedBand || (bytes && (count >= 3 || color == GCI_PaletteIndex)))) {
    throw Error(
        fmt::format("'{}' is a picture, with colors in place of heights: give an elevation model. If one of "
                    "its bands does hold heights, name that with --band",
                    path));
  }
  if (GDALDataTypeIsComplex(band.GetRasterDataType()) != 0)
    throw Error(fmt::format("'{}' holds complex numbers, which are no heights: give an elevation model", path));
  if (!options.band && count > 1)
    tell(fmt::format("Heights are taken from band 1 of {}; --band chooses another.", count), false);
  return band.GetBand();
}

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

/// GDAL reads zeros past the end of such a file.
void check_length(GDALDataset& dataset, const std::string& path) {
  VSIStatBufL status{};
  if (std::string_view(dataset.GetDriverName()) != "ENVI" ||
      dataset.GetMetadataItem("file_compression", "ENVI") != nullptr || VSIStatL(path.c_str(), &status) != 0)
    return;
  const double needed = 1.0 * dataset.GetRasterXSize() * dataset.GetRasterYSize() * dataset.GetRasterCount() *
                        GDALGetDataTypeSizeBytes(dataset.GetRasterBand(1)->GetRasterDataType());
  if (static_cast<double>(status.st_size) < needed)
    throw Error(fmt::format("'{}' is truncated, at {} bytes of {}: copy it again", path, status.st_size, needed));
}

}  // namespace

GDALDatasetUniquePtr Raster::open() const {
  CPLErrorReset();
  GDALDatasetUniquePtr dataset(GDALDataset::Open(path.c_str(), GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR));
  if (dataset) return dataset;
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored) && path.find(':') == std::string::npos && !path.starts_with("/vsi"))
    throw Error(fmt::format("cannot read '{}': there is no such file", path));
  for (const char* const extension : {".LBL", ".lbl"}) {
    const auto label = std::filesystem::path(path).replace_extension(extension);
    if (label != path && std::filesystem::exists(label, ignored))
      throw Error(fmt::format("cannot read '{}' by itself: give its label, '{}'", path, label.string()));
  }
  const bool srtm = letters_of(std::filesystem::path(path).extension().string()) == "hgt";
  throw Error(fmt::format("cannot read '{}': {}. {}", path, gdal_complaint(),
                          srtm ? "An SRTM tile is known by its name, such as N46E008.hgt, and its exact size: it may "
                                 "be truncated or renamed"
                               : "It is truncated or damaged, or no raster that GDAL reads"));
}

Raster::Raster(std::string name, const ImportOptions& options, const Tell& tell)
    : path(std::move(name)), sea_depth(options.sea_depth) {
  const GDALDatasetUniquePtr dataset = open();
  size = {dataset->GetRasterXSize(), dataset->GetRasterYSize()};
  band = choose_band(*dataset, path, options, tell);
  check_length(*dataset, path);
  place(*dataset, options, tell);
  choose_datum(*dataset, options, tell);
  GDALRasterBand& own = *dataset->GetRasterBand(band);
  choose_unit(own, options, tell);

  signed_bytes = metadata(own, "PIXELTYPE", "IMAGE_STRUCTURE") == "SIGNEDBYTE";
  int declared = 0;
  const double nodata = own.GetNoDataValue(&declared);
  for (const auto& value : {declared != 0 ? std::optional(nodata) : std::nullopt, options.nodata}) {
    if (!value) continue;
    voids.push_back(own.GetRasterDataType() == GDT_Float32 && std::abs(*value) < 1e38 ? static_cast<float>(*value)
                                                                                      : *value);
  }
  if (own.GetRasterDataType() == GDT_Byte && !signed_bytes && scale == 1.0)
    tell(fmt::format("'{}' has 8 bits a pixel, as a gray picture has. They count as 0 to 255 m.{}", path,
                     std::string_view(dataset->GetDriverName()) == "XYZ"
                         ? " If its heights have separators between thousands, take those out."
                         : ""),
         true);
}

void Raster::place(GDALDataset& dataset, const ImportOptions& options, const Tell& tell) {
  std::array<double, 6> terms{};
  const bool placed =
      dataset.GetGeoTransform(terms.data()) == CE_None && terms != std::array{0.0, 1.0, 0.0, 0.0, 0.0, 1.0};
  // Only a VRT's order of axes is to be trusted: GDAL 3.6 says of a Zarr that its latitude comes first.
  if (!options.crs && std::string_view(dataset.GetDriverName()) == "VRT" && has_north_first(dataset.GetSpatialRef()))
    std::swap_ranges(terms.begin(), terms.begin() + 3, terms.begin() + 3);
  steps = {terms[1], terms[4], terms[2], terms[5]};
  first = glm::dvec2(terms[0], terms[3]) + steps * glm::dvec2(0.5);
  if (!placed || !std::isnormal(glm::determinant(steps)) || !std::isfinite(first.x + first.y)) {
    throw Error(
        dataset.GetGCPCount() > 0
            ? fmt::format("'{}' is placed only by control points: put it on a grid with gdalwarp first", path)
            : fmt::format("'{}' is a plain picture, with no georeferencing to say where it lies. If it does hold "
                          "elevation, place it first: gdal_translate -a_srs EPSG:4326 -a_ullr W N E S",
                          path));
  }
  const glm::dvec2 last = first + steps * glm::dvec2(size - 1);
  const glm::dvec2 low = glm::min(first, last);
  const glm::dvec2 high = glm::max(first, last);
  if (options.crs) {
    whole_crs = crs_from(*options.crs);
  } else if (const OGRSpatialReference* const own = dataset.GetSpatialRef()) {
    whole_crs = *own;
  }
  whole_crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  if (whole_crs.IsEmpty() || (whole_crs.IsGeographic() == 0 && whole_crs.IsProjected() == 0))
    throw Error(fmt::format("'{}' has no CRS that ties it to a body. {}", path, likely_crs(low, high)));
  crs = whole_crs;
  crs.DemoteTo2D(nullptr);
  if (crs.IsGeographic() != 0 && std::max(-low.y, high.y) * crs.GetAngularUnits() > 1.62) {
    throw Error(fmt::format("'{}' reaches latitude {}, so {} is not its CRS. {}", path,
                            -low.y > high.y ? low.y : high.y, name_of(crs), likely_crs(low, high)));
  }
  radius = options.radius.value_or(crs.GetSemiMajor());
  earth = std::abs(radius / Shape::wgs84().radius() - 1.0) < 0.005 &&
          std::abs(crs.GetSemiMajor() / Shape::wgs84().radius() - 1.0) < 0.005;
  if (earth) radius = Shape::wgs84().radius();
  if (!(radius >= Shape::min_size && radius <= Shape::max_size))
    throw Error(
        fmt::format("'{}' is of a body with a radius of {} m: the limits are 100 m and 100,000 km", path, radius));
  tell(fmt::format("The CRS is {}, as {} says.", name_of(crs), options.crs ? "--crs" : "the file"), false);
}

void Raster::choose_datum(GDALDataset& dataset, const ImportOptions& options, const Tell& tell) {
  if (!earth) {
    if (options.vertical == Vertical::egm96)
      throw Error(fmt::format("'{}' is of a body with a radius of {} m, and EGM96 is Earth's: leave out --vertical",
                              path, radius));
    return tell(fmt::format("The body is not Earth: heights are above a sphere with a radius of {} m, as {} says.",
                            radius, options.radius ? "--radius" : "the CRS"),
                false);
  }
  if (options.vertical) {
    return tell(*options.vertical == Vertical::egm96
                    ? "Heights are above EGM96 sea level, as --vertical says."
                    : "Heights are taken as they are, above the ellipsoid, with no geoid.",
                false);
  }
  const char* const own = whole_crs.GetAttrValue("VERT_CS");
  const std::string name = own != nullptr ? own : "";
  const std::string letters = letters_of(name);
  const bool geoid_grid = whole_crs.GetExtension("VERT_DATUM", "PROJ4_GRIDS") != nullptr;
  if (letters.find("egm96") != std::string::npos)
    return tell("Heights are above EGM96 sea level, as the file says.", false);
  if (metadata(dataset, datum_key) == "ellipsoid" || letters.find("ellipsoid") != std::string::npos ||
      (own == nullptr && whole_crs.GetAxesCount() == 3)) {
    datum = Datum::ellipsoid;
    return tell("Heights are above the ellipsoid, as the file says. The sea follows EGM96.", false);
  }
  if (!geoid_grid && (own == nullptr || letters.starts_with("msl") || letters.starts_with("un"))) {
    return tell(
        "Heights are assumed to be above EGM96 sea level. If they are above the ellipsoid, add --vertical ellipsoid.",
        false);
  }
  datum = Datum::other;
  std::array middle{glm::dvec3(first + steps * glm::dvec2(size / 2), 0.0)};
  Conversion(whole_crs, crs_from("EPSG:4979"), true).apply(middle);
  if (std::isnan(middle[0].z)) {
    throw Error(
        fmt::format("'{}' has heights above the vertical datum {}, which cannot be converted: PROJ has no grid "
                    "for it there. Install that grid, or add --vertical egm96 to count them as EGM96, which is "
                    "within a few meters of any sea level",
                    path, name));
  }
  tell(fmt::format("Heights are converted from {} by PROJ. The sea follows EGM96.", name), false);
}

void Raster::choose_unit(GDALRasterBand& own, const ImportOptions& options, const Tell& tell) {
  std::string name = options.unit.value_or(own.GetUnitType());
  if (name.empty()) name = metadata(own, "units");
  std::optional<double> meters = meters_in(name);
  const bool vertical = whole_crs.GetAttrValue("VERT_CS") != nullptr;
  if (name.empty() || (!options.unit && letters_of(name).starts_with("un"))) {
    meters = vertical ? whole_crs.GetTargetLinearUnits("VERT_CS") : 1.0;
    if (!vertical && crs.IsProjected() != 0 && crs.GetLinearUnits() < 0.5)
      tell("The CRS is in feet, and the file does not name the heights' unit. If that is feet too, add --unit ft.",
           true);
  }
  if (!meters) {
    throw Error(fmt::format("{} '{}', which is no length: {} --unit m, ft, us-ft, km, dm, cm or mm",
                            options.unit ? "--unit is" : fmt::format("'{}' has numbers in", path), name,
                            options.unit ? "give" : "give an elevation model, or say what they are with"));
  }
  tell(name.empty() && !vertical ? "Heights are assumed to be in meters; --unit says otherwise."
       : *meters == 1.0          ? "Heights are in meters."
                                 : fmt::format("Heights are in units of {:.7g} m.", *meters),
       false);
  OGRAxisOrientation direction = OAO_Up;
  if (vertical) whole_crs.GetAxis("VERT_CS", 0, &direction);
  has_depths = direction == OAO_Down || letters_of(metadata(own, "positive")) == "down";
  if (has_depths) {
    *meters = -*meters;
    tell("The file has depths, which are turned into heights.", false);
  }
  scale = own.GetScale() * *meters;
  offset = own.GetOffset() * *meters;
}

}  // namespace stillpoint::engine::gis
