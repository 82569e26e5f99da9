/* Queries heights and surfaces, and casts a ray, from C.
 *
 *   cc heights.c $(pkg-config --cflags --libs stillpoint) -o heights && ./heights earthlike
 */
#include <stdio.h>
#include <stdlib.h>
#include <stillpoint/stillpoint.h>

static void check(stillpoint_status status) {
  if (status == STILLPOINT_OK) return;
  fputs(stillpoint_last_error(), stderr);
  fputs("\n", stderr);
  exit(EXIT_FAILURE);
}

int main(int count, char** words) {
  stillpoint_world* world = NULL;
  check(stillpoint_world_open(count > 1 ? words[1] : "earthlike", NULL, &world));
  const int32_t body = 0;

  /* A batch is several times faster than one call per place. */
  enum { PLACES = 3 };
  const stillpoint_coordinates places[PLACES] = {{42.5, -60.7}, {-33.9, 151.2}, {90, 0}};
  double heights[PLACES];
  stillpoint_surface surfaces[PLACES] = {{.size = sizeof surfaces[0]}};
  check(stillpoint_heights(world, body, places, PLACES, heights));
  check(stillpoint_surfaces(world, body, places, PLACES, surfaces));
  const char* const names[] = {"sand", "grass", "forest", "snow", "soil", "rock"};
  for (int k = 0; k < PLACES; ++k) {
    /* A later library may have more surface types. */
    const char* const name = surfaces[k].type <= STILLPOINT_ROCK ? names[surfaces[k].type] : "other";
    printf("%g, %g: %.6f m, %s\n", places[k].lat, places[k].lon, heights[k], name);
  }

  /* The ray starts 400 km above the first place, and points east and 60 degrees down. */
  stillpoint_ray ray;
  stillpoint_quat facing;
  check(stillpoint_ray_init(&ray, sizeof ray));
  check(stillpoint_position_at(world, body, places[0], 400000, STILLPOINT_ABOVE_DATUM, &ray.origin));
  check(stillpoint_rotation_at(world, body, places[0], (stillpoint_attitude){.heading = 90, .pitch = -60}, &facing));
  check(stillpoint_rotate(facing, (stillpoint_vec3){0, 1, 0}, &ray.direction));
  stillpoint_hit hit = {.size = sizeof hit};
  check(stillpoint_cast(world, &ray, 1, &hit));
  if (hit.what == STILLPOINT_HIT_GROUND) {
    printf("the ray lands after %.3f m, at %.6f, %.6f\n", hit.distance, hit.location.where.lat, hit.location.where.lon);
  }

  stillpoint_world_close(world);
  return EXIT_SUCCESS;
}
