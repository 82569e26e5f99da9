// Tests the import of text grids, in the forms that programs and spreadsheets save.

#include <regex>

#include <fmt/format.h>

#include "formats/gis/rasters.h"

namespace stillpoint::engine::test {
namespace {

struct TextGrid : RasterTest {
  static int meters_at(int column, int row) { return 980 + 10 * column + 3 * row; }

  /// Six by five points from 46 north and 8 east. In `row_format`, {x} and {y} are the coordinates, {z} is the height,
  /// and {g} is the height with a comma between thousands.
  static std::string table(const std::string& header, const std::string& row_format, bool by_columns = false) {
    std::string text = header;
    for (int k = 0; k < 30; ++k) {
      const glm::ivec2 at = by_columns ? glm::ivec2(k / 5, k % 5) : glm::ivec2(k % 6, k / 6);
      const int z = meters_at(at.x, at.y);
      text += fmt::format(fmt::runtime(row_format), fmt::arg("x", fmt::format("8.0{}", at.x)),
                          fmt::arg("y", fmt::format("46.0{}", at.y)), fmt::arg("z", z),
                          fmt::arg("g", z < 1000 ? std::to_string(z) : fmt::format("1,{:03}", z - 1000)),
                          fmt::arg("feet", z / 0.3048));
    }
    return text;
  }
  static std::string rows(const std::string& separator, const std::string& ending = "\n") {
    std::string text;
    for (int k = 0; k < 30; ++k)
      text += std::to_string(meters_at(k % 6, 4 - k / 6)) + (k % 6 == 5 ? ending : separator);
    return text;
  }
  static std::string replaced(const std::string& text, const char* pattern, const char* by) {
    return std::regex_replace(text, std::regex(pattern), by);
  }
  static std::string european(const std::string& text) {
    return replaced(replaced(replaced(text, ",", "~"), "\\.", ","), "~", ".");
  }

  void expect_the_grid(const std::string& name, const std::string& text, const std::string& flags = "",
                       double tolerance = 0.3) {
    SCOPED_TRACE(text.substr(0, 200));
    folder.write(name, text);
    const Body body = imported(name + " --crs EPSG:4326 --vertical ellipsoid" + flags);
    for (int k = 0; k < 30; ++k) {
      const glm::ivec2 at(k % 6, k / 6);
      // The ground levels off at the outermost points.
      ASSERT_NEAR(height(body, 46 + 0.01 * at.y, 8 + 0.01 * at.x), meters_at(at.x, at.y), tolerance) << k;
    }
  }

