// Tests rasters of other bodies, with their labels and their conventions for latitude and longitude.

#include "formats/gis/rasters.h"

namespace stillpoint::engine::test {
namespace {

struct Planetary : RasterTest {
  /// A PDS3 raster of 8 by 8 pixels of 1 km, around the point of its projection that `map_keys` give.
  void write_pds(const std::string& image_keys, const std::string& map_keys, float number) const {
    const std::vector<float> numbers(64, number);
    folder.write("a.img", std::string(reinterpret_cast<const char*>(numbers.data()), 64 * sizeof(float)));
    folder.write("a.lbl", R"(PDS_VERSION_ID = PDS3
RECORD_TYPE = FIXED_LENGTH
RECORD_BYTES = 32
^IMAGE = "a.img"
TARGET_NAME = MARS
OBJECT = IMAGE
 LINES = 8
 LINE_SAMPLES = 8
 SAMPLE_TYPE = PC_REAL
 SAMPLE_BITS = 32
)" + image_keys + R"(
END_OBJECT = IMAGE
OBJECT = IMAGE_MAP_PROJECTION
 MAP_PROJECTION_TYPE = "SIMPLE CYLINDRICAL"
 A_AXIS_RADIUS = 3396.19 <km>
 C_AXIS_RADIUS = 3376.2 <km>
 CENTER_LATITUDE = 0
 CENTER_LONGITUDE = 30
 MAP_SCALE = 1 <km/pix>
 LINE_PROJECTION_OFFSET = 2671
 SAMPLE_PROJECTION_OFFSET = 3.5
)" + map_keys + "\nEND_OBJECT = IMAGE_MAP_PROJECTION\nEND\n");
  }

  const std::string mars = "radius = 3396190";
};

TEST_F(Planetary, APdsLabelGivesTheUnit) {
  for (const auto& [keys, number] : {std::pair("UNIT = KILOMETER", 1.5F),
                                     {"UNIT = \"KM\"\nSCALING_FACTOR = 0.5\nOFFSET = 3396.19", 3.0F},
                                     {"UNIT = METER\nOFFSET = 3396.19 <km>", 1500.0F},
                                     {"UNIT = \"N/A\"", 1500.0F}}) {
    write_pds(keys, "", number);
    EXPECT_DOUBLE_EQ(height(imported("a.lbl", mars), 45, 30), 1500) << keys;
  }
}

TEST_F(Planetary, APdsLabelGivesTheKindsOfLatitudeAndLongitude) {
  write_pds("", "POSITIVE_LONGITUDE_DIRECTION = WEST", 100);
  EXPECT_DOUBLE_EQ(height(imported("a.lbl", mars), 45, -30), 100);
  write_pds("", "COORDINATE_SYSTEM_NAME = PLANETOGRAPHIC", 100);
  EXPECT_DOUBLE_EQ(height(imported("a.lbl", mars), 44.66, 30), 100);
}

TEST_F(Planetary, TheIausSystemsPutARasterAtItsPlace) {
  for (const auto& [code, lat, east] :
       {std::tuple("IAU_2015:49900", 45.0, 1), {"IAU_2015:49901", 44.66177, -1}, {"IAU_2015:49902", 45.0, 1}}) {
    // It rises by 10 m for each column, and by 1 m for each row.
    RasterFile file{.crs = code, .geotransform = {29.992, 0.001, 0, 45.008, 0, -0.001}, .size = {16, 16}};
    const auto slope = [](int column, int row, double, double) { return 1000 + 10 * (column - 7.5) + (row - 7.5); };
    write("own.tif", file, slope);
    file.crs = "";
    write("bare.tif", file, slope);
    for (const std::string& words : {std::string("own.tif"), std::string("bare.tif --crs ") + code}) {
      const Body body = imported(words, mars);
      EXPECT_NEAR(height(body, lat, east * 30), 1000, 0.1) << code << ", " << words;
      EXPECT_NEAR(height(body, lat + 0.002, east * 30.003), 1028, 0.1) << code << ", " << words;
    }
  }
  // This projection has westings, which a GeoTIFF does not record.
  write("a.tif", {.crs = "IAU_2015:49911", .geotransform = {1777741, 100, 0, 2667861, 0, -100}, .size = {10, 10}}, 100);
  EXPECT_DOUBLE_EQ(height(imported("a.tif", mars), 44.6618, -30), 100);
}

}  // namespace
}  // namespace stillpoint::engine::test
