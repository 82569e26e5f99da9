/* Reads coordinates from places.bin, and writes a preset's heights there to heights.bin, with all of their bits. */
#include <stdio.h>
#include <stillpoint/stillpoint.h>

enum { MAX_PLACES = 20000 };
static stillpoint_coordinates places[MAX_PLACES];
static double heights[MAX_PLACES];

int main(int count, char** words) {
  stillpoint_world* world = NULL;
  if (count != 2 || stillpoint_world_open(words[1], NULL, &world) != STILLPOINT_OK) return 1;
  FILE* const input = fopen("places.bin", "rb");
  if (input == NULL) return 1;
  const size_t read = fread(places, sizeof places[0], MAX_PLACES, input);
  fclose(input);
  const stillpoint_status status = stillpoint_heights(world, 0, places, read, heights);
  stillpoint_world_close(world);
  FILE* const output = fopen("heights.bin", "wb");
  if (output == NULL) return 1;
  fwrite(heights, sizeof heights[0], read, output);
  return fclose(output) != 0 || status != STILLPOINT_OK;
}
