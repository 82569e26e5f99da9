#include "formats/gis/raster/datasets.h"

#include <fmt/format.h>

#include "base/errors.h"
#include "base/paths.h"
#include "formats/gis/crs.h"
#include "formats/text/units.h"

namespace stillpoint::engine::gis {
namespace {

/// The limit on nested VRTs. It also ends the recursion into a VRT that refers to itself.
constexpr int max_vrt_depth = 3;

std::string marked_vrt(GDALDataset& dataset, const std::string& path, int depth);

/// If a source is itself a VRT, this replaces its file name with the XML of its marked copy.
void mark_source(CPLXMLNode* source, const std::string& outer_path, int depth) {
  std::filesystem::path path = CPLGetXMLValue(source, "SourceFilename", "");
  if (depth >= max_vrt_depth || alphanumeric_key(utf8(path.extension())) != "vrt") return;
  if (CPLTestBool(CPLGetXMLValue(source, "SourceFilename.relativeToVRT", "0")))
    path = std::filesystem::path(outer_path).parent_path() / path;
  const GDALDatasetUniquePtr inner(GDALDataset::Open(path.c_str(), GDAL_OF_RASTER));
  const std::string text = inner ? marked_vrt(*inner, utf8(path), depth + 1) : "";
  if (text.empty()) return;
  CPLSetXMLValue(source, "SourceFilename", text.c_str());
  CPLSetXMLValue(source, "SourceFilename.#relativeToVRT", "0");
  CPLSetXMLValue(source, "OpenOptions.OOI.#key", "ROOT_PATH");
  CPLSetXMLValue(source, "OpenOptions.OOI", path.parent_path().c_str());
  // The source's gaps must let earlier sources show through, and only a ComplexSource can have a nodata value.
  if (std::string_view(source->pszValue) == "SimpleSource") {
    CPLFree(source->pszValue);
    source->pszValue = CPLStrdup("ComplexSource");
  }
  if (CPLGetXMLNode(source, "NODATA") == nullptr) CPLSetXMLValue(source, "NODATA", "nan");
  if (CPLXMLNode* const stale = CPLGetXMLNode(source, "SourceProperties")) {
    CPLRemoveXMLChild(source, stale);
    CPLDestroyXMLNode(stale);
  }
}

/// Returns the XML of a copy of a VRT in which gaps read as nodata. The result is empty unless the dataset is a VRT
/// made of sources.
std::string marked_vrt(GDALDataset& dataset, const std::string& path, int depth) {
  const CSLConstList xml =
      std::string_view(dataset.GetDriverName()) == "VRT" ? dataset.GetMetadata("xml:VRT") : nullptr;
  if (xml == nullptr || xml[0] == nullptr) return "";
  const CPLXMLTreeCloser root(CPLParseXMLString(xml[0]));
  if (!root || CPLGetXMLNode(root.get(), "subClass") != nullptr) return "";
  for (CPLXMLNode* band = root->psChild; band != nullptr; band = band->psNext) {
    if (std::string_view(band->pszValue) != "VRTRasterBand") continue;
    if (CPLGetXMLNode(band, "subClass") != nullptr) return "";
    if (CPLGetXMLNode(band, "NoDataValue") != nullptr) {
      CPLSetXMLValue(band, "HideNoDataValue", "0");
    } else {
      if (std::string_view(CPLGetXMLValue(band, "dataType", "")) != "Float32")
        CPLSetXMLValue(band, "#dataType", "Float64");
      CPLSetXMLValue(band, "NoDataValue", "nan");
    }
    for (CPLXMLNode* source = band->psChild; source != nullptr; source = source->psNext) {
      if (source->eType == CXT_Element) mark_source(source, path, depth);
    }
  }
  const std::unique_ptr<char, void (*)(void*)> text(CPLSerializeXMLTree(root.get()), VSIFree);
  return text.get();
}

}  // namespace

GDALDatasetUniquePtr open_with_gdal(const std::string& path) {
  silence_hdf5();
  CPLErrorReset();
  GDALDatasetUniquePtr dataset(GDALDataset::Open(path.c_str(), GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR));
  if (dataset) return dataset;
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored) && path.find(':') == std::string::npos && !path.starts_with("/vsi"))
    throw_error("cannot read '{}': there is no such file", path);
  for (const char* const extension : {".LBL", ".lbl"}) {
    const auto label = std::filesystem::path(path).replace_extension(extension);
    if (label != path && std::filesystem::exists(label, ignored))
      throw_error("cannot read '{}' by itself: give its label, '{}'", path, utf8(label));
  }
  const bool srtm = alphanumeric_key(utf8(std::filesystem::path(path).extension())) == "hgt";
  throw_error("cannot read '{}': {}. {}", path, last_gdal_error(),
              srtm ? "An SRTM tile is known by its name, such as N46E008.hgt, and its exact size: it may "
                     "be truncated or renamed"
                   : "It is truncated or damaged, or no raster that GDAL reads");
}

GDALDatasetUniquePtr open_sidecars(const std::string& path, const DecodedGrid& grid) {
  const auto exists = [](const std::string& name) {
    VSIStatBufL status{};
    return VSIStatL(name.c_str(), &status) == 0;
  };
  // GDAL uses these sidecar files for a mask, and for metadata that the format cannot hold.
  if (exists(path + ".aux.xml") || exists(path + ".msk")) {
    GDALDatasetUniquePtr dataset(GDALDataset::Open(path.c_str(), GDAL_OF_RASTER));
    if (dataset && glm::ivec2(dataset->GetRasterXSize(), dataset->GetRasterYSize()) == grid.size) return dataset;
  }
  GDALDatasetUniquePtr blank(
      GetGDALDriverManager()->GetDriverByName("VRT")->Create("", grid.size.x, grid.size.y, 1, grid.type, nullptr));
  for (const char* const extension : {".prj", ".PRJ"}) {
    const std::string name = utf8(std::filesystem::path(path).replace_extension(extension));
    OGRSpatialReference crs;
    if (exists(name) && crs.importFromESRI(CPLStringList(CSLLoad(name.c_str())).List()) == OGRERR_NONE)
      blank->SetSpatialRef(&crs);
  }
  return blank;
}

GDALDatasetUniquePtr with_gaps_marked(GDALDataset& dataset, const std::string& path) {
  const std::string text = marked_vrt(dataset, path, 0);
  if (text.empty()) return nullptr;
  const std::string folder = fmt::format("ROOT_PATH={}", utf8(std::filesystem::path(path).parent_path()));
  const std::array<const char*, 2> options{folder.c_str(), nullptr};
  return GDALDatasetUniquePtr(GDALDataset::Open(text.c_str(), GDAL_OF_RASTER, nullptr, options.data()));
}

}  // namespace stillpoint::engine::gis
