#include "app/cli/program.h"
#include "support/errors.h"

namespace stillpoint::engine::test {
namespace {

using SiteExports = ProgramTest;

TEST_F(SiteExports, WriteAWorldForEachSimulator) {
  ASSERT_EQ(run("export mjcf moon --center -89.45,-137.3 --extent 60 --resolution 0.5 -o a.xml"), 0) << err;
  EXPECT_THAT(out, HasSubstr("121 by 121 heights, 0.5 m apart, and 20 hulls"));
  EXPECT_THAT(folder.read("a.xml"), HasSubstr(R"(nrow="121" ncol="121" size="30 30 )"));
  ASSERT_EQ(run("export sdf flat --bbox 0,0,30,20 --resolution 0.5 --rocks none -o a.sdf"), 0) << err;
  EXPECT_THAT(out, HasSubstr("65 by 65 heights, 0.46875 m apart, and 0 hulls"));
  for (const auto& [words, message] :
       {std::pair("mjcf moon --center 1,2 --extent 9 --resolution 1 -o a.xml", "--force"),
        {"mjcf moon --center 1,2 --extent 9 --resolution 1 -o b.sdf", ".xml"},
        {"sdf moon --resolution 1 -o b.sdf", "give a region"},
        {"sdf moon --center 1,2 --extent 9000 --resolution 0.1 -o b.sdf", "coarser"}}) {
    EXPECT_EQ(run(std::string("export ") + words), 2);
    EXPECT_THAT(err, HasSubstr(message));
  }
  EXPECT_EQ(run("export mjcf moon --center 1,2 --extent 9 --resolution 1 -o a.xml --force"), 0) << err;
}

TEST_F(SiteExports, ListTheCratersAndTheBouldersOfARegion) {
  ASSERT_EQ(run("export boulders moon --center 39.32849,-5.58806 --extent 30 --min-diameter 0.2 -o b.csv"), 0) << err;
  EXPECT_TRUE(folder.read("b.csv").starts_with("id,lat,lon,elevation,east,north,up,diameter,height,scatter\n"));
  EXPECT_NEAR(std::ranges::count(folder.read("b.csv"), '\n'), 452, 2);
  // The two halves of the globe have the craters of the whole.
  const auto count = [&](const std::string& box) {
    EXPECT_EQ(run("export craters moon --min-diameter 100000 --force -o c.csv --bbox " + box), 0) << err;
    return std::ranges::count(folder.read("c.csv"), '\n') - 1;
  };
  EXPECT_GT(count("-180,0,180,90"), 100);
  EXPECT_EQ(count("-180,0,180,90") + count("-180,-90,180,0"), count("-180,-90,180,90"));
}

}  // namespace
}  // namespace stillpoint::engine::test
