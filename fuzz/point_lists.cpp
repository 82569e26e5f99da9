// Fuzzes the point list reader on a globe and on a plane. Every row must give a valid site, and every error must name
// the file.

#include <sstream>

#include "formats/text/point_list.h"
#include "stillpoint/error.h"
#include "target.h"

namespace stillpoint::engine::fuzz {

std::vector<std::string> seeds() {
  using namespace std::string_literals;
  return {"lat,lon\n46.5,8\n-33.9,151.2\n",
          "\xEF\xBB\xBFsep=;\r\nName;Latitude (deg);Longitude\r\n\"a;\"\"b\";46,5;8,25\r\n;;\r\n",
          "# survey\ny\tx\talt\r1e1\t-2.5E-1\t3\r",
          "46.5 8\n47 9\n",
          "lat_rad,lon,Alt [ft AGL]\nrad,gon,km\n0.5,100,2\n",
          "lat|lon|note\n46°30'15\"N|8.5 W|café\n",
          "east,north,name\n100,-250,\"two\nlines\"\n",
          "\xFF\xFEl\0a\0t\0,\0l\0o\0n\0\n\0001\0,\0002\0\n\0"s};
}

}  // namespace stillpoint::engine::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace stillpoint::engine;
  for (const Shape& shape : {Shape::wgs84(), Shape::plane(1000)}) {
    std::istringstream stream(fuzz::text_in(data, size));
    try {
      for (PointList list(stream, "fuzz.csv", shape); list.next();) {
        fuzz::require(list.fields().size() == list.header().size());
        fuzz::require(std::isfinite(glm::length(list.site().at)) && shape.contains(list.site()));
        fuzz::require(list.site().at == shape.site(list.coordinates()).at);
        fuzz::require(std::isfinite(list.number(list.find_column({"alt"}, Quantity::length)).value_or(0)));
      }
    } catch (const stillpoint::Error& error) {
      fuzz::require(std::string_view(error.what()).find("fuzz.csv") != std::string_view::npos);
    }
  }
  return 0;
}
