/* The C API of a world's own materials, signals and scatter models, of brushes and clearings, and of saved worlds. It
 * mirrors ground.h and world.h, which describe each field and function in more detail, and follows the rules at the top
 * of stillpoint.h. See also docs/edits.md and docs/saves.md. */
#ifndef STILLPOINT_CONTENT_H
#define STILLPOINT_CONTENT_H
/* NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C. */
#include "stillpoint_site.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Materials, signals and scatter rules. What a callback gets lasts only for that call. ---- */

typedef struct stillpoint_material {
  size_t size;
  const char* name;
  int32_t type, pattern; /* Its own surface type, and the built-in one whose fine pattern it is drawn with. */
  double friction;
  const char* texture; /* This and `normal_map` are paths as the world file gives them, or empty. */
  const char* normal_map;
  double texture_size;
  const char* data;
  size_t data_length;
} stillpoint_material;

/* Calls `on_material` for the six built-in materials, and then for the world file's own. */
STILLPOINT_API stillpoint_status stillpoint_materials(const stillpoint_world* world, int32_t body,
                                                      void (*on_material)(void* user,
                                                                          const stillpoint_material* material),
                                                      void* user);
/* Gets the surface type that has this name. */
STILLPOINT_API stillpoint_status stillpoint_find_material(const stillpoint_world* world, int32_t body, const char* name,
                                                          int32_t* type);

/* Calls `on_name` for each name that stillpoint_signals accepts. */
STILLPOINT_API stillpoint_status stillpoint_signal_names(const stillpoint_world* world, int32_t body,
                                                         void (*on_name)(void* user, const char* name), void* user);
/* Gets the value of a named layer or field, or of a built-in signal, at each place. */
STILLPOINT_API stillpoint_status stillpoint_signals(const stillpoint_world* world, int32_t body, const char* name,
                                                    const stillpoint_coordinates* places, size_t count, double* values);

typedef struct stillpoint_scatter_rule {
  size_t size;
  const char* name;
  int32_t kind;
  bool unit_height;
  const char* const* models; /* For STILLPOINT_MODEL, the path of each variant. */
  size_t model_count;
} stillpoint_scatter_rule;

/* Calls `on_rule` for each scatter rule, in the order of an instance's `rule`. */
STILLPOINT_API stillpoint_status stillpoint_scatter_rules(const stillpoint_world* world, int32_t body,
                                                          void (*on_rule)(void* user,
                                                                          const stillpoint_scatter_rule* rule),
                                                          void* user);
/* Works like stillpoint_scatter_model and stillpoint_scatter_hull, for a rule of any kind. `hull` may be null. The
 * arrays are valid until this thread's next call. */
STILLPOINT_API stillpoint_status stillpoint_rule_model(const stillpoint_world* world, int32_t body, int32_t rule,
                                                       int32_t variant, stillpoint_model_part* parts, size_t capacity,
                                                       size_t* count, stillpoint_model_part* hull);

/* ---- Edits. stillpoint_undo_edit reverts one of any kind. ---- */

/* Digs, heaps, smooths or paints the ground within a circle. */
typedef struct stillpoint_brush {
  size_t size;
  int32_t body;
  stillpoint_coordinates where;
  double radius;
  double amount;          /* The meters to raise the center by, or to lower it by if negative. */
  double smooth;          /* From 0 to 1. */
  const int32_t* surface; /* Points to a surface type to paint with, or is null. */
  const float* color;     /* Points to three sRGB values from 0 to 1, or is null. */
} stillpoint_brush;

/* The cubic meters that a stroke moved, for each surface type. The arrays are valid until this thread's next stroke. */
typedef struct stillpoint_stroke {
  size_t size;
  uint64_t edit;
  const double* removed;
  const double* added;
  size_t material_count;
} stillpoint_stroke;

STILLPOINT_API stillpoint_status stillpoint_add_stroke(stillpoint_world* world, const stillpoint_brush* brush,
                                                       stillpoint_stroke* stroke);
/* Gets what a brush would move, without changing anything. */
STILLPOINT_API stillpoint_status stillpoint_measure_stroke(const stillpoint_world* world, const stillpoint_brush* brush,
                                                           stillpoint_stroke* stroke);

/* Removes the rocks and plants within a circle or, if `instance` is not zero, the one with that id, which `where` is
 * on. */
typedef struct stillpoint_clearing {
  size_t size;
  int32_t body;
  stillpoint_coordinates where;
  double radius;
  uint64_t instance;
} stillpoint_clearing;

STILLPOINT_API stillpoint_status stillpoint_add_clearing(stillpoint_world* world, const stillpoint_clearing* clearing,
                                                         uint64_t* edit);

enum { STILLPOINT_EDIT_FLATTEN = 0, STILLPOINT_EDIT_BRUSH = 1, STILLPOINT_EDIT_CLEARING = 2 };

typedef struct stillpoint_edit {
  size_t size;
  uint64_t id;
  int32_t kind;
  const stillpoint_location* path;
  size_t count;
  double radius, falloff, amount, smooth;
  const int32_t* surface;
  const float* color;
} stillpoint_edit;

/* Calls `on_edit` for each of a body's edits, oldest first. The edit lasts only for that call. */
STILLPOINT_API stillpoint_status stillpoint_edits(const stillpoint_world* world, int32_t body,
                                                  void (*on_edit)(void* user, const stillpoint_edit* edit), void* user);

/* ---- Saved worlds ---- */

/* Writes the clock, the edits and the objects. If it fails, or the process dies, the file keeps all that it had. */
STILLPOINT_API stillpoint_status stillpoint_world_save(const stillpoint_world* world, const char* path);
/* Opens a saved world. If `file_or_preset` is null, it uses the world file that it was saved from. `options` may be
 * null. */
STILLPOINT_API stillpoint_status stillpoint_world_load(const char* saved, const char* file_or_preset,
                                                       const stillpoint_world_options* options,
                                                       stillpoint_world** world);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming) */
#endif
