// Fuzzes the decoders of elevation files. An input is read as a summary with a correct digest appended, or else as the
// root tile of a pyramid whose summary has that tile's digest.

#include "formats/elev/compression.h"
#include "ground/elevation/packing.h"
#include "ground/elevation/reader.h"
#include "ground/elevation/streamed_pyramid.h"
#include "stillpoint/error.h"
#include "target.h"

namespace stillpoint::engine::fuzz {
namespace {

using namespace elevation;

Summary summary_with(std::uint64_t root) { return {.unit = 0.25, .radius = 1e5, .spacing = 900, .roots = {root}}; }

void read_tile(const std::string& bytes) {
  const Tile tile = Tile::decode(bytes, elevation::zstd_decompress);
  require(Tile::decode(tile.encode(elevation::zstd_compress), elevation::zstd_decompress).heights == tile.heights);
  const auto stream = std::make_shared<StreamedPyramid>(summary_with(digest_of(bytes)).encode(elevation::zstd_compress),
                                                        elevation::zstd_decompress);
  stream->add({}, bytes);
  Reader reader;
  reader.open(stream);
  for (const double along : {-1.0, -0.3, 0.99}) {
    const Site site = Shape::sphere(1e5).site(0, {along, 0.7 * along});
    const Sample sample = reader.at(CubePoint(site), 0, Reader::Accuracy::exact);
    require(std::isfinite(sample.height) && sample.weight >= 0.0 && sample.weight <= 1.0);
    require(!std::isnan(reader.around(site, 0.01).slope));
  }
}

void read_summary(std::string bytes) {
  put(bytes, digest_of(bytes));
  const Summary summary = Summary::decode(bytes, elevation::zstd_decompress);
  require(Summary::decode(summary.encode(elevation::zstd_compress), elevation::zstd_decompress).roots == summary.roots);
}

}  // namespace

std::vector<std::string> seeds() {
  Tile tile;
  for (int k = 0; k < Tile::nodes; ++k) {
    tile.heights[k] = k % Tile::side * (k / Tile::side) / 64;
    tile.cover[k] = k < Tile::nodes / 2 ? Tile::full_cover : 9;
  }
  tile.measure();
  const std::string summary = summary_with(1).encode(elevation::zstd_compress);
  return {tile.encode(elevation::zstd_compress), summary.substr(0, summary.size() - sizeof(std::uint64_t))};
}

}  // namespace stillpoint::engine::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace stillpoint::engine::fuzz;
  try {
    read_summary(text_in(data, size));
  } catch (const stillpoint::Error&) {
    try {
      read_tile(text_in(data, size));
    } catch (const stillpoint::Error&) {
      return 0;
    }
  }
  return 0;
}
