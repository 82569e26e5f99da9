#include "formats/gis/raster/colors.h"

#include "base/errors.h"
#include "formats/gis/raster/datasets.h"

namespace stillpoint::engine::gis {
namespace {

std::vector<std::uint8_t> read_scaled(GDALRasterBand& band, const std::string& path, const glm::ivec2& size) {
  std::vector<std::uint8_t> bytes(static_cast<std::size_t>(size.x) * size.y);
  GDALRasterIOExtraArg options;
  INIT_RASTERIO_EXTRA_ARG(options);
  options.eResampleAlg = band.GetColorTable() != nullptr ? GRIORA_NearestNeighbour : GRIORA_Average;
  // libjpeg only warns of a file that is cut short, and fills the rest with gray.
  const CPLConfigOptionSetter strict("GDAL_ERROR_ON_LIBJPEG_WARNING", "TRUE", false);
  if (band.RasterIO(GF_Read, 0, 0, band.GetXSize(), band.GetYSize(), bytes.data(), size.x, size.y, GDT_Byte, 0, 0,
                    &options) != CE_None)
    throw_error("'{}' is damaged or cut short ({}): copy it again", path, last_gdal_error());
  return bytes;
}

/// Returns the bands for red, green and blue, which are one band for a gray or paletted raster.
std::array<GDALRasterBand*, 3> color_bands(GDALDataset& dataset, const std::string& path, const Notifier& notify) {
  std::array<GDALRasterBand*, 3> bands{};
  for (GDALRasterBand* const band : dataset.GetBands()) {
    const int channel = band->GetColorInterpretation() - GCI_RedBand;
    if (channel >= 0 && channel < 3) bands.at(channel) = band;
  }
  if (std::ranges::count(bands, nullptr) > 0) {
    const bool is_gray = dataset.GetRasterCount() < 3;
    if (!is_gray)
      notify.warn(
          fmt::format("'{}' does not say which bands are red, green and blue, so the first three are taken.", path));
    for (int channel = 0; channel < 3; ++channel) bands.at(channel) = dataset.GetRasterBand(is_gray ? 1 : channel + 1);
  }
  for (GDALRasterBand* const band : bands) {
    if (band->GetRasterDataType() == GDT_Byte) continue;
    throw_error(
        "'{}' has samples of type {}, so it is unclear which is white: convert it with gdal_translate -ot Byte -scale "
        "LOW HIGH. If they are heights, write an elevation file, with -o FILE.elev",
        path, GDALGetDataTypeName(band->GetRasterDataType()));
  }
  return bands;
}

}  // namespace

Image read_colors(const Raster& raster, const glm::ivec2& size, const Notifier& notify) {
  const GDALDatasetUniquePtr dataset = open_with_gdal(raster.path);
  const std::array bands = color_bands(*dataset, raster.path, notify);
  Image image{size.x, size.y, std::vector(static_cast<std::size_t>(size.x) * size.y, Texel(0))};
  for (int channel = 0; channel < 3; ++channel) {
    GDALRasterBand& band = *bands.at(channel);
    const std::vector<std::uint8_t> values = read_scaled(band, raster.path, size);
    const std::vector<std::uint8_t> mask = read_scaled(*band.GetMaskBand(), raster.path, size);
    for (std::size_t k = 0; k < values.size(); ++k) {
      image.texels[k][channel] = values[k];
      // Pure green has no red, so a pixel is void only if all of its bands are.
      image.texels[k].a = std::max(image.texels[k].a, mask[k]);
    }
  }
  if (const GDALColorTable* const palette = bands[0]->GetColorTable()) {
    for (Texel& texel : image.texels) {
      const GDALColorEntry* const entry = palette->GetColorEntry(texel.r);
      texel = entry != nullptr ? Texel(entry->c1, entry->c2, entry->c3, std::min<int>(entry->c4, texel.a)) : Texel(0);
    }
  }
  return image;
}

}  // namespace stillpoint::engine::gis
