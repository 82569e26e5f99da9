#include "formats/elev/file.h"

#include "formats/elev/compression.h"
#include "ground/elevation/streamed_pyramid.h"
#include "stillpoint/error.h"
#include "stillpoint/world.h"
#include "support/errors.h"
#include "support/pyramids.h"

namespace stillpoint::engine::test {
namespace {

using elevation::File;
using elevation::StreamedPyramid;
using elevation::Tile;

TEST(Packing, RoundTripsAnyIntegers) {
  Random random(1);
  for (int round = 0; round < 64; ++round) {
    const int side = 1 + round % 9;
    std::vector<std::int32_t> grid(side * side);
    for (std::int32_t& value : grid) value = static_cast<std::int32_t>(random.bits()) >> round % 32;
    std::string bytes;
    elevation::pack(grid, side, round % 3, elevation::zstd_compress, bytes);
    ByteReader fields(bytes);
    EXPECT_EQ(elevation::unpack(fields, side, round % 3, INT32_MIN, INT32_MAX, elevation::zstd_decompress), grid);
    EXPECT_TRUE(fields.at_end());
  }
}

TEST(ElevationTile, ChangedBytesAreRejectedOrWithinTheLimits) {
  const std::string whole = File(sample_pyramid()).bytes_of({0});
  EXPECT_EQ(Tile::decode(whole, elevation::zstd_decompress).encode(elevation::zstd_compress), whole);
  for (std::size_t size = 0; size < whole.size(); size += 1 + size / 16)
    EXPECT_THROW(Tile::decode(whole.substr(0, size), elevation::zstd_decompress), Error);
  Random random(2);
  int refused = 0;
  for (int round = 0; round < 400; ++round) {
    std::string bytes = whole;
    bytes[random.bits() % (round % 2 == 0 ? 120 : bytes.size())] = static_cast<char>(random.bits());
    try {
      const Tile tile = Tile::decode(bytes, elevation::zstd_decompress);
      ASSERT_TRUE(tile.head.cell.is_valid());
      ASSERT_LE(std::ranges::max(tile.cover), Tile::full_cover);
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
}

struct ElevationFile : testing::Test {
  [[nodiscard]] std::string refusal(const std::string& bytes) const {
    folder.write("a.elev", bytes);
    return error_of([&] { File(folder / "a.elev"); });
  }
  [[nodiscard]] std::string refusal_after(const std::string& sql) const {
    folder.write("a.elev", whole);
    Database(folder / "a.elev", Database::Access::write).run_script(sql);
    return refusal(folder.read("a.elev"));
  }

  Folder folder;
  std::string whole = folder.read(sample_pyramid());
};

TEST_F(ElevationFile, SaysWhatIsWrongWithIt) {
  EXPECT_EQ(refusal(whole), "(no error)");
  EXPECT_THAT(error_of([&] { File(folder / "none.elev"); }), HasSubstr("no such file"));
  EXPECT_THAT(refusal(""), HasSubstr("is no .elev file"));
  EXPECT_THAT(refusal(std::string("II*") + std::string(5000, 'x')), HasSubstr("stillpoint import"));
  EXPECT_THAT(refusal(whole.substr(0, 50)), HasSubstr("cut short"));
  EXPECT_THAT(refusal(whole.substr(0, whole.size() - 1)), AllOf(HasSubstr("a.elev"), HasSubstr("cut short")));
  EXPECT_THAT(refusal_after("PRAGMA application_id = 1"), HasSubstr("is no .elev file"));
  EXPECT_THAT(refusal_after("PRAGMA user_version = 2"), HasSubstr("has a summary of format 1"));
  EXPECT_THAT(refusal_after("PRAGMA user_version = 3"), HasSubstr("update Stillpoint"));
  EXPECT_THAT(refusal_after("DROP TABLE tiles"), HasSubstr("damaged in its tables"));
  EXPECT_THAT(refusal_after("DELETE FROM summary"), HasSubstr("damaged in its summary"));
  EXPECT_THAT(refusal_after("DELETE FROM tiles WHERE cell = (SELECT max(cell) FROM tiles)"),
              HasSubstr("it is missing"));
  EXPECT_THAT(refusal_after("UPDATE tiles SET data = zeroblob(900) WHERE cell = (SELECT min(cell) FROM tiles)"),
              AllOf(HasSubstr("damaged in the tile"), HasSubstr("checksum")));
}

TEST_F(ElevationFile, AChangedByteIsRejectedOrChangesNothing) {
  const std::uint64_t digest = File(sample_pyramid()).digest();
  Random random(3);
  int refused = 0;
  for (int round = 0; round < 60; ++round) {
    std::string bytes = whole;
    bytes[random.bits() % (round % 3 == 0 ? 16384 : bytes.size())] ^= static_cast<char>(1 + random.bits() % 255);
    if (refusal(bytes) != "(no error)") {
      ++refused;
    } else {
      EXPECT_EQ(File(folder / "a.elev").digest(), digest);
    }
  }
  EXPECT_GT(refused, 25);
}

TEST_F(ElevationFile, ComesThroughTheHostsFiles) {
  const std::string text = "format = 1\n[[body]]\nradius = 200000\nlayer = [{ kind = 'elevation', file = 'a.elev' }]\n";
  folder.write("w.toml", text);
  folder.write("a.elev", whole);
  const stillpoint::World on_disk = stillpoint::World::open((folder / "w.toml").string());
  std::map<std::string, std::string> archive{{"pak/w.toml", text}, {"pak/a.elev", whole}};
  const WorldOptions options{.read_file = [&](const std::string& path) {
    return archive.contains(path) ? std::optional(archive.at(path)) : std::nullopt;
  }};
  const stillpoint::World hosted = stillpoint::World::open("pak/w.toml", options);
  EXPECT_EQ(hosted.ground().hash(), on_disk.ground().hash());
  EXPECT_EQ(hosted.ground().height({35.3, 45.2}), on_disk.ground().height({35.3, 45.2}));

  archive["pak/a.elev"].resize(whole.size() / 2);
  EXPECT_THAT(error_of([&] { stillpoint::World::open("pak/w.toml", options); }), HasSubstr("cut short"));
  // A file that the host withholds is not taken from the disk.
  EXPECT_THAT(error_of([&] { stillpoint::World::from_memory(text, (folder / "w.toml").string(), options); }),
              HasSubstr("the host has no such file"));
}

TEST(ElevationStream, IsPendingUntilItsTilesHaveComeAndThenExact) {
  const File file(sample_pyramid());
  const Ground whole = body_from(rich_real_keys()).ground;
  StreamedPyramid stream(file.summary_bytes(), elevation::zstd_decompress);
  const auto fetch = [&](const Cell& cell) {
    while (const std::optional<Cell> next = stream.next_toward(cell)) stream.add(*next, file.bytes_of(*next));
  };
  for (int face = 0; face < 6; ++face) fetch({face});
  const auto so_far = [&] { return whole.with({{1, std::make_shared<StreamedPyramid>(stream)}}); };
  const Ground first = so_far();
  EXPECT_EQ(first.hash(), whole.hash());

  const Site site = SamplePyramid::site_at(3000, -2000);
  EXPECT_NE(first.height(site), whole.height(site));
  EXPECT_TRUE(stream.requests().take().empty());
  EXPECT_THROW(std::ignore = first.requiring_tiles().height(site), Pending);
  EXPECT_THROW(std::ignore = first.requiring_tiles().surface(site), Pending);
  for (const Cell& cell : stream.requests().take()) fetch(cell);
  EXPECT_EQ(so_far().requiring_tiles().height(site), whole.height(site));
  EXPECT_THROW(std::ignore = first.requiring_tiles().height(site), Pending);
  EXPECT_TRUE(so_far().differences(first).meets({whole.shape().point({site, 0}), 1}));
  EXPECT_FALSE(so_far().differences(so_far()).meets({whole.shape().point({site, 0}), 1}));

  const Cell next = stream.next_toward(whole.shape().cell(SamplePyramid::site_at(-9000, 7000), 5)).value();
  EXPECT_THAT(error_of([&] { stream.add(next, file.bytes_of({0})); }), HasSubstr("checksum"));
}

TEST(ElevationStream, ACoarsePatchHasExactVerticesFromTheRootsAlone) {
  const Ground whole = body_from(real_keys("", "", "")).ground;
  const Ground roots = whole.with({{0, whole.pyramids().at(0)->roots_only()}}).requiring_tiles();
  const Cell cell = whole.shape().cell(SamplePyramid::site_at(3000, -2000), 2);
  int raised = 0;
  for (int k = 0; k < 33 * 33; ++k) {
    const glm::dvec2 vertex(k % 33, k / 33);
    const Site site = whole.shape().site(cell.face, cell.face_point(vertex.x / 32, vertex.y / 32));
    ASSERT_EQ(roots.height(site), whole.height(site));
    raised += whole.height(site) != 0 ? 1 : 0;
  }
  EXPECT_GT(raised, 20);
}

}  // namespace
}  // namespace stillpoint::engine::test
