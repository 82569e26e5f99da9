#include "formats/gis/raster/planetary.h"

#include <map>

#include <cpl_json.h>
#include <fmt/format.h>

#include "formats/gis/crs.h"
#include "formats/text/units.h"

namespace stillpoint::engine::gis {
namespace {

/// Returns the first entry of that name at any depth. Letter case and underscores are ignored, since PDS3 writes
/// CENTER_LONGITUDE where ISIS3 writes CenterLongitude.
std::optional<CPLJSONObject> find_entry(const CPLJSONObject& group, std::string_view letters) {
  const std::vector<CPLJSONObject> children = group.GetChildren();
  for (const CPLJSONObject& child : children) {
    // An entry such as ^IMAGE only points to where the data is.
    if (!child.GetName().starts_with('^') && alphanumeric_key(child.GetName()) == letters) return child;
  }
  for (const CPLJSONObject& child : children) {
    if (auto found = find_entry(child, letters)) return found;
  }
  return std::nullopt;
}

/// Returns a numeric entry, or zero if it is absent. GDAL represents a number that has a unit as an object with a
/// "value".
double number_entry(const CPLJSONObject& group, std::string_view letters) {
  const std::optional<CPLJSONObject> entry = find_entry(group, letters);
  if (!entry) return 0.0;
  return entry->GetType() == CPLJSONObject::Type::Object ? entry->GetDouble("value") : entry->ToDouble();
}

/// Returns a map from the name of each IAU system to its code.
std::map<std::string, std::string> iau_codes() {
  int count = 0;
  OSRCRSInfo** const list = OSRGetCRSInfoListFromDatabase("IAU_2015", nullptr, &count);
  std::map<std::string, std::string> codes;
  for (int k = 0; k < count; ++k) codes[list[k]->pszName] = list[k]->pszCode;
  OSRDestroyCRSInfoList(list);
  return codes;
}

}  // namespace

PlanetaryLabel::PlanetaryLabel(GDALDataset& dataset) {
  const std::string_view driver = dataset.GetDriverName();
  if (driver != "PDS" && driver != "ISIS3") return;
  const CSLConstList json = dataset.GetMetadata(fmt::format("json:{}", driver).c_str());
  CPLJSONDocument document;
  if (json == nullptr || json[0] == nullptr || !document.LoadMemory(json[0])) return;
  const CPLJSONObject root = document.GetRoot();
  if (const std::optional<CPLJSONObject> image = find_entry(root, "image")) {
    unit = image->GetString("UNIT");
    offset_unit = image->GetString("OFFSET/unit");
    if (unit.empty() || alphanumeric_key(unit) == "na" || alphanumeric_key(unit) == "none")
      unit = image->GetString("SCALING_FACTOR/unit");
  }
  const std::optional<CPLJSONObject> map = find_entry(root, driver == "PDS" ? "imagemapprojection" : "mapping");
  if (!map) return;
  const auto says = [&](std::string_view pds, std::string_view isis, std::string_view ending) {
    const std::optional<CPLJSONObject> entry = find_entry(*map, driver == "PDS" ? pds : isis);
    return entry && alphanumeric_key(entry->ToString()).ends_with(ending);
  };
  if (says("positivelongitudedirection", "longitudedirection", "west"))
    central_meridian = -number_entry(*map, "centerlongitude");
  const double ratio = number_entry(*map, driver == "PDS" ? "caxisradius" : "polarradius") /
                       number_entry(*map, driver == "PDS" ? "aaxisradius" : "equatorialradius");
  if (says("coordinatesystemname", "latitudetype", "planetographic") && ratio > 0.0 && ratio < 1.0) polar_ratio = ratio;
}

OGRSpatialReference with_iau_axes(const OGRSpatialReference& crs) {
  std::string name = name_of(crs);
  if (name.find("(2015) / O") == std::string::npos) return crs;
  // GDAL writes a planetocentric system into a GeoTIFF as a local system, whose name joins all of the original names.
  if (constexpr std::string_view lead = "GCS Name = "; name.starts_with(lead))
    name = name.substr(lead.size(), name.find('|') - lead.size());
  static const std::map<std::string, std::string> codes = iau_codes();
  const auto found = codes.find(name);
  return found == codes.end() ? crs : crs_from("IAU_2015:" + found->second);
}

bool is_planetocentric(const OGRSpatialReference& crs) {
  char* text = nullptr;
  const std::array<const char*, 2> format{"FORMAT=WKT2", nullptr};
  crs.exportToWkt(&text, format.data());
  const bool spherical = text != nullptr && std::string_view(text).find("CS[spherical,2]") != std::string_view::npos;
  CPLFree(text);
  return spherical && crs.IsProjected() == 0;
}

bool is_west_positive(const OGRSpatialReference& crs) {
  std::array<OGRAxisOrientation, 2> directions{};
  for (int axis = 0; axis < 2; ++axis) crs.GetAxis(nullptr, axis, &directions.at(axis));
  return crs.IsProjected() == 0 && (directions[0] == OAO_West || directions[1] == OAO_West);
}

}  // namespace stillpoint::engine::gis
