#include <cfloat>

#include <gdal_utils.h>

#include "formats/gis/rasters.h"
#include "support/served.h"

namespace stillpoint::engine::test {
namespace {

using Import = RasterTest;
const std::string as_given = " --vertical ellipsoid";

/// A height function that is smooth over the whole globe, and differs at each place that a mistake could lead to.
double hills(double lat, double lon, double waves) {
  const glm::dvec3 at = Shape::sphere(waves).site({std::clamp(lat, -90.0, 90.0), lon}).at;
  return 1000 + 300 * std::sin(at.x + 1) + 200 * std::sin(at.y + 0.7 * at.z) + 250 * std::cos(1.3 * at.z);
}

TEST_F(Import, VoidsOfEveryKindLeaveNoSpikeOrPit) {
  struct Case {
    double mark;
    GDALDataType type;
    bool declared;
    bool warns;
  };
  for (const Case& own : {Case{-32768, GDT_Int16, true, false},
                          {NAN, GDT_Float32, false, false},
                          {-FLT_MAX, GDT_Float32, true, false},
                          {-FLT_MAX, GDT_Float32, false, true},
                          {32767, GDT_Int16, false, true},
                          {-9999, GDT_Float32, false, true}}) {
    SCOPED_TRACE(own.mark);
    RasterFile file{.size = {128, 128}, .type = own.type};
    if (own.declared) file.adjust = [&](GDALDataset&, GDALRasterBand& band) { band.SetNoDataValue(own.mark); };
    write("a.tif", file, [&](int column, int row, double, double) {
      const bool hole = (column % 17 == 5 && row % 13 == 6) || (std::abs(column - 70) < 20 && std::abs(row - 60) < 15);
      return hole ? own.mark : 500.0 + column + 2 * row;
    });
    const Body body = imported("a.tif --quiet" + as_given);
    EXPECT_EQ(err.find("does not declare") != std::string::npos, own.warns) << err;
    double worst = 0;
    for (int k = 0; k < 255 * 255; ++k) {
      const glm::dvec2 pixel = glm::dvec2(k % 255, k / 255) / 2.0;
      const double off =
          height(body, 47 - 0.001 * (pixel.y + 0.5), 8 + 0.001 * (pixel.x + 0.5)) - (500 + pixel.x + 2 * pixel.y);
      ASSERT_TRUE(std::isfinite(off));
      worst = std::max(worst, std::abs(off));
    }
    EXPECT_LT(worst, 10);
  }
}

TEST_F(Import, PixelsThatGdalsToolsMarkAsAbsentAreVoids) {
  const auto hole = [](int column, int row) { return std::abs(column - 32) < 4 && std::abs(row - 32) < 4; };
  const auto with_alpha = [&](GDALDataset& dataset, GDALRasterBand&) {
    std::vector<float> alpha(4096);
    for (int k = 0; k < 4096; ++k) alpha[k] = hole(k % 64, k / 64) ? 0.0F : 255.0F;
    dataset.GetRasterBand(2)->SetColorInterpretation(GCI_AlphaBand);
    ASSERT_EQ(dataset.GetRasterBand(2)->RasterIO(GF_Write, 0, 0, 64, 64, alpha.data(), 64, 64, GDT_Float32, 0, 0),
              CE_None);
  };
  const auto heights = [&](int column, int row, double, double) { return hole(column, row) ? 0 : 700; };
  write("float-alpha.tif", {.bands = 2, .adjust = with_alpha}, heights);
  write("short-alpha.tif", {.type = GDT_Int16, .bands = 2, .adjust = with_alpha}, heights);
  write("nodata.tif", {.type = GDT_Int16, .adjust = [](GDALDataset&, GDALRasterBand& band) { band.SetNoDataValue(0); }},
        heights);
  write("west.tif", {.size = {30, 64}, .type = GDT_Int16}, 700);
  write("east.tif", {.geotransform = {8.035, 0.001, 0, 47, 0, -0.001}, .type = GDT_Int16}, 700);
  const auto build_vrt = [&](const std::string& name, const std::vector<std::string>& sources, const char* flags) {
    CPLStringList paths;
    for (const std::string& source : sources) paths.AddString((folder / source).c_str());
    GDALBuildVRTOptions* const options =
        GDALBuildVRTOptionsNew(CPLStringList(CSLTokenizeString(flags)).List(), nullptr);
    GDALClose(GDALBuildVRT((folder / name).c_str(), paths.size(), nullptr, paths.List(), options, nullptr));
    GDALBuildVRTOptionsFree(options);
  };
  build_vrt("gap.vrt", {"west.tif", "east.tif"}, "");
  build_vrt("nested.vrt", {"gap.vrt"}, "");
  build_vrt("alpha.vrt", {"west.tif", "east.tif"}, "-addalpha");
  build_vrt("hidden.vrt", {"nodata.tif"}, "-hidenodata");
  build_vrt("undeclared.vrt", {"nodata.tif"}, "-vrtnodata None");
  for (const std::string name :
       {"float-alpha.tif", "short-alpha.tif", "gap.vrt", "nested.vrt", "alpha.vrt", "hidden.vrt", "undeclared.vrt"})
    EXPECT_NEAR(height(imported(name + as_given), 46.9675, 8.0325), 700, 0.02) << name;
}

TEST_F(Import, ACliffHasNoMoatAndNoLip) {
  for (const glm::dvec2 across : {glm::dvec2(1, 0), {0, 1}, {1, 1}, {1, -0.3}}) {
    write("a.tif", {.geotransform = {8, 0.0003, 0, 46, 0, -0.0003}, .size = {16, 16}},
          [&](int column, int row, double, double) {
            return glm::dot(glm::dvec2(column, row) - 7.6, across) < 0 ? 2 : 102;
          });
    const Body body = imported("a.tif" + as_given);
    Range range = Range::none();
    Random random(1);
    for (int k = 0; k < 20000; ++k)
      range.include(height(body, 46 - random.between(0, 0.0048), 8 + random.between(0, 0.0048)));
    EXPECT_NEAR(range.low, 2, 1e-9);
    EXPECT_NEAR(range.high, 102, 1e-9);
  }
}

TEST_F(Import, ACrestKeepsItsHeightNearThePoles) {
  const auto ridges = [](int column, int, double, double) {
    return std::array{600, 550, 450, 400, 450, 550}[column % 6];
  };
  // The last raster reaches 85 degrees only with its fringe.
  for (const auto& [lat, step, rows] : {std::tuple(0.0, 0.001, 16),
                                        {80, 0.001, 16},
                                        {85, 0.001, 16},
                                        {-85, 0.001, 16},
                                        {88, 0.001, 16},
                                        {85, 0.25, 160}}) {
    write("a.tif", {.geotransform = {15 - step / 2, step, 0, lat + 4 * step, 0, -step}, .size = {120, rows}}, ridges);
    const Body body = imported("a.tif" + as_given);
    for (int column = 12; column < 100; column += 6)
      ASSERT_NEAR(height(body, lat, 15 + column * step), 600, 5) << lat << ", " << step;
  }
}

TEST_F(Import, ADeclaredDatumOverridesOurOwnTag) {
  RasterFile file{.geotransform = {-0.032, 0.001, 0, 0.032, 0, -0.001}};
  file.adjust = [](GDALDataset& dataset, GDALRasterBand&) { dataset.SetMetadataItem("HEIGHTS_ABOVE", "ellipsoid"); };
  for (const auto& [crs, expected] :
       {std::pair("EPSG:4326", 100.0), {"EPSG:4326+5714", 117.16}, {"EPSG:4326+5773", 117.16}}) {
    file.crs = crs;
    write("a.tif", file, 100);
    EXPECT_NEAR(height(imported("a.tif"), 0, 0), expected, 0.02) << crs;
  }
  write("own.gtx", {.geotransform = {-2, 1, 0, 2, 0, -1}, .size = {4, 4}, .driver = "GTX"}, 40);
  EXPECT_NEAR(height(imported("a.tif --crs '+proj=longlat +datum=WGS84 +geoidgrids=./own.gtx'"), 0, 0), 140, 0.02);
}

TEST_F(Import, NetCdf4IsReadInSilenceOnSeveralThreads) {
  GDALDriver* const driver = GetGDALDriverManager()->GetDriverByName("netCDF");
  if (driver == nullptr) GTEST_SKIP() << "this GDAL has no netCDF";
  write("a.tif", {.size = {300, 300}, .type = GDT_Int16}, 100);
  const GDALDatasetUniquePtr source(GDALDataset::Open((folder / "a.tif").c_str()));
  const CPLStringList options(CSLTokenizeString("FORMAT=NC4 COMPRESS=DEFLATE"));
  GDALClose(driver->CreateCopy((folder / "a.nc").c_str(), source.get(), FALSE, const_cast<char**>(options.List()),
                               nullptr, nullptr));
  EXPECT_DOUBLE_EQ(height(imported("a.nc a.nc a.nc a.nc a.nc a.nc --quiet --threads 4" + as_given), 46.9, 8.1), 100);
  EXPECT_EQ(err, "");
}

TEST_F(Import, AnInterruptedImportLeavesNothing) {
  write("a.tif", {.geotransform = {8, 0.0003, 0, 47, 0, -0.0003}, .size = {1500, 1500}},
        [](int column, int row, double, double) { return column * row % 251; });
  for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
    const Folder output;
    output.write("a.elev", "mine");
    Process process(folder,
                    "'" STILLPOINT_PROGRAM "' import a.tif --threads 1 --force -o " + (output / "a.elev").string());
    const auto has_written = [&] {
      std::error_code ignored;
      for (const auto& file :
           std::filesystem::directory_iterator("/proc/" + std::to_string(process.id()) + "/fd", ignored)) {
        if (std::filesystem::read_symlink(file, ignored).parent_path() == output.path() &&
            file.file_size(ignored) + 1 > 100000)
          return true;
      }
      return false;
    };
    ASSERT_TRUE(eventually(has_written, std::chrono::milliseconds(1))) << process.err();
    process.end(signal);
    EXPECT_EQ(output.file_count(), 1);
    // A test that runs in the background inherits an ignored SIGINT.
    if (signal != SIGINT) {
      EXPECT_EQ(output.read("a.elev"), "mine");
    }
  }
}

TEST_F(Import, ALargeVoidAndWhatIsBeyondTheBorderShowTheLayersBeneath) {
  write("a.tif", {.size = {400, 400}},
        [](int column, int row, double, double) { return std::hypot(column - 200, row - 200) < 90 ? NAN : 800; });
  const Body body = imported("a.tif" + as_given);
  EXPECT_EQ(height(body, 46.8, 8.2), 0);
  EXPECT_DOUBLE_EQ(height(body, 47, 8), 800);
  double last = 800;
  for (int step = 0; step < 600; ++step) {
    const double next = height(body, 47 + 0.0001 * step, 8.2);
    ASSERT_TRUE(next <= last + 1e-9 && next > last - 3) << step;
    last = next;
  }
  EXPECT_EQ(last, 0);
}

TEST_F(Import, SeaLevelIsEgm96UnlessItIsToldOtherwise) {
  const RasterFile origin{.geotransform = {-0.032, 0.001, 0, 0.032, 0, -0.001}};
  write("a.tif", origin, 0);
  const Body body = imported("a.tif", "shape = 'wgs84'\nsea_level = 0");
  EXPECT_THAT(err, HasSubstr("assumed to be above EGM96"));
  EXPECT_NEAR(height(body, 0, 0), 17.16, 0.005);
  // These are the geoid's lowest and highest points, far from the raster.
  for (const auto& [where, geoid] :
       {std::pair<Coordinates, double>{{0, 0}, 17.16}, {{4.75, 78.75}, -106.99}, {{-8.25, 147.25}, 85.39}})
    EXPECT_NEAR(body.ground.shape().locate(body.place(where, 1, Above::sea).position).height, geoid + 1, 0.7);
  EXPECT_EQ(height(imported("a.tif" + as_given), 0, 0), 0);

  RasterFile file = origin;
  file.crs = "EPSG:4979";
  write("ellipsoid.tif", file, 100);
  const Body over_ellipsoid = imported("ellipsoid.tif");
  EXPECT_NEAR(height(over_ellipsoid, 0.01, 0.01), 100, 0.02);
  EXPECT_NEAR(over_ellipsoid.ground.geoid_at(body.ground.shape().site({0, 0})), 17.16, 0.005);
}

TEST_F(Import, SeaDepthLowersWhatIsAtZeroAndTheSummaryCountsIt) {
  write("a.tif", {}, [](int column, int, double, double) { return column < 32 ? 0 : 50; });
  EXPECT_EQ(height(imported("a.tif" + as_given), 46.97, 8.01), 0);
  EXPECT_THAT(err, HasSubstr("--sea-depth 30"));
  const Body body = imported("a.tif --sea-depth 30" + as_given);
  EXPECT_NEAR(height(body, 46.97, 8.01), -30, 0.02);
  EXPECT_NEAR(height(body, 46.97, 8.05), 50, 0.02);
  EXPECT_THAT(out, HasSubstr("Heights go from -30.0 to 50.0 m"));
}

TEST_F(Import, AnotherDatumIsConvertedOrRejected) {
  RasterFile file{.geotransform = {-0.032, 0.001, 0, 0.032, 0, -0.001}};
  file.crs = "EPSG:4326+3855";
  write("a.tif", file, 100);
  if (run("import a.tif -o a.elev") == 0) {
    EXPECT_NEAR(height(imported("a.tif"), 0, 0), 117.2, 0.1) << "this machine has EGM2008's grid";
  } else {
    EXPECT_THAT(err, AllOf(HasSubstr("EGM2008"), HasSubstr("cannot be converted"), HasSubstr("--vertical egm96")));
  }
  EXPECT_NEAR(height(imported("a.tif --vertical egm96"), 0, 0), 117.16, 0.005);

  write("own.gtx", {.geotransform = {-2, 1, 0, 2, 0, -1}, .size = {4, 4}, .driver = "GTX"}, 40);
  EXPECT_NEAR(height(imported("a.tif --crs '+proj=longlat +datum=WGS84 +geoidgrids=./own.gtx'"), 0.01, 0.01), 140,
              0.02);
}

TEST_F(Import, OdditiesGiveThePlainRastersGround) {
  struct Case {
    const char* name;
    RasterFile file;
    Coordinates middle;
    double degrees;
    double waves = 300;
    std::function<double(double)> stored = [](double meters) { return meters; };
    std::string flags;
  };
  const auto unit = [](const char* name) {
    return [name](GDALDataset&, GDALRasterBand& band) { band.SetUnitType(name); };
  };
  const auto scaled = [](GDALDataset&, GDALRasterBand& band) {
    band.SetScale(0.05);
    band.SetOffset(-100);
  };
  const auto by_point = [](GDALDataset& dataset, GDALRasterBand&) {
    dataset.SetMetadataItem("AREA_OR_POINT", "Point");
  };
  const auto feet = [](double meters) { return meters / 0.3048; };
  const Coordinates alps{46.968, 8.032};
  for (const Case& own : std::vector<Case>{
           {"feet", {.adjust = unit("ft")}, alps, 0.03, 300, feet},
           {"feet by the flag", {}, alps, 0.03, 300, feet, " --unit feet"},
           {"scaled",
            {.type = GDT_UInt16, .adjust = scaled},
            alps,
            0.03,
            300,
            [](double meters) { return (meters + 100) * 20; }},
           {"pixel is point", {.adjust = by_point}, alps, 0.03},
           {"south first", {.geotransform = {8, 0.001, 0, 46.936, 0, 0.001}}, alps, 0.03},
           {"columns for rows", {.geotransform = {8.064, 0, -0.001, 47, -0.001, 0}}, alps, 0.03},
           {"turned UTM",
            {.crs = "EPSG:32632", .geotransform = {419000, 160, 40, 5206000, 40, -160}},
            {46.94, 8.02},
            0.015},
           {"past 180", {.geotransform = {250, 0.001, 0, -20, 0, -0.001}}, {-20.032, -109.968}, 0.03},
           {"antimeridian", {.geotransform = {179.968, 0.001, 0, 10, 0, -0.001}}, {9.968, 180}, 0.03},
           {"a cube's corner", {.geotransform = {44.968, 0.001, 0, 35.296, 0, -0.001}}, {35.264, 45}, 0.03},
           {"south pole", {.crs = "EPSG:3031", .geotransform = {-16000, 500, 0, 16000, 0, -500}}, {-90, 0}, 0.1},
           {"northern cap", {.geotransform = {-180, 1, 0, 90, 0, -0.05}, .size = {360, 40}}, {90, 0}, 1.5, 20},
           {"the globe from 0", {.geotransform = {0, 2, 0, 90, 0, -2}, .size = {180, 90}}, {0, 0}, 180, 1}}) {
    SCOPED_TRACE(own.name);
    const gis::CoordinateTransform to_degrees(gis::crs_from(own.file.crs), gis::crs_from("EPSG:4326"));
    write("a.tif", own.file, [&](int, int, double x, double y) {
      std::array point{glm::dvec3(x, y, 0)};
      to_degrees.apply(point);
      return own.stored(hills(point[0].y, point[0].x, own.waves));
    });
    const Body body = imported("a.tif" + as_given + own.flags);
    Random random(1);
    for (int k = 0; k < 3000; ++k) {
      const double lat = std::clamp(own.middle.lat + random.between(-1, 1) * own.degrees, -90.0, 90.0);
      const double lon = own.middle.lon + random.between(-1, 1) * (std::abs(own.middle.lat) == 90 ? 180 : own.degrees);
      // Within a pixel of a pole, only the last row is available.
      const bool last_row =
          own.file.crs == "EPSG:4326" && 90 - std::abs(lat) < 1.5 * std::abs(own.file.geotransform[5]);
      ASSERT_NEAR(height(body, lat, lon), hills(lat, lon, own.waves), last_row ? 10 : 0.25) << lat << ", " << lon;
    }
  }
}

TEST_F(Import, ABandsOwnMaskAndSignedBytesAreHonored) {
  std::string heights(4096, static_cast<char>(-5));
  std::string mask(4096, static_cast<char>(255));
  heights[32 * 64 + 32] = 100;
  mask[32 * 64 + 32] = 0;
  folder.write("heights.raw", heights);
  folder.write("mask.raw", mask);
  folder.write("a.vrt", R"(<VRTDataset rasterXSize="64" rasterYSize="64">
    <SRS>EPSG:4326</SRS>
    <GeoTransform>8, 0.001, 0, 47, 0, -0.001</GeoTransform>
    <VRTRasterBand dataType="Byte" subClass="VRTRawRasterBand">
      <Metadata domain="IMAGE_STRUCTURE"><MDI key="PIXELTYPE">SIGNEDBYTE</MDI></Metadata>
      <SourceFilename relativeToVRT="1">heights.raw</SourceFilename>
      <MaskBand><VRTRasterBand dataType="Byte" subClass="VRTRawRasterBand">
        <SourceFilename relativeToVRT="1">mask.raw</SourceFilename>
      </VRTRasterBand></MaskBand>
    </VRTRasterBand></VRTDataset>)");
  EXPECT_NEAR(height(imported("a.vrt" + as_given), 46.9675, 8.0325), -5, 0.05);
}

TEST_F(Import, AVrtMayHaveLatitudeFirst) {
  folder.write("heights.raw", std::string(4096, 70));
  folder.write("a.vrt", R"(<VRTDataset rasterXSize="64" rasterYSize="64">
    <SRS dataAxisToSRSAxisMapping="1,2">EPSG:4326</SRS>
    <GeoTransform>47, 0, -0.001, 8, 0.001, 0</GeoTransform>
    <VRTRasterBand dataType="Byte" subClass="VRTRawRasterBand">
      <SourceFilename relativeToVRT="1">heights.raw</SourceFilename>
    </VRTRasterBand></VRTDataset>)");
  EXPECT_NEAR(height(imported("a.vrt" + as_given), 46.9675, 8.0325), 70, 0.05);
}

TEST_F(Import, AMosaicHasNoSeamAndTheFinerRasterWins) {
  const auto ground = [](int, int, double x, double y) { return hills(y, x, 300); };
  write("west.tif", {.geotransform = {179.936, 0.001, 0, 10, 0, -0.001}}, ground);
  write("east.tif", {.geotransform = {-180, 0.001, 0, 10, 0, -0.001}}, ground);
  write("shifted.tif", {.geotransform = {179.9363, 0.0011, 0, 9.937, 0, -0.0011}, .size = {116, 40}}, ground);
  write("fine.tif", {.geotransform = {179.95, 0.0005, 0, 9.99, 0, -0.0005}, .size = {20, 20}}, 77);
  const Body body = imported("fine.tif west.tif east.tif shifted.tif" + as_given);
  for (int step = 0; step < 500; ++step) {
    ASSERT_NEAR(height(body, 9.96, 179.99 + step * 4e-5), hills(9.96, 179.99 + step * 4e-5, 300), 0.05);
    // Where two different grids meet, each is interpolated from its own pixels alone.
    ASSERT_NEAR(height(body, 9.95 - step * 6e-5, 179.98), hills(9.95 - step * 6e-5, 179.98, 300), 2);
  }
  EXPECT_DOUBLE_EQ(height(body, 9.985, 179.955), 77);

  const std::string bytes = folder.read("a.elev");
  imported("fine.tif west.tif east.tif shifted.tif --threads 1" + as_given);
  EXPECT_TRUE(folder.read("a.elev") == bytes);
}

TEST_F(Import, AnotherBodysRadiiBecomeHeights) {
  write("a.tif", {.crs = "+proj=longlat +R=3396190", .type = GDT_Float64}, 3396190 - 2500.5);
  EXPECT_DOUBLE_EQ(height(imported("a.tif", "radius = 3396190"), 46.97, 8.03), -2500.5);
  EXPECT_THAT(err, HasSubstr("radius = 3396190"));
  write("b.tif", {}, 12);
  EXPECT_DOUBLE_EQ(height(imported("b.tif --radius 1737400", "radius = 1737400"), 46.97, 8.03), 12);
}

TEST_F(Import, DetailIsRougherWhereTheLandIsSteep) {
  write("a.tif", {}, [](int column, int, double, double) { return 100 + 50 * std::max(column - 32, 0); });
  const Body smooth = imported("a.tif" + as_given);
  const Body rough = imported("a.tif" + as_given, "shape = 'wgs84'", "");
  std::array<double, 2> sums{};
  for (int k = 0; k < 2000; ++k) {
    const Coordinates where{46.94 + k * 2.5e-5, k % 2 == 0 ? 8.015 : 8.05};
    sums[k % 2] += std::abs(height(rough, where.lat, where.lon) - height(smooth, where.lat, where.lon)) / 1000;
  }
  EXPECT_THAT(sums[0], AllOf(testing::Gt(0.01), testing::Lt(0.3)));
  EXPECT_THAT(sums[1], AllOf(testing::Gt(10 * sums[0]), testing::Lt(5)));
}

TEST_F(Import, BadInputIsReportedAndLeavesNothing) {
  const auto noise = [](int column, int row, double, double) { return column * row % 251; };
  write("good.tif", {}, noise);
  write("degrees.asc", {.crs = "", .driver = "AAIGrid"}, noise);
  write("meters.tif", {.crs = "", .geotransform = {419000, 30, 0, 5206000, 0, -30}}, noise);
  write("photo.tif", {.type = GDT_Byte, .bands = 3}, noise);
  write("gray.png", {.crs = "", .geotransform = {}, .type = GDT_Byte, .driver = "PNG"}, noise);
  write("warm.tif", {.adjust = [](GDALDataset&, GDALRasterBand& band) { band.SetUnitType("degC"); }}, noise);
  write("empty.tif", {}, NAN);
  write("high.tif", {}, 123456);
  write("moon.tif", {.crs = "+proj=longlat +R=1737400"}, noise);
  write("coarse.tif", {.geotransform = {-32, 1, 0, 60, 0, -1}}, noise);
  for (const auto& [name, driver] :
       {std::pair("cut.tif", "GTiff"), {"cut.bil", "EHdr"}, {"flat.img", "ENVI"}, {"cut.asc", "AAIGrid"}}) {
    write(name, {.driver = driver}, noise);
    std::filesystem::resize_file(folder / name, std::filesystem::file_size(folder / name) / 2);
  }
  // Only the second band is cut short.
  write("pair.img", {.bands = 2, .driver = "ENVI"}, noise);
  std::filesystem::resize_file(folder / "pair.img", std::filesystem::file_size(folder / "pair.img") - 1);
  folder.write("N10E010.hgt", std::string(100000, 'x'));
  folder.write("notes.txt", "hello");
  folder.write("huge.vrt", R"(<VRTDataset rasterXSize="2000000" rasterYSize="1000000"><SRS>EPSG:4326</SRS>
    <GeoTransform>-180,0.00018,0,90,0,-0.00018</GeoTransform><VRTRasterBand dataType="Int16" band="1"/></VRTDataset>)");
  write("stale.tif",
        {.crs = "EPSG:4326+8050", .adjust = [](GDALDataset&, GDALRasterBand& band) { band.SetUnitType("m"); }}, noise);
  const auto files = folder.file_count();
  for (const auto& [words, message] :
       std::vector<std::pair<std::string, std::string>>{{"degrees.asc", "try --crs EPSG:4326"},
                                                        {"meters.tif", "EPSG:326NN"},
                                                        {"meters.tif --crs EPSG:4326", "is not its CRS"},
                                                        {"good.tif --crs EPSG:99", "no coordinate system"},
                                                        {"photo.tif", "is a picture"},
                                                        {"gray.png", "plain picture"},
                                                        {"warm.tif", "no length"},
                                                        {"empty.tif", "every pixel is nodata"},
                                                        {"high.tif", "--nodata 123456"},
                                                        {"good.tif moon.tif", "different bodies"},
                                                        {"moon.tif --vertical egm96", "Earth's"},
                                                        {"good.tif coarse.tif", "too far apart"},
                                                        {"good.tif cut.tif", "truncated"},
                                                        {"cut.bil", "truncated"},
                                                        {"flat.img", "truncated"},
                                                        {"pair.img", "truncated"},
                                                        {"cut.asc", "truncated"},
                                                        {"N10E010.hgt", "truncated"},
                                                        {"notes.txt", "no raster"},
                                                        {"huge.vrt", "2000000 by 1000000"},
                                                        {"stale.tif", "which is right with --unit"},
                                                        {"none.tif", "no such file"},
                                                        {"good.tif --band 2", "no band 2"},
                                                        {"good.tif --blend 1e6", "at most"},
                                                        {"good.tif --vertical egm2008", "egm96"}}) {
    EXPECT_EQ(run("import " + words + " -o a.elev"), 2) << words;
    EXPECT_THAT(err, HasSubstr(message)) << words;
    EXPECT_EQ(folder.file_count(), files) << words;
  }
  folder.write("a.elev", "mine");
  EXPECT_EQ(run("import good.tif -o a.elev"), 2);
  EXPECT_EQ(run("import cut.tif -o a.elev --force"), 2);
  EXPECT_EQ(folder.read("a.elev"), "mine");
}

}  // namespace
}  // namespace stillpoint::engine::test
