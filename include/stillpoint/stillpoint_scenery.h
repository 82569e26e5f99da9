/* The C API of what an engine's plug-in needs: a body's appearance, a view's scatter, the reference shaders, colliders
 * and the feed of objects. It mirrors appearance.h, view.h, shaders.h, scenery.h, colliders.h and object_feed.h, which
 * describe each field in more detail, and follows the rules at the top of stillpoint.h. */
#ifndef STILLPOINT_SCENERY_H
#define STILLPOINT_SCENERY_H

/* NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C. */
#include "stillpoint_site.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- For a host with its own shaders. See docs/drawing.md. ---- */

typedef struct stillpoint_appearance {
  size_t size;
  bool has_air, has_clouds; /* Without air or clouds, their fields are zero. */
  float haze_color[3], cloud_color[3];
  float sea_color[3], sea_extinction[3], fresh_color[3], fresh_extinction[3];
  stillpoint_vec3 rayleigh;
  double scale_height, haze, haze_height, ozone, air_density;
  double cloud_cover, cloud_base, cloud_depth, cloud_wind;
  double regolith, exposure;
} stillpoint_appearance;
STILLPOINT_API stillpoint_status stillpoint_get_appearance(const stillpoint_world* world, int32_t body,
                                                           stillpoint_appearance* appearance);

enum {
  STILLPOINT_DETAIL_GRAIN = 0,
  STILLPOINT_DETAIL_GRAVEL = 1,
  STILLPOINT_DETAIL_BLADES = 2,
  STILLPOINT_DETAIL_CRACKS = 3,
  STILLPOINT_DETAIL_TUFTS = 4,
  STILLPOINT_DETAIL_CROWNS = 5,
  STILLPOINT_DETAIL_WAVES = 6
};
enum { STILLPOINT_DETAIL_TEXELS = 512 };
/* Generates a detail texture. `texels` must have room for 4 * 512 * 512 bytes. */
STILLPOINT_API stillpoint_status stillpoint_detail_texture(int32_t texture, uint8_t* texels);

/* One rock or plant in the host's scene. This struct is closed. */
typedef struct stillpoint_scatter_placement {
  float position[3], rotation[4], scale[3], color[3], dissolve[2];
} stillpoint_scatter_placement;

typedef struct stillpoint_scatter_draw {
  size_t size;
  int32_t kind, variant, level;
  const stillpoint_scatter_placement* instances; /* They are valid until the view's next frame. */
  size_t count;
  int32_t rule; /* For STILLPOINT_MODEL, the rule whose variant it is. */
  int32_t unused;
} stillpoint_scatter_draw;

/* Gets one draw of the most recent frame. `index` must be less than that frame's `scatter_count`. */
STILLPOINT_API stillpoint_status stillpoint_view_scatter(const stillpoint_view* view, size_t index,
                                                         stillpoint_scatter_draw* draw);
/* Gets the parts of a draw's model, whose arrays are valid until you fetch another model from the view. It fills up to
 * `capacity` elements, and sets `count` to the total number. */
STILLPOINT_API stillpoint_status stillpoint_view_scatter_mesh(stillpoint_view* view, int32_t kind, int32_t variant,
                                                              int32_t level, stillpoint_model_part* parts,
                                                              size_t capacity, size_t* count);
/* Does the same for a draw whose kind is STILLPOINT_MODEL. */
STILLPOINT_API stillpoint_status stillpoint_view_rule_mesh(stillpoint_view* view, int32_t rule, int32_t variant,
                                                           int32_t level, stillpoint_model_part* parts, size_t capacity,
                                                           size_t* count);

/* ---- The reference shaders, and the scenery that feeds them. See docs/scenery.md. ---- */

enum { STILLPOINT_PROGRAM_TERRAIN = 0, STILLPOINT_PROGRAM_SCATTER = 1, STILLPOINT_PROGRAM_SKY = 2 };
enum { STILLPOINT_STAGE_VERTEX = 0, STILLPOINT_STAGE_FRAGMENT = 1 };
enum {
  STILLPOINT_TEXTURE_PLANE = 0,
  STILLPOINT_TEXTURE_ARRAY = 1,
  STILLPOINT_TEXTURE_VOLUME = 2,
  STILLPOINT_TEXTURE_CUBE = 3
};
enum {
  STILLPOINT_R8 = 0,
  STILLPOINT_RGBA8 = 1,
  STILLPOINT_SRGBA8 = 2,
  STILLPOINT_R16F = 3,
  STILLPOINT_RGBA16F = 4,
  STILLPOINT_RGBA32UI = 5
};

/* Gets a shader's source, which is valid until this thread's next call of this function. */
STILLPOINT_API stillpoint_status stillpoint_reference_shader(int32_t program, int32_t stage, const char** source);

typedef struct stillpoint_scenery stillpoint_scenery;

typedef struct stillpoint_scenery_options {
  size_t size;
  int32_t body, threads;
  double pixel_error, morph_seconds, scatter_range;
  size_t memory_budget;
  void (*post_task)(void* user, void (*run)(void* task), void* task);
  void* user;
  uint64_t initialized;
} stillpoint_scenery_options;
STILLPOINT_API stillpoint_status stillpoint_scenery_options_init(stillpoint_scenery_options* options, size_t size);

/* This struct and the next four are closed. */
typedef struct stillpoint_sky_state {
  stillpoint_vec3 sun;
  double time;
} stillpoint_sky_state;

typedef struct stillpoint_texture_info {
  const char* name;
  int32_t shape, format, width, height, depth;
  bool repeats, mipmaps;
} stillpoint_texture_info;

typedef struct stillpoint_texture_upload {
  const char* name;
  int32_t x, y, z, width, height, depth;
  const void* texels;
  size_t bytes;
} stillpoint_texture_upload;

