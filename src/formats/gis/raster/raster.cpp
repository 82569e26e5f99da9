// Opens a raster, and determines its band, vertical datum and unit from its metadata and the options.

#include "formats/gis/raster/raster.h"

#include <algorithm>

#include <fmt/format.h>
#include <rawdataset.h>

#include "base/errors.h"
#include "formats/gis/geotiff.h"
#include "formats/gis/raster/datasets.h"
#include "formats/gis/raster/heightmap_file.h"
#include "formats/gis/raster/text_grid.h"
#include "formats/text/numbers.h"
#include "formats/text/units.h"

namespace stillpoint::engine::gis {
namespace {

std::optional<double> meters_in(std::string_view unit) {
  const std::optional<double> meters = unit_size(Quantity::length, unit);
  // The unit may be only the first word, as in "meters above sea level".
  return meters ? meters : unit_size(Quantity::length, unit.substr(0, unit.find(' ')));
}

std::string_view metadata(GDALMajorObject& object, const char* key, const char* domain = "") {
  const char* const value = object.GetMetadataItem(key, domain);
  return value != nullptr ? value : "";
}

int choose_band(GDALDataset& dataset, const std::string& path, const ImportOptions& options, const Notifier& notify) {
  const int count = dataset.GetRasterCount();
  if (count == 0) {
    const char* const first = dataset.GetMetadataItem("SUBDATASET_1_NAME", "SUBDATASETS");
    throw Error(
        first == nullptr
            ? fmt::format("'{}' has no raster in it", path)
            : fmt::format("'{}' holds several rasters: name one as gdalinfo lists them, such as {}", path, first));
  }
  if (options.colors) return 1;
  if (options.band && *options.band > count) throw_error("'{}' has no band {}: it has {}", path, *options.band, count);
  GDALRasterBand& band = *dataset.GetRasterBand(options.band.value_or(1));
  const bool bytes = band.GetRasterDataType() == GDT_Byte;
  const GDALColorInterp color = band.GetColorInterpretation();
  if (!options.band && (color == GCI_RedBand || (bytes && (count >= 3 || color == GCI_PaletteIndex)))) {
    throw_error(
        "'{}' is a picture, with colors in place of heights: give an elevation model, or write imagery with -o "
        "FILE.png. If one of "
        "its bands does hold heights, name that with --band",
        path);
  }
  if (GDALDataTypeIsComplex(band.GetRasterDataType()) != 0)
    throw_error("'{}' holds complex numbers, which are no heights: give an elevation model", path);
  if (!options.band && count > (dataset.GetRasterBand(count)->GetColorInterpretation() == GCI_AlphaBand ? 2 : 1))
    notify.note(fmt::format("Heights are taken from band 1 of {}; --band chooses another.", count));
  return band.GetBand();
}

/// Rejects a truncated file of raw samples, such as ENVI or BIL, for which GDAL can silently read zeros.
void check_length(GDALRasterBand& band, const std::string& path) {
  const auto* const raw = dynamic_cast<const RawRasterBand*>(&band);
  if (raw == nullptr || VSIFSeekL(raw->GetFPL(), 0, SEEK_END) != 0) return;
  // A stride is negative if the file has the rows or the columns in reverse.
  const auto extent = [](int count, int stride) { return vsi_l_offset{count - 1U} * std::max(stride, 0); };
  const vsi_l_offset needed = raw->GetImgOffset() + extent(band.GetYSize(), raw->GetLineOffset()) +
                              extent(band.GetXSize(), raw->GetPixelOffset()) +
                              GDALGetDataTypeSizeBytes(band.GetRasterDataType());
  if (const vsi_l_offset length = VSIFTellL(raw->GetFPL()); length < needed)
    throw_error("'{}' is truncated, at {} bytes of {}: copy it again", path, length, needed);
}

}  // namespace

GDALDatasetUniquePtr Raster::open() const {
  if (decoded_ && is_own_format_) return open_sidecars(path, *decoded_);
  GDALDatasetUniquePtr dataset = open_with_gdal(path);
  GDALDatasetUniquePtr marked = with_gaps_marked(*dataset, path);
  return marked ? std::move(marked) : std::move(dataset);
}

Raster::Raster(std::string name, const ImportOptions& options, SampleStore& store, const Notifier& notify)
    : path(std::move(name)), options_(options), store_(store) {
  if (options_.colors && (is_raw_heightmap(path) || is_text_grid(path)))
    throw_error("'{}' has heights, and no colors: write an elevation file, with -o FILE.elev", path);
  if (is_raw_heightmap(path)) {
    if (!options_.is_heightmap()) {
      throw_error(
          "'{}' is a RAW heightmap, which does not say where it lies: add --center LAT,LON --extent "
          "METERS --height-range LOW,HIGH, and --plane if it is for a plane",
          path);
    }
    decoded_ = read_raw_heightmap(path, options_, store);
  } else if (options_.raw_size || options_.byte_order) {
    throw_error("--size and --byte-order are for a .raw or .r16 file, and '{}' is none: leave them out", path);
  } else if (is_text_grid(path)) {
    decoded_ = read_text_grid(path, options_, store, notify);
  }
  is_own_format_ = decoded_.has_value();
  const GDALDatasetUniquePtr dataset = is_own_format_ ? open() : open_with_gdal(path);
  size = {dataset->GetRasterXSize(), dataset->GetRasterYSize()};
  band = choose_band(*dataset, path, options_, notify);
  for (GDALRasterBand* const each : dataset->GetBands()) check_length(*each, path);
  const PlanetaryLabel label(*dataset);
  options_.is_heightmap() ? georeference_heightmap() : georeference(*dataset, label, notify);
  if (options_.colors) return;
  choose_datum(*dataset, notify);
  GDALRasterBand& raster_band = *dataset->GetRasterBand(band);
  const GDALDataType type = decoded_ ? decoded_->type : raster_band.GetRasterDataType();
  if (options_.height_range) {
    choose_range(raster_band, type, *options_.height_range, notify);
  } else if (options_.is_heightmap() && !options_.unit && GDALDataTypeIsInteger(type) != 0) {
    throw_error(
        "'{}' does not say what heights its numbers stand for: add --height-range LOW,HIGH, the meters "
        "of its lowest and highest possible number. If they are lengths, add --unit",
        path);
  } else {
    choose_unit(raster_band, label, notify);
  }

  signed_bytes = metadata(raster_band, "PIXELTYPE", "IMAGE_STRUCTURE") == "SIGNEDBYTE";
  int declared = 0;
  const GDALDatasetUniquePtr marked = is_own_format_ ? nullptr : with_gaps_marked(*dataset, path);
  const double nodata = (marked ? marked : dataset)->GetRasterBand(band)->GetNoDataValue(&declared);
  for (const auto& value : {declared != 0 && !is_own_format_ ? std::optional(nodata) : std::nullopt, options_.nodata}) {
    if (!value) continue;
    nodata_values.push_back(type == GDT_Float32 && std::abs(*value) < 1e38 ? static_cast<float>(*value) : *value);
  }
  if (type == GDT_Byte && !signed_bytes && scale == 1.0 && !options_.height_range)
    notify.warn(fmt::format("'{}' has 8 bits a pixel, as a gray picture has. They count as 0 to 255 m.", path));
  if (std::string_view(dataset->GetDriverName()) == "PNG") decoded_ = copy_band(raster_band, path, store);
}

void Raster::choose_range(GDALRasterBand& raster_band, GDALDataType type, const Range& range, const Notifier& notify) {
  Range numbers{0.0, 1.0};
  if (GDALDataTypeIsInteger(type) != 0) {
    const double bits =
        parse_plain_number(metadata(raster_band, "NBITS", "IMAGE_STRUCTURE")).value_or(GDALGetDataTypeSizeBits(type));
    numbers.low = GDALDataTypeIsSigned(type) != 0 ? -std::exp2(bits - 1.0) : 0.0;
    numbers.high = numbers.low + std::exp2(bits) - 1.0;
    if (bits <= 8.0)
      notify.warn(fmt::format("'{}' has only {} bits a sample, so its ground has steps of {:.3g} m.", path, bits,
                              range.span() / numbers.span()));
  }
  scale = range.span() / numbers.span();
  offset = range.low - numbers.low * scale;
  notify.note(fmt::format("A sample of {} stands for {} m, and one of {} for {} m.", numbers.low, range.low,
                          numbers.high, range.high));
}

void Raster::choose_datum(GDALDataset& dataset, const Notifier& notify) {
  if (options_.plane) return notify.note("Heights are taken as they are, above the plane.");
  if (!earth) {
    if (options_.vertical == Vertical::egm96)
      throw_error("'{}' is of a body with a radius of {} m, and EGM96 is Earth's: leave out --vertical", path, radius);
    return notify.note(
        fmt::format("The body is not Earth: heights are above a sphere with a radius of {} m, as {} says.", radius,
                    options_.radius ? "--radius" : "the CRS"));
  }
  if (options_.vertical || options_.is_heightmap()) {
    return notify.note(options_.vertical == Vertical::egm96
                           ? "Heights are above EGM96 sea level, as --vertical says."
                           : "Heights are taken as they are, above the ellipsoid, with no geoid.");
  }
  const char* const vertical_crs = full_crs.GetAttrValue("VERT_CS");
  const std::string name = vertical_crs != nullptr ? vertical_crs : "";
  const std::string letters = alphanumeric_key(name);
  const bool geoid_grid = full_crs.GetExtension("VERT_DATUM", "PROJ4_GRIDS") != nullptr;
  if (letters.find("egm96") != std::string::npos)
    return notify.note("Heights are above EGM96 sea level, as the file says.");
  // GDAL's tools copy the export's metadata item even when they change the datum, so the item counts only if the CRS
  // names no vertical datum.
  const bool unnamed = !geoid_grid && (vertical_crs == nullptr || letters.starts_with("un"));
  if ((unnamed && metadata(dataset, datum_key) == "ellipsoid") || letters.find("ellipsoid") != std::string::npos ||
      (vertical_crs == nullptr && full_crs.GetAxesCount() == 3)) {
    datum = Datum::ellipsoid;
    return notify.note("Heights are above the ellipsoid, as the file says. The sea follows EGM96.");
  }
  if (unnamed || (!geoid_grid && letters.starts_with("msl"))) {
    return notify.note(
        "Heights are assumed to be above EGM96 sea level. If they are above the ellipsoid, add --vertical ellipsoid.");
  }
  datum = Datum::other;
  std::array middle{glm::dvec3(origin + crs_from_pixel * glm::dvec2(size / 2), 0.0)};
  CoordinateTransform(full_crs, crs_from("EPSG:4979"), true).apply(middle);
  if (std::isnan(middle[0].z)) {
    throw_error(
        "'{}' has heights above the vertical datum {}, which cannot be converted: PROJ has no grid "
        "for it there. Install that grid, or add --vertical egm96 to count them as EGM96, which is "
        "within a few meters of any sea level",
        path, name);
  }
  notify.note(fmt::format("Heights are converted from {} by PROJ. The sea follows EGM96.", name));
}

void Raster::choose_unit(GDALRasterBand& raster_band, const PlanetaryLabel& label, const Notifier& notify) {
  std::string name = options_.unit.value_or(raster_band.GetUnitType());
  if (name.empty()) name = metadata(raster_band, "units");
  if (name.empty()) name = label.unit;
  std::optional<double> meters = meters_in(name);
  const bool vertical = full_crs.GetAttrValue("VERT_CS") != nullptr;
  const double datum_unit = vertical ? full_crs.GetTargetLinearUnits("VERT_CS") : 1.0;
  if (!options_.unit && decoded_ && decoded_->meters_per_height) {
    meters = decoded_->meters_per_height;
  } else if (name.empty() || (!options_.unit && alphanumeric_key(name).starts_with("un"))) {
    meters = datum_unit;
    if (!vertical && crs.IsProjected() != 0 && crs.GetLinearUnits() < 0.5)
      notify.warn(
          "The CRS is in feet, and the file does not name the heights' unit. If that is feet too, add --unit ft.");
  } else if (!options_.unit && !options_.crs && vertical && meters && std::abs(*meters / datum_unit - 1.0) > 1e-4) {
    // One of the two is left over from before the file was converted.
    throw_error(
        "'{}' says that its heights are in '{}', and its vertical datum is in units of {:.7g} m: say "
        "which is right with --unit",
        path, name, datum_unit);
  }
  if (!meters) {
    throw_error("{} '{}', which is no length: {} --unit m, ft, us-ft, km, dm, cm or mm",
                options_.unit ? "--unit is" : fmt::format("'{}' has numbers in", path), name,
                options_.unit ? "give" : "give an elevation model, or say what they are with");
  }
  notify.note(name.empty() && !vertical && *meters == 1.0
                  ? "Heights are assumed to be in meters; --unit says otherwise."
              : *meters == 1.0 ? "Heights are in meters."
                               : fmt::format("Heights are in units of {:.7g} m.", *meters));
  OGRAxisOrientation direction = OAO_Up;
  if (vertical) full_crs.GetAxis("VERT_CS", 0, &direction);
  has_depths = direction == OAO_Down || alphanumeric_key(metadata(raster_band, "positive")) == "down" ||
               (decoded_ && decoded_->has_depths);
  if (has_depths) {
    *meters = -*meters;
    notify.note("The file has depths, which are turned into heights.");
  }
  scale = raster_band.GetScale() * *meters;
  offset = raster_band.GetOffset() * std::copysign(meters_in(label.offset_unit).value_or(*meters), *meters);
}

std::deque<Raster> open_rasters(const std::vector<std::string>& names, const ImportOptions& options, SampleStore& store,
                                const Notifier& notify) {
  std::deque<Raster> rasters;
  for (const std::string& name : names) {
    const Raster& raster = rasters.emplace_back(name, options, store, notify);
    if (raster.placement != rasters.front().placement)
      throw_error("only one of '{}' and '{}' has a CRS: name it for both with --crs", names.front(), name);
    if (std::abs(raster.radius / rasters.front().radius - 1.0) > 0.01) {
      throw_error("'{}' and '{}' are of different bodies, with radii of {} and {} m: import them apart", names.front(),
                  name, rasters.front().radius, raster.radius);
    }
  }
  return rasters;
}

}  // namespace stillpoint::engine::gis
