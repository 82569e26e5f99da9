#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace stillpoint::engine::app {

using Text = std::optional<std::string>;

/// The command line as typed. Numbers are read by `option_values.h`, which knows their units and limits.
struct Arguments {
  void (*command)(const Arguments&) = nullptr;
  const char* const* words = nullptr;  ///< As `main` has them.
  std::string world;
  std::vector<std::string> inputs;
  std::string output;

  Text threads;
  Text simd;
  Text body;
  Text encoding;

  Text viewpoint;
  Text at;
  Text position;
  Text above;
  Text heading;
  Text pitch;
  Text roll;
  Text fov;
  Text size;
  Text time;
  Text sun;

  Text lod;
  Text pixel_error;
  Text view_distance;
  Text triangles;
  Text priority;
  Text exaggerate;
  Text level;
  Text memory;

  Text renderer;
  Text device;
  Text samples;
  Text depth;
  Text stats;
  Text poses;
  Text frames;
  Text screenshots;

  Text bbox;
  Text center;
  Text extent;

  Text crs;
  Text nodata;
  Text vertical;
  Text unit;
  Text band;
  Text blend;
  Text sea_depth;
  Text decimal;
  Text height_range;
  Text byte_order;

  Text resolution;
  Text max_level;
  Text error;
  Text engine;
  Text origin;

  Text rays;
  Text max_range;
  Text radius;

  Text seconds;
  Text every;
  Text rate;

  Text db;
  Text listen;
  Text public_url;
  std::vector<std::string> allowed_origins;
  Text tls_cert;
  Text tls_key;
  Text bandwidth;
  Text nats;
  Text cluster;
  Text nats_creds;
  Text nats_ca;
  Text nats_cert;
  Text nats_key;
  Text replicas;
  Text stream_bytes;
  Text region_size;
  Text log_bytes;
  Text to;
  Text role;
  Text connect;
  Text token_file;
  Text ca_file;
  Text name;
  Text count;
  Text crowd;

  Text points;
  Text seed;

  bool quiet = false;
  bool no_cull = false;
  bool wireframe = false;
  bool levels = false;
  bool no_shadows = false;
  bool scatter = false;
  bool accept_new_ground = false;
  bool no_tls = false;
  bool force = false;
  bool json = false;
  bool sea = false;
  bool no_scatter = false;
  bool plane = false;
  bool flip = false;
};

/// Throws `Error` for a mistake. After printing the help or the version, it gives no command.
Arguments parse_arguments(int count, const char* const* words);

void run_new(const Arguments& arguments);
void run_info(const Arguments& arguments);
void run_height(const Arguments& arguments);
void run_render(const Arguments& arguments);
void run_tour(const Arguments& arguments);
void run_devices(const Arguments& arguments);
void run_view(const Arguments& given);
void run_map(const Arguments& arguments);
void run_mesh(const Arguments& arguments);
void run_raycast(const Arguments& arguments);
void run_simulate(const Arguments& arguments);
void run_jitter(const Arguments& arguments);
void run_import(const Arguments& arguments);
void run_export_geotiff(const Arguments& arguments);
void run_export_heightmap(const Arguments& arguments);
void run_export_gltf(const Arguments& arguments);
void run_export_terrain(const Arguments& arguments);
void run_export_tileset(const Arguments& arguments);
void run_serve(const Arguments& arguments);
void run_token_add(const Arguments& arguments);
void run_token_list(const Arguments& arguments);
void run_token_revoke(const Arguments& arguments);
void run_backup(const Arguments& arguments);
void run_migrate(const Arguments& arguments);
void run_bots(const Arguments& arguments);

}  // namespace stillpoint::engine::app