  const std::string esri = "ncols 6\nnrows 5\nxllcenter 8\nyllcenter 46\ncellsize 0.01\n";
};

TEST_F(TextGrid, ATableIsReadByItsHeaderHoweverItWasSaved) {
  for (const std::string& text : {
           table("", "{x} {y} {z}\n"),
           table("elevation,lat,lon\n", "{z},{y},{x}\n"),
           table("\xEF\xBB\xBF\"Latitude\",\"Longitude\",\"Height (m)\"\r\n", "\"{y}\",\"{x}\",\"{z}\"\r\n", true),
           table("Survey of 2024\n\nid\tname\tY\tX\tZ\t\n\t\t\t\t\t\n", "7\tthe hill\t{y}\t{x}\t{z}\t\n") +
               "End of data\n",
           table("# lat lon Elevation (ft)\n", "  {y}   {x}  {feet}\n"),
           table("lon,lat,depth\n", "{x},{y},-{z}\n"),
           table("lon,lat,z\n", "{x},{y},\"{g}\"\n"),
           table("", "{x} {y} {g}\n"),
           european(table("sep=;\nlat;lon;elev\n", "{y};{x};{g}\n")),
           european(table("", "{x} {y} {z}.0\n")),
       })
    expect_the_grid("a.csv", text);
}

TEST_F(TextGrid, AnAsciiGridIsReadHoweverItWasSaved) {
  for (const std::string& text : {
           esri + rows(" "),
           esri + rows("\n"),
           "\xEF\xBB\xBF" + replaced(replaced(esri, " ", ","), "\n", ",,,,\r\n") + rows(",", "\r\n"),
           european(replaced(esri, " ", ";") + rows(".0;", ";\n")),
           esri + replaced(rows("\t"), R"(1(\d\d\d))", "1,$1"),
           "NROWS 5\nNCOLS 6\nDX 0.01\nDY 0.01\nXLLCORNER 7.995\nYLLCORNER 45.995\n\n" + rows("  "),
           "north: 46:02:42N\nsouth: 45:59:42N\neast: 8:03:18E\nwest: 7:59:42E\nrows: 5\ncols: 6\n" + rows(" "),
           "north: 46.045\nsouth: 45.995\neast: 8.055\nwest: 7.995\nrows: 5\ncols: 6\n" + rows(" "),
       })
    expect_the_grid("a.asc", text);
}

TEST_F(TextGrid, AMissingValueIsAVoid) {
  for (const char* word : {"NA", "nan", "#N/A", "null", "*", ""}) {
    expect_the_grid("a.asc", esri + replaced(rows(","), "1006", word), "", 2);
    expect_the_grid("a.csv", replaced(table("x,y,z\n", "{x},{y},{z}\n"), "1006", word), "", 2);
  }
  for (const char* separator : {",", " "})
    expect_the_grid("a.asc", esri + replaced(rows(separator), "^992", "null"), "", 13);
  expect_the_grid("a.asc", esri + "NODATA_value 0\n" + replaced(rows(" "), "1006", "0.0"), "", 2);
  expect_the_grid("a.xyz", replaced(table("", "{x} {y} {z}\n"), "8.02 46.02 1006\n", ""), "", 2);
}

TEST_F(TextGrid, AmbiguousInputIsRejectedWithItsLine) {
  const std::string whole = "ncols 2\nnrows 2\nxllcenter 8\nyllcenter 46\ncellsize 1\n";
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {whole + "987 1,234\n990 995\n", "line 6: '1,234' may be"},
           {whole + "987 1.234\n990 995\n", "line 6: '1.234' may be"},
           {whole + "987 12x\n990 995\n", "line 6: '12x' is no number"},
           {whole + "987 988\n#DIV/0! 995\n990 995\n", "line 7: '#DIV/0!' is no number"},
           {whole + "1 2\n3 4\n5 6\n", "line 8: there are more heights"},
           {replaced(table("x,y,z\n", "{x},{y},{z}\n"), "980", "about 980"), "line 2: 'about 980' is no number"},
           {table("x,y,z\n", "{x},{y},{g}\n"), "line 4: there are 4 fields"},
           {table("", "{x},{y},1,{z}\n"), "separators between thousands"},
           {table("", "{z},{y},{x}\n"), "not on a regular grid"},
           {table("x,y,z [kg]\n", "{x},{y},{z}\n"), "unit is not known"},
           {table("", "{x} {y} {z}\n") + "8.00 46.00 5\n", "line 31: the point 8, 46 has a height already"}}) {
    folder.write("a.txt", text);
    EXPECT_EQ(run("import a.txt --crs EPSG:4326 -o a.elev"), 2) << text;
    EXPECT_THAT(err, HasSubstr(message));
  }
  folder.write("a.txt", whole + "987 1,234\n990 995\n");
  imported("a.txt --crs EPSG:4326 --decimal point");
  EXPECT_THAT(out, HasSubstr("from 987.0 to 1234.0 m"));
  imported("a.txt --crs EPSG:4326 --decimal comma");
  EXPECT_THAT(out, HasSubstr("from 1.2 to 995.0 m"));
}

TEST_F(TextGrid, ItsCrsComesFromTheFileBesideIt) {
  write("a.asc", {.crs = "EPSG:32632", .geotransform = {419000, 30, 0, 5206000, 0, -30}, .driver = "AAIGrid"}, 55);
  std::filesystem::remove(folder / "a.asc.aux.xml");
  EXPECT_DOUBLE_EQ(height(imported("a.asc --vertical ellipsoid"), 46.995, 7.947), 55);
}

}  // namespace
}  // namespace stillpoint::engine::test
