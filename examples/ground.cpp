// Prints some heights with the ground library alone, which has no physics, no database and no image formats.
//
//   ground earthlike

#include <cstdio>

#include <stillpoint/ground.h>

using namespace stillpoint;

int main(int count, char** words) try {
  const Ground ground = Ground::open(count > 1 ? words[1] : "earthlike");
  for (const Coordinates place : {Coordinates{46.5, 8.0}, {-33.9, 151.2}, {90.0, 0.0}})
    std::printf("%g, %g: %.6f m\n", place.lat, place.lon, ground.height(place));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