typedef struct stillpoint_uniform {
  const char* name;
  int32_t components, count; /* `values` has `count` elements of `components` floats. */
  const float* values;
} stillpoint_uniform;

typedef struct stillpoint_scenery_draw {
  int32_t program, mesh, attributes, count; /* `instances` has `count` elements of 4 * `attributes` floats. */
  const float* instances;
  double nearest;
} stillpoint_scenery_draw;

/* All that a frame points to is valid until the scenery's next frame. */
typedef struct stillpoint_scenery_frame {
  size_t size;
  const stillpoint_texture_info* textures;
  const stillpoint_texture_upload* uploads;
  const stillpoint_uniform* uniforms;
  const stillpoint_scenery_draw* draws;
  size_t texture_count, upload_count, uniform_count, draw_count;
  float sunlight[3], skylight[3];
  bool settled;
  double coarseness, allowed_error;
} stillpoint_scenery_frame;

typedef struct stillpoint_scenery_mesh {
  size_t size;
  int32_t attributes, vertex_count; /* `vertices` has `vertex_count` elements of 4 * `attributes` floats. */
  const float* vertices;
  const uint16_t* indices;
  size_t index_count;
} stillpoint_scenery_mesh;

/* `options` may be null. The scenery keeps the world alive. */
STILLPOINT_API stillpoint_status stillpoint_scenery_create(const stillpoint_world* world,
                                                           const stillpoint_scenery_options* options,
                                                           stillpoint_scenery** scenery);
STILLPOINT_API void stillpoint_scenery_destroy(stillpoint_scenery* scenery);
/* These work like stillpoint_view_update and stillpoint_view_settle. */
STILLPOINT_API stillpoint_status stillpoint_scenery_update(stillpoint_scenery* scenery, const stillpoint_camera* camera,
                                                           stillpoint_sky_state sky, double seconds,
                                                           stillpoint_scenery_frame* frame);
STILLPOINT_API stillpoint_status stillpoint_scenery_settle(stillpoint_scenery* scenery, const stillpoint_camera* camera,
                                                           stillpoint_sky_state sky, stillpoint_scenery_frame* frame);
/* Makes the next frame create and fill every texture again. */
STILLPOINT_API stillpoint_status stillpoint_scenery_reset_textures(stillpoint_scenery* scenery);
/* Gets the mesh of a draw. Its arrays are valid until this thread's next call of this function. */
STILLPOINT_API stillpoint_status stillpoint_get_scenery_mesh(int32_t number, stillpoint_scenery_mesh* mesh);

/* ---- Colliders around moving points. See docs/colliders.md. ---- */

typedef struct stillpoint_collider_pager stillpoint_collider_pager;

typedef struct stillpoint_collider_options {
  size_t size;
  int32_t body;
  double spacing, min_scatter_size;
  uint64_t initialized;
} stillpoint_collider_options;
STILLPOINT_API stillpoint_status stillpoint_collider_options_init(stillpoint_collider_options* options, size_t size);

/* This struct and the next are closed. */
typedef struct stillpoint_collider_range {
  stillpoint_position position;
  double radius;
} stillpoint_collider_range;

typedef struct stillpoint_collider_solid {
  uint64_t id;
  stillpoint_vec3 center;
  stillpoint_quat rotation;
  stillpoint_vec3 half_size;
  double radius;
} stillpoint_collider_solid;

/* The lists are valid until the pager's next update. */
typedef struct stillpoint_collider_changes {
  size_t size;
  stillpoint_ids added, dropped;
} stillpoint_collider_changes;

/* `options` may be null. The pager keeps the world alive. */
STILLPOINT_API stillpoint_status stillpoint_collider_pager_create(const stillpoint_world* world,
                                                                  const stillpoint_collider_options* options,
                                                                  stillpoint_collider_pager** pager);
STILLPOINT_API void stillpoint_collider_pager_destroy(stillpoint_collider_pager* pager);
STILLPOINT_API stillpoint_status stillpoint_collider_pager_update(stillpoint_collider_pager* pager,
                                                                  const stillpoint_collider_range* ranges, size_t count,
                                                                  stillpoint_collider_changes* changes);
/* Gets a collider's triangles, whose arrays are valid until it is dropped. Do not free the mesh. */
STILLPOINT_API stillpoint_status stillpoint_collider_mesh(const stillpoint_collider_pager* pager, uint64_t id,
                                                          stillpoint_collision_mesh* mesh);
/* Gets a collider's solids. It fills up to `capacity` elements, and sets `count` to the total number. */
STILLPOINT_API stillpoint_status stillpoint_collider_solids(const stillpoint_collider_pager* pager, uint64_t id,
                                                            stillpoint_collider_solid* solids, size_t capacity,
                                                            size_t* count);

/* ---- The feed of changed objects. See docs/drawing.md. ---- */

typedef struct stillpoint_object_feed stillpoint_object_feed;

/* The lists are valid until the feed's next poll. */
typedef struct stillpoint_object_changes {
  size_t size;
  const stillpoint_id *added, *changed, *moved, *removed;
  size_t added_count, changed_count, moved_count, removed_count;
} stillpoint_object_changes;

/* The feed keeps the world alive. Its first poll lists all of the world's objects as added. */
STILLPOINT_API stillpoint_status stillpoint_object_feed_create(const stillpoint_world* world,
                                                               stillpoint_object_feed** feed);
STILLPOINT_API void stillpoint_object_feed_destroy(stillpoint_object_feed* feed);
STILLPOINT_API stillpoint_status stillpoint_object_feed_poll(stillpoint_object_feed* feed,
                                                             stillpoint_object_changes* changes);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming) */

#endif
