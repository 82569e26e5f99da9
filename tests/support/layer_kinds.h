#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ground/layers/kind.h"
#include "support/folder.h"
#include "support/pictures.h"
#include "support/pyramids.h"

namespace stillpoint::engine::test {

/// Returns the keys that a layer of some kind cannot do without, each after a comma. They put it on the sample
/// pyramid's data, on a globe with a radius of 200 km.
inline std::string required_keys(const terrain::LayerKind& kind) {
  static const Folder folder;
  Random random(2);
  const auto place = [&] {
    const Coordinates where = SamplePyramid::place(random);
    return fmt::format("[{}, {}]", where.lat, where.lon);
  };
  if (kind.name() == "landform")
    return fmt::format(", path = [{}], profile = [[0, -300], [300, -280], [900, 150], [5000, 0]]",
                       fmt::join(std::array{place(), place(), place()}, ", "));
  if (kind.name() == "stamp") {
    folder.write("a.png", gray_png(90, 60, [&](int, int) { return random.between(0, 1); }));
    return fmt::format(", heightmap = '{}', at = {}, extent = 20000, amplitude = 300", (folder / "a.png").string(),
                       place());
  }
  std::string keys;
  for (const terrain::KindKey& key : kind.keys()) {
    if (key.value_in<std::string>(kind) != nullptr) keys += fmt::format(", {} = '{}'", key.name, sample_pyramid());
  }
  return keys;
}

}  // namespace stillpoint::engine::test
