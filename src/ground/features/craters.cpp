#include "ground/features/craters.h"

namespace stillpoint::engine {

std::vector<ListedCrater> craters_around(const Ground& ground, const Site& center, double radius, double min_diameter) {
  check_search_size<terrain::CraterKind>(ground, radius, min_diameter, "craters");
  std::vector<ListedCrater> craters;
  for_each_layer<terrain::CraterKind>(ground, [&](DiscFinder& finder, const terrain::CraterKind& kind) {
    for (const LayerDisc& disc : finder.around(center, radius, min_diameter)) {
      craters.push_back({disc, kind.measure(finder.octave_of(disc), finder.place_on(disc, disc.site))});
      craters.back().profile.depth *= disc.weight;
    }
  });
  return craters;
}

}  // namespace stillpoint::engine
