#include "ground/query/site_batch.h"

#include <algorithm>

#include "base/space/trigonometry.h"
#include "ground/noise/lanes.h"

namespace stillpoint::engine {
namespace {

/// Converts at most one block of places on a globe.
void find_block_of_sites(double radius, Simd simd, std::span<const Coordinates> places, Site* sites) {
  const auto count = static_cast<int>(places.size());
  noise::Planes3<double> at;
  noise::for_lanes(simd, count, [radius, from = places.data(), &at](int i) {
    STILLPOINT_INLINE_CALLS {
      const SinCos lat = sin_cos_within_turn(from[i].lat);
      const SinCos lon = sin_cos_within_turn(from[i].lon);
      at[0][i] = lat.cos * lon.cos * radius;
      at[1][i] = lat.cos * lon.sin * radius;
      at[2][i] = lat.sin * radius;
    }
  });
  for (int i = 0; i < count; ++i) sites[i] = {{at[0][i], at[1][i], at[2][i]}};
}

}  // namespace

void find_sites(const Shape& shape, Simd simd, std::span<const Coordinates> places, std::span<Site> sites) {
  for (std::size_t start = 0; start < places.size() && !shape.flat(); start += noise::block_size) {
    const std::size_t count = std::min<std::size_t>(noise::block_size, places.size() - start);
    find_block_of_sites(shape.radius(), simd, places.subspan(start, count), &sites[start]);
  }
  for (std::size_t k = 0; k < places.size(); ++k) {
    const bool is_done = !shape.flat() && std::abs(places[k].lat) <= 90.0 && std::abs(places[k].lon) < 360.0;
    if (!is_done) sites[k] = shape.site(places[k]);
  }
}

}  // namespace stillpoint::engine
