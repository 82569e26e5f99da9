#include "assets/point_list.h"

#include <sstream>

#include "noise/random.h"
#include "support/encodings.h"
#include "support/errors.h"
#include "world/height_table.h"

namespace stillpoint::engine::test {
namespace {

/// On a body with no layers.
std::string table_of(const std::string& bytes, const Shape& shape = Shape::wgs84()) {
  static ThreadPool pool(2);
  std::istringstream input(bytes);
  PointList list(input, "points.csv", shape);
  std::ostringstream output;
  write_height_table(Ground({.shape = shape}), list, pool, output);
  return output.str();
}

std::string error_in(const std::string& bytes, const Shape& shape = Shape::wgs84()) {
  return error_of([&] { table_of(bytes, shape); });
}

constexpr const char* clean = "lat,lon\n46.5,8\n-33.25,-151.125\n";
constexpr const char* clean_table = "lat,lon,height\n46.5,8,0.000000\n-33.25,-151.125,0.000000\n";

TEST(PointList, EveryEncodingAndLineEndingGivesTheCleanResult) {
  EXPECT_EQ(table_of(clean), clean_table);
  for (const std::string& bytes : saved_forms(clean)) EXPECT_EQ(table_of(bytes), clean_table);
}

TEST(PointList, EveryLayoutGivesTheCleanResult) {
  for (const char* text : {
           "lat;lon\n46,5;8\n-33,25;-151,125\n",
           "sep=;\nLatitude;LNG\n46,5;8\n-33,25;-151,125\n",
           "lat\tlong\n46,5\t8\n-33.25\t-151.125\n",
           "Latitude and longitude\n,,\n\n\"LAT\", \"Longitude (°E)\",,\n46.5,8\n-33.25,-151.125\n",
           "lat,lon\n\n 46.5 , 8 ,,\n,\n# a note\n-33.25,-151.125\n\n",
           "lat_deg,lon_deg\n\"46,5\",+8\n−33.25,'-151.125\n",
           "lat,lon\ndeg,deg\n46.5,8\n-33.25,-151.125\n",
           "lat lon\n46.5   8\n-33.25 -151.125\n",
           "46.5,8\n-33.25,-151.125\n",
           "46,5;8\n-33,25;-151,125\n",
           "lat,lon\n46°30'N,8° E\nS33.25,151°7'30\"W\n",
           "lat,lon\n46.5\xB0,8\xB0\n-33.25\xB0,-151.125\xB0\n",
           "lat,lon\n46.5,8\n\xEF\xBB\xBFlat,lon\n-33.25,-151.125\n",
       }) {
    EXPECT_EQ(table_of(text), clean_table) << text;
  }
}

TEST(PointList, ColumnsAreFoundByNameAndTheOthersKept) {
  std::istringstream input("lng,name,Latitude\n8,x,46.5\n");
  PointList list(input, "", Shape::wgs84());
  ASSERT_TRUE(list.next());
  EXPECT_EQ(list.coordinates().lat, 46.5);
  EXPECT_EQ(list.coordinates().lon, 8);
  EXPECT_EQ(table_of("id;lat;lon;mass;height\n\"a,\"\"b\"\"\nc\";1;2;3,5\n"),
            "id,lat,lon,mass,input_height,height\n\"a,\"\"b\"\"\nc\",1,2,3.5,,0.000000\n");
  EXPECT_EQ(table_of(bytes_of(std::u16string(u"\uFEFFlat,lon,n\n1,2,Zürich \U0001F30D\n"), false)),
            "lat,lon,n,height\n1,2,Zürich \U0001F30D,0.000000\n");
}

TEST(PointList, UnitsAreHeededWhereverTheyAreNamed) {
  for (const char* text : {
           "lat (rad),lon [gon],Alt (feet AGL),range (km),time (µs)\n0.5,100,1000,2,3e6\n",
           "lat_rad,lon_gon,altFt,max_range_km,time us\n0.5,100,1000,2,3e6\n",
           "lat,lon,alt,range,time,note\n\n[rad],gon,ft,km,us,-\n0.5,100,1000,2,3e6\n[rad],gon,ft,km,us,-\n",
       }) {
    std::istringstream input(text);
    PointList list(input, "", Shape::wgs84());
    const PointList::Column altitude = list.altitude_column();
    ASSERT_TRUE(list.next()) << text;
    EXPECT_NEAR(list.coordinates().lat, 28.6478897565, 1e-9) << text;
    EXPECT_DOUBLE_EQ(list.coordinates().lon, 90) << text;
    EXPECT_DOUBLE_EQ(list.altitude(altitude), 304.8) << text;
    EXPECT_EQ(list.number(list.find_column({"range", "maxrange"}, Quantity::length)), 2000) << text;
    EXPECT_EQ(list.number(list.find_column({"time"}, Quantity::time)), 3) << text;
    EXPECT_FALSE(list.next()) << text;
  }
  EXPECT_EQ(table_of("x,y,z\nkm,km,ft\n1,0.5,7\n", Shape::plane(5000)),
            "east,north,z (ft),height\n1000,500,7,0.000000\n");
  EXPECT_EQ(table_of("lat (N/S),lon (WGS84)\n46.5,8\n-33.25,-151.125\n"), clean_table);
  EXPECT_THAT(error_in("lat (m),lon (m)\n1,2\n"), testing::HasSubstr("line 1: 'lat (m)' has a unit of another kind"));
  EXPECT_THAT(error_in("lat,lon (°W)\n1,2\n"), testing::HasSubstr("count north and east"));
  EXPECT_THAT(error_in("lat,lon\ndeg,deg\n1,2\nrad,rad\n1,2\n"), testing::HasSubstr("line 4"));
  std::istringstream aimed("lat,lon,alt,azimuth,elevation\n");
  EXPECT_THAT(error_of([&] { return PointList(aimed, "", Shape::wgs84()).altitude_column(); }),
              testing::HasSubstr("name it 'pitch'"));
}

TEST(PointList, TextStaysTextInASpreadsheet) {
  EXPECT_EQ(table_of("lat,lon,=a\n-1,2,=1+1\n1,2,@x\n1,2,-3\n"),
            "lat,lon,'=a,height\n-1,2,'=1+1,0.000000\n1,2,'@x,0.000000\n1,2,-3,0.000000\n");
}

TEST(PointList, APlaneTakesMeters) {
  const Shape plane = Shape::plane(1e6);
  EXPECT_EQ(table_of("Y;X\n1.234,5;-12 000\n", plane), "north,east,height\n1234.5,-12000,0.000000\n");
  EXPECT_THAT(error_in("east,north\n\"1,234\",5\n", plane), AllOf(HasSubstr("line 2"), HasSubstr("group thousands")));
  EXPECT_THAT(error_in("east;north\n1,5;1.234\n", plane), HasSubstr("group thousands"));
}

TEST(PointList, ABadRowNamesItsLine) {
  for (const char* row : {"x,1", "#DIV/0!,1", "#N/A", "1,", "1", "91,0", "nan,0", "0,inf", "1e999,0", "46,5,8,25",
                          "\"1,2", "10°E,5°N", "1°61',0"}) {
    EXPECT_THAT(error_in(std::string("title\nlat,lon\n1,2\n\n") + row + "\n3,4\n"), HasSubstr("points.csv, line 5: "))
        << row;
  }
}

TEST(PointList, WhatIsAmbiguousOrNoTableIsNamed) {
  EXPECT_THAT(error_in("x,y\n1,2\n"), HasSubstr("lat,lon"));
  EXPECT_THAT(error_in("1,2,3\n"), HasSubstr("lat,lon"));
  EXPECT_THAT(error_in("lat,Latitude,lon\n1,2,3\n"), HasSubstr("same coordinate"));
  EXPECT_THAT(error_in(""), HasSubstr("empty"));
  EXPECT_THAT(error_in("PK\x03\x04 workbook"), HasSubstr("CSV"));
  EXPECT_THAT(error_in(std::string(2 << 20, 'a')), HasSubstr("limit"));
}

TEST(PointList, LongFilesKeepTheirOrderAcrossBatchesAndChunks) {
  std::string text = "lat,lon\n";
  std::string table = "lat,lon,height\n";
  for (int row = 0; row < 70000; ++row) {
    text += "1," + std::to_string(row) + "\n";
    table += "1," + std::to_string(row) + ",0.000000\n";
  }
  EXPECT_TRUE(table_of(saved_forms(text)[5]) == table);
}

TEST(PointList, DamagedFilesGiveAResultOrAnErrorWithALine) {
  Random random(1);
  const std::string letters("\"\n\r;,.-+ 0e#\xFF\xC3\0", 15);
  for (int round = 0; round < 1500; ++round) {
    std::string bytes = saved_forms("name;lat;lon\n\"a\";46,5;8\nb;-33,25;1 2 3\n")[round % 11];
    for (int edit = 0; edit < 3; ++edit) bytes[random.bits() % bytes.size()] = letters[random.bits() % letters.size()];
    bytes.erase(bytes.size() - random.bits() % 4);
    ASSERT_THAT(error_in(bytes), testing::AnyOf("(no error)", HasSubstr("points.csv, line ")));
  }
}

}  // namespace
}  // namespace stillpoint::engine::test
