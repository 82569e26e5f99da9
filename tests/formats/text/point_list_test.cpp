#include "formats/text/point_list.h"

#include <sstream>

#include "base/random.h"
#include "formats/text/encoding.h"
#include "support/encodings.h"
#include "support/errors.h"
#include "world/query/height_table.h"

namespace stillpoint::engine::test {
namespace {

/// Runs a table through the height query on a body with no layers.
std::string table_of(const std::string& bytes, const Shape& shape = Shape::wgs84(),
                     const std::string& encoding = "UTF-8") {
  static ThreadPool pool(2);
  std::istringstream input(bytes);
  PointList list(input, "points.csv", shape, "", named_encoding(encoding, "--encoding"));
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
  for (const auto& [name, bytes] : wide_forms(clean)) EXPECT_EQ(table_of(bytes, Shape::wgs84(), name), clean_table);
}

TEST(PointList, AnEncodingIsNamedAndNeverGuessed) {
  const std::string cyrillic = "lat,lon,n\n1,2,a\n1,2,\xCE\xEC\xF1\xEA\n";
  EXPECT_THAT(table_of(cyrillic, Shape::wgs84(), "windows-1251"), HasSubstr("1,2,Омск,"));
  EXPECT_THAT(error_in(cyrillic), AllOf(HasSubstr("line 3: the byte 0xCE is not UTF-8"), HasSubstr("--encoding")));
  for (const auto& [name, bytes] : wide_forms(clean))
    EXPECT_THAT(error_in(bytes), AllOf(HasSubstr("line 1: "), HasSubstr("--encoding"))) << name;
  EXPECT_THAT(error_in("lat,lon,n\n1,2,\xC3"), HasSubstr("line 2: the byte 0xC3"));
  EXPECT_THAT(error_of([] { table_of(clean, Shape::wgs84(), "klingon"); }), HasSubstr("no encoding named 'klingon'"));
  // The decoder holds this last letter back, in case an accent follows.
  EXPECT_THAT(table_of("lat,lon,n\n1,2,Hue", Shape::wgs84(), "windows-1258"), HasSubstr(",Hue,"));
}

TEST(PointList, LettersSurviveTheEndsOfChunks) {
  std::string name;
  for (int k = 0; k < 70000; ++k) name += "€";
  const std::string table = "lat,lon,n,height\n1,2," + name + ",0.000000\n";
  EXPECT_TRUE(table_of("lat,lon,n\n1,2," + name) == table);
  EXPECT_TRUE(table_of("lat,lon,n\n1,2," + std::string(70000, '\x80'), Shape::wgs84(), "windows-1252") == table);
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
           "lat,lon\n46.5°,8°\n-33.25°,-151.125°\n",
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
            "id,lat,lon,mass,input_height,height\n\"a,\"\"b\"\"\nc\",1,2,\"3,5\",,0.000000\n");
  EXPECT_EQ(
      table_of(bytes_of(std::u16string(u"\uFEFFlat,lon,n\n1,2,Zürich \U0001F30D\n"), false), Shape::wgs84(), "UTF-16"),
      "lat,lon,n,height\n1,2,Zürich \U0001F30D,0.000000\n");
}

TEST(PointList, UnitsAreHonoredWhereverTheyAreNamed) {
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
  EXPECT_THAT(error_in("lat (m),lon (m)\n1,2\n"), testing::HasSubstr("line 1: 'lat (m)' has a unit that is unknown"));
  EXPECT_THAT(error_in("lat,lon (°W)\n1,2\n"), testing::HasSubstr("count north and east"));
  EXPECT_THAT(error_in("lat,lon\ndeg,deg\n1,2\nrad,rad\n1,2\n"), testing::HasSubstr("line 4"));
  std::istringstream aimed("lat,lon,alt,azimuth,elevation\n");
  EXPECT_THAT(error_of([&] { return PointList(aimed, "", Shape::wgs84()).altitude_column(); }),
              testing::HasSubstr("name it 'pitch'"));
}

/// Returns how many meters the value 1 stands for under this header, in a column named alt or range.
double meters_under(const std::string& header, const std::string& units = "") {
  std::istringstream input("lat;lon;" + header + "\n" + units + "1;2;1\n");
  PointList list(input, "points.csv", Shape::wgs84());
  const auto column = list.find_column({"alt", "range"}, Quantity::length);
  return list.next() ? list.number(column).value_or(0) : 0;
}

TEST(PointList, AnUnknownUnitIsRejectedAndQualifiersAreNot) {
  for (const char* header : {"alt [nm]", "range_nm", "alt (furlongs)", "alt (100 ft)", "alt [m/s]", "alt [км]",
                             "alt [%]", "alt (in)", "alt (thousand feet)", "alt (FL)"}) {
    EXPECT_THAT(error_of([&] { meters_under(header); }), AllOf(HasSubstr(header), HasSubstr("unknown or ambiguous")));
  }
  EXPECT_THAT(error_of([] { meters_under("alt", "deg;deg;nm\n"); }), HasSubstr("unknown or ambiguous"));
  EXPECT_THAT(error_of([] { meters_under("alt", "deg;deg;s\n"); }), HasSubstr("unknown or ambiguous"));
  EXPECT_THAT(error_in("lat (DDMM.mm),lon\n1,2\n"), HasSubstr("unknown or ambiguous"));
  for (const auto& [header, meters] :
       std::initializer_list<std::pair<const char*, double>>{{"alt (AGL)", 1},
                                                             {"alt (m above ground)", 1},
                                                             {"alt (in feet)", 0.3048},
                                                             {"alt_ft (AGL)", 0.3048},
                                                             {"range in km", 1000},
                                                             {"range（km）", 1000},
                                                             {"alt (nautical miles AGL)", 1852},
                                                             {"alt [Mm]", 1e6},
                                                             {"alt [kft]", 304.8}}) {
    EXPECT_EQ(meters_under(header), meters) << header;
  }
  EXPECT_EQ(table_of("lat [degN],lon (decimal degrees EPSG:4326)\n46.5,8\n-33.25,-151.125\n"), clean_table);
}

TEST(PointList, OtherColumnsPassThroughUntouched) {
  EXPECT_EQ(table_of("lat;lon;a\n1,5;2;1,234\n1;2;-1,5\n1;2;+41 79\n1;2;\" a \"\n"),
            "lat,lon,a,height\n1.5,2,\"1,234\",0.000000\n1,2,\"-1,5\",0.000000\n1,2,+41 79,0.000000\n"
            "1,2,\" a \",0.000000\n");
}

TEST(PointList, TextStaysTextInASpreadsheet) {
  EXPECT_EQ(table_of("lat,lon,=a\n-1,2,=1+1\n1,2,@x\n1,2,-f(1)\n"),
            "lat,lon,'=a,height\n-1,2,'=1+1,0.000000\n1,2,'@x,0.000000\n1,2,'-f(1),0.000000\n");
}

TEST(PointList, ARowOfTotalsIsNoPointButAPlaceNamedTotalIs) {
  const std::string rows = "name,lat,lon\na,10,8\nb,20.5,9\n";
  for (const char* summary : {"Total,30.5,17\n", "TOTAL:,,\n", "Average,15.25,8.5\n"})
    EXPECT_EQ(table_of(rows + summary), table_of(rows)) << summary;
  EXPECT_EQ(table_of(rows + "Subtotal,30.5,17\nc,70,1\nSubtotal,70,1\nGrand Total,100.5,18\n"),
            table_of(rows + "c,70,1\n"));
  EXPECT_THAT(table_of(rows + "Total,48.9,2.2\n"), HasSubstr("Total,48.9,2.2,0.000000"));
}

TEST(PointList, APlaneTakesMeters) {
  const Shape plane = Shape::plane(1e6);
  EXPECT_EQ(table_of("Y;X\n1.234,5;-12 000\n", plane), "north,east,height\n1234.5,-12000,0.000000\n");
  EXPECT_THAT(error_in("east,north\n\"1,234\",5\n", plane), AllOf(HasSubstr("line 2"), HasSubstr("group thousands")));
  EXPECT_THAT(error_in("east;north\n1.5;1,234\n", plane), HasSubstr("group thousands"));
  EXPECT_THAT(error_in("east;north\n1,5;1.234\n", plane), HasSubstr("group thousands"));
}

TEST(PointList, AThousandsMarkIsNeverTakenAsDecimal) {
  const Shape plane = Shape::plane(1e6);
  for (const char* text : {"x;y\n1.000;200,5\n", "x;y\n1.250;200\n", "x\ty\n1.000\t200\n1.200,5\t3\n",
                           "x\ty\n1.000\t200\n3\t1.000.000\n", "x;y\n1,250;200\n3.5;4\n"}) {
    EXPECT_THAT(error_in(text, plane), AllOf(HasSubstr("line 2"), HasSubstr("group thousands"))) << text;
  }
  for (const char* text : {"x;y\n1.250;2.5\n", "x;y\n1,250;2,5\n", "x,y\n1.250,2.500\n", "x;y\n1,250;2,500\n"})
    EXPECT_THAT(table_of(text, plane), HasSubstr("\n1.250,2.5")) << text;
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
  EXPECT_TRUE(table_of(wide_forms(text).front().second, Shape::wgs84(), "UTF-16") == table);
}

TEST(PointList, DamagedFilesGiveAResultOrAnErrorWithALine) {
  Random random(1);
  const std::string letters("\"\n\r;,.-+ 0e#\xFF\xC3\0", 15);
  for (int round = 0; round < 1500; ++round) {
    std::string bytes = saved_forms("name;lat;lon\n\"a\";46,5;8\nb;-33,25;1 2 3\n")[round % 5];
    for (int edit = 0; edit < 3; ++edit) bytes[random.bits() % bytes.size()] = letters[random.bits() % letters.size()];
    bytes.erase(bytes.size() - random.bits() % 4);
    ASSERT_THAT(error_in(bytes), testing::AnyOf("(no error)", HasSubstr("points.csv, line ")));
  }
}

}  // namespace
}  // namespace stillpoint::engine::test
