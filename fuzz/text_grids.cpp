// Fuzzes the reader of elevation grids that are saved as text. An error must name the file, and a grid that is accepted
// must have a sample for each of its pixels.

#include <fstream>

#include "formats/gis/raster/text_grid.h"
#include "scratch.h"
#include "stillpoint/error.h"
#include "target.h"

namespace stillpoint::engine::fuzz {

std::vector<std::string> seeds() {
  return {"ncols 3\nnrows 2\nxllcorner 8\nyllcorner 46\ncellsize 0.5\nNODATA_value -9999\n1 2 3\n4.5 -9999 6e1\n",
          "NCOLS 2\r\nNROWS 2\r\nXLLCENTER 8,5\r\nYLLCENTER 46\r\nDX 1\r\nDY 2\r\n1,5 2\r\n3 4\r\n",
          "north: 47:30N\nsouth: 46\neast: 9\nwest: 8\nrows: 2\ncols: 2\nnull: *\nmultiplier: 2\n1 *\n3 4\n",
          "x,y,z\n0,0,1\n10,0,2\n0,10,3\n10,10,4\n",
          "lat;lon;Height [ft]\n46,5;8;1\n46,5;8,25;NA\n47;8;3\n47;8,25;4\n46,5;8,5;5\n47;8,5;6\n",
          "100 200 1\n130 200 2\n100 170 3\n130 170 4\n"};
}

}  // namespace stillpoint::engine::fuzz

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace stillpoint::engine;
  static const fuzz::Scratch scratch;
  const std::string path = scratch.path / "fuzz.txt";
  std::ofstream(path, std::ios::binary) << fuzz::text_in(data, size);
  gis::SampleStore store(scratch.path / "fuzz.elev");
  try {
    const gis::DecodedGrid grid = gis::read_text_grid(path, {}, store, {[](const std::string&, bool) {}});
    fuzz::require(grid.size.x > 0 && grid.size.y > 0);
    fuzz::require(store.size() == grid.offset + sizeof(double) * grid.size.x * grid.size.y);
    for (const double term : grid.geotransform.value_or(std::array<double, 6>{})) fuzz::require(std::isfinite(term));
  } catch (const stillpoint::Error& error) {
    fuzz::refuse(error, "fuzz.txt");
  }
  return 0;
}
