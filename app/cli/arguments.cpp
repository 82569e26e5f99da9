#include "cli/arguments.h"

#include <CLI/CLI.hpp>

#include "stillpoint/error.h"

namespace stillpoint::engine::app {
namespace {

/// Declares one command's options.
class Command {
 public:
  Command(CLI::App& program, Arguments& arguments, void (*run)(const Arguments&), const char* name, const char* summary,
          const char* example)
      : app_(*program.add_subcommand(name, summary)), arguments_(arguments) {
    app_.footer("Example:\n  stillpoint " + (program.get_parent() == nullptr ? "" : program.get_name() + " ") + name +
                " " + example);
    app_.callback([&arguments, run] { arguments.command = run; });
    group_ = "Any command";
    option("--threads", "N", &Arguments::threads, "Worker threads (default: one a core)");
    option("--simd", "SET", &Arguments::simd, "auto, scalar, sse4, avx2, avx512 or neon; the ground is the same");
    option("--body", "NAME", &Arguments::body, "Which body (default: the first)");
    option("--encoding", "NAME", &Arguments::encoding,
           "Of the CSV file or, with none, of the world file: a name that iconv knows (default: UTF-8)");
    flag("--quiet", &Arguments::quiet, "No progress and no notes");
    group_ = "Options";
  }

  Command& subject(const char* name = "WORLD",
                   const char* help = "A world file, or a preset: earthlike, moon, desert, flat or system",
                   bool required = true) {
    app_.add_option(name, arguments_.world, help)->required(required)->type_name("");
    return *this;
  }

  Command& output(const char* value, const char* help, bool required = true) {
    app_.add_option("-o,--output", arguments_.output, help)->required(required)->type_name(value);
    return *this;
  }

  /// For a command that replaces its own earlier outputs without being told to.
  Command& replacing() {
    return flag("--force", &Arguments::force, "Also overwrite a file that is no earlier output of this command");
  }

  Command& option(const char* name, const char* value, Text Arguments::* member, const char* help) {
    const auto store = [&target = arguments_.*member](const std::string& text) { target = text; };
    app_.add_option_function<std::string>(name, store, help)->type_name(value)->group(group_);
    return *this;
  }

  Command& flag(const char* name, bool Arguments::* member, const char* help) {
    app_.add_flag(name, arguments_.*member, help)->group(group_);
    return *this;
  }

  Command& list(const char* name, const char* value, std::vector<std::string> Arguments::* member, const char* help) {
    app_.add_option(name, arguments_.*member, help)->type_name(value)->allow_extra_args(false)->group(group_);
    return *this;
  }

  Command& inputs(const char* name, const char* help) {
    app_.add_option(name, arguments_.inputs, help)->required()->type_name("");
    return *this;
  }

  Command& region(bool optional) {
    option("--bbox", "W,S,E,N", &Arguments::bbox,
           optional ? "Degrees; on a plane, meters (default: the whole body)" : "Degrees; on a plane, meters");
    option("--center", "LAT,LON", &Arguments::center, "With --extent: a square on a local metric grid");
    return option("--extent", "METERS", &Arguments::extent, "The square's side");
  }

  Command& exported(const char* value, const char* help, bool tiled) {
    subject().output(value, help).region(tiled);
    tiled ? option("--max-level", "N", &Arguments::max_level, "The finest level (required)")
          : option("--resolution", "METERS", &Arguments::resolution, "How far apart the samples are (required)");
    flag("--sea", &Arguments::sea, "The sea's surface in place of its floor");
    return flag("--force", &Arguments::force, "Overwrite the output");
  }

  Command& database() { return option("--db", "FILE", &Arguments::db, "The saved world").cluster(false); }

  Command& cluster([[maybe_unused]] bool node) {
#ifdef STILLPOINT_CLUSTER
    group_ = "Cluster";
    option("--nats", "URL", &Arguments::nats, "The world is in this NATS's JetStream; commas go between its servers");
    option("--cluster", "NAME", &Arguments::cluster, "Which of the worlds there (default: world)");
    option("--nats-creds", "FILE", &Arguments::nats_creds, "A .creds file, or one line with USER:PASSWORD or a token");
    option("--nats-ca", "FILE", &Arguments::nats_ca, "Certificates to trust for NATS, in place of the system's");
    option("--nats-cert", "FILE", &Arguments::nats_cert, "With --nats-key: a client's certificate for NATS");
    option("--nats-key", "FILE", &Arguments::nats_key, "Its private key");
    option("--replicas", "N", &Arguments::replicas, "Of the cluster's data (default: 3; a single NATS server needs 1)");
    option("--stream-bytes", "BYTES", &Arguments::stream_bytes,
           "The most that the log may take in NATS, and the snapshots too (default: no limit, if NATS allows)");
    if (node) {
      option("--region-size", "N", &Arguments::region_size,
             "With more players and movable objects, it splits (default: 200)");
      option("--log-bytes", "BYTES", &Arguments::log_bytes, "The least between two snapshots (default: 16 MiB)");
    }
    group_ = "Options";
#endif
    return *this;
  }

  Command& connection() {
#ifdef STILLPOINT_NET
    option("--connect", "URL", &Arguments::connect, "The server's, as `serve` prints it; or a cluster's, with commas");
    option("--token-file", "FILE", &Arguments::token_file, "A file with the token in it, if the server has tokens");
    option("--name", "NAME", &Arguments::name, "What the other players see");
    option("--ca-file", "FILE", &Arguments::ca_file, "Certificates to trust for https, in place of the system's");
#endif
    return *this;
  }

  Command& camera() {
    group_ = "Camera";
    option("--viewpoint", "NAME", &Arguments::viewpoint,
           "One of the world's (default: the body's first, or a scenic one)");
    option("--at", "LAT,LON,ALT", &Arguments::at,
           "Degrees, and meters above the surface; on a plane, meters east and north");
    option("--position", "X,Y,Z", &Arguments::position, "Meters in the body's frame");
    option("--above", "WHAT", &Arguments::above, "What ALT is above: surface (default), ground, sea or datum");
    option("--heading", "DEGREES", &Arguments::heading, "Clockwise from north");
    option("--pitch", "DEGREES", &Arguments::pitch,
           "0 is level, -90 straight down (default: level; from 20 km up, at the body)");
    option("--roll", "DEGREES", &Arguments::roll, "Right side down");
    option("--fov", "DEGREES", &Arguments::fov, "Vertical field of view (default: 60)");
    option("--size", "WxH", &Arguments::size, "Pixels (default: 1280x720)");
    option("--time", "SECONDS", &Arguments::time, "World time, which places the sun and the bodies");
    option("--sun", "AZIMUTH,ELEVATION", &Arguments::sun, "Degrees, as seen from the camera (default: daylight)");
    group_ = "Options";
    return *this;
  }

  Command& view() {
    camera();
    group_ = "Detail";
    option("--lod", "RULE", &Arguments::lod, "quadtree, by screen error (default); distance; or bintree");
    option("--pixel-error", "PIXELS", &Arguments::pixel_error, "For quadtree (default: 2)");
    option("--view-distance", "METERS", &Arguments::view_distance,
           "For distance: the finest tier's range (default: 50)");
    option("--triangles", "N", &Arguments::triangles, "For bintree: the budget, for the whole body (default: 200000)");
    option("--priority", "RULE", &Arguments::priority, "For bintree: wedgie, by screen error (default); or distance");
    option("--exaggerate", "FACTOR", &Arguments::exaggerate, "For bintree: times the heights");
    option("--memory", "MIB", &Arguments::memory, "The budget for patches (default: 512)");
    flag("--no-cull", &Arguments::no_cull, "Also what is out of view or beyond the horizon");
    group_ = "Options";
    return *this;
  }

  Command& device() {
    return option("--device", "NAME", &Arguments::device,
                  "A number or a part of a name that `stillpoint devices` lists (default: the first that works)");
  }

  Command& picture() {
    option("--renderer", "NAME", &Arguments::renderer, "gl (default); or raycast, which needs no OpenGL");
    option("--samples", "N", &Arguments::samples,
           "Anti-aliasing: N by N samples a pixel, 1 to 4 (default: 2; 1 for raycast, and in a window with no GPU)");
    flag("--no-shadows", &Arguments::no_shadows, "Leave out the shadows of the ground and of objects");
    flag("--levels", &Arguments::levels, "Give each level of patches a color");
    return flag("--wireframe", &Arguments::wireframe, "Draw the mesh's edges over the ground");
  }

 private:
  CLI::App& app_;
  Arguments& arguments_;
  const char* group_;
};

#ifdef STILLPOINT_NET
void declare_network_commands(CLI::App& program, Arguments& arguments) {
  Command(program, arguments, run_serve, "serve", "Share a world, and keep it saved",
          "earthlike --listen 127.0.0.1:7420")
      .subject()
      .option("--db", "FILE", &Arguments::db, "The saved world (default: the world's name plus .db)")
      .option("--listen", "HOST:PORT", &Arguments::listen,
              "Any but loopback needs tokens and TLS; port 0 picks one (default: 127.0.0.1:7420)")
      .option("--public-url", "URL", &Arguments::public_url, "What others reach it by, if that has a host's name")
      .list("--allow-origin", "URL", &Arguments::allowed_origins, "Another site whose pages may use it; once for each")
      .option("--tls-cert", "FILE", &Arguments::tls_cert, "With --tls-key: serve https, from this PEM chain")
      .option("--tls-key", "FILE", &Arguments::tls_key, "Its private key")
      .flag("--no-tls", &Arguments::no_tls, "Allow tokens to cross the network in the clear")
      .option("--bandwidth", "BYTES", &Arguments::bandwidth, "A second, for each client's updates (default: 64000)")
      .flag("--accept-new-ground", &Arguments::accept_new_ground,
            "Go on with a saved world that was made for another ground")
      .cluster(true);
  CLI::App& token =
      *program.add_subcommand("token", "Add, list and revoke a saved world's tokens, also while it is served");
  token.require_subcommand(1);
  token.footer("Example:\n  stillpoint token add ada --db earthlike.db --role admin");
  Command(token, arguments, run_token_add, "add", "Print a new token; from then on, everyone needs one",
          "ada --db earthlike.db")
      .subject("NAME", "Whose it is")
      .database()
      .option("--role", "ROLE", &Arguments::role, "player (default) or admin");
  Command(token, arguments, run_token_list, "list", "List the tokens' names and roles", "--db earthlike.db").database();
  Command(token, arguments, run_token_revoke, "revoke", "Revoke a token, and disconnect its players",
          "ada --db earthlike.db")
      .subject("NAME", "Whose it is")
      .database();
  Command(program, arguments, run_backup, "backup", "Copy a saved world, also while it is served",
          "--db earthlike.db -o monday.db")
      .database()
      .output("FILE", "The copy")
      .flag("--force", &Arguments::force, "Overwrite the file");
#ifdef STILLPOINT_CLUSTER
  Command(program, arguments, run_migrate, "migrate", "Move a saved world from its file into a cluster, or back",
          "--to nats --db earthlike.db --nats nats://127.0.0.1:4222")
      .option("--to", "WHERE", &Arguments::to, "nats or sqlite (required)")
      .database()
      .flag("--force", &Arguments::force, "Overwrite the world that is there");
#endif
  Command(program, arguments, run_bots, "bots", "Load a server with clients that walk",
          "--connect http://127.0.0.1:7420 --count 100 --seconds 10")
      .connection()
      .option("--count", "N", &Arguments::count, "How many (default: 10)")
      .option("--seconds", "S", &Arguments::seconds, "How long to measure for, once all are there (default: 10)")
      .option("--crowd", "N", &Arguments::crowd, "How many keep together (default: 31)")
      .flag("--json", &Arguments::json, "As JSON");
}
#endif

void declare_exchange_commands(CLI::App& program, Arguments& arguments) {
  Command(program, arguments, run_import, "import", "Make an elevation file from rasters",
          "N46E007.hgt N46E008.hgt -o alps.elev")
      .inputs("RASTER", "Any that GDAL reads, a text grid or a heightmap; a later one goes over an earlier one")
      .output("FILE.elev", "For a layer of kind elevation")
      .option("--crs", "CRS", &Arguments::crs, "Such as EPSG:4326, in place of the rasters' own")
      .option("--nodata", "VALUE", &Arguments::nodata, "A value that marks voids, besides the rasters' own")
      .option("--vertical", "DATUM", &Arguments::vertical,
              "egm96 or ellipsoid: what heights are above (default: as the rasters say, or else egm96)")
      .option("--radius", "METERS", &Arguments::radius, "Of another body than Earth (default: its CRS's)")
      .option("--unit", "UNIT", &Arguments::unit,
              "Of heights: m, ft, us-ft, km, dm, cm or mm (default: the rasters' own, or m)")
      .option("--band", "N", &Arguments::band, "The one with heights (default: 1)")
      .option("--blend", "METERS", &Arguments::blend,
              "How far past their border the rasters fade out (default: up to 52 pixels)")
      .option("--sea-depth", "METERS", &Arguments::sea_depth, "Lower what is at exactly 0 m, as SRTM's sea is, by this")
      .option("--decimal", "MARK", &Arguments::decimal, "point or comma, for a text grid whose numbers do not tell")
      .flag("--plane", &Arguments::plane, "For a plane (default: for a globe)")
      .option("--center", "LAT,LON", &Arguments::center,
              "Of a heightmap; on a plane, of any raster, in meters east and north")
      .option("--extent", "METERS", &Arguments::extent, "A heightmap's longer side, between its outermost samples")
      .option("--bbox", "W,S,E,N", &Arguments::bbox, "In place of those two: degrees; on a plane, meters")
      .option("--height-range", "LOW,HIGH", &Arguments::height_range,
              "The meters that a heightmap's 0 and 65535 stand for")
      .flag("--flip", &Arguments::flip, "The heightmap's southern row comes first, as in Unity's RAW files")
      .option("--size", "WxH", &Arguments::size, "Of a RAW heightmap, in samples (default: a square)")
      .option("--byte-order", "ORDER", &Arguments::byte_order, "Of a RAW heightmap: little (default) or big")
      .flag("--force", &Arguments::force, "Overwrite the file");
  CLI::App& group =
      *program.add_subcommand("export", "Write the ground as geotiff, heightmap, gltf, terrain or 3dtiles");
  group.require_subcommand(1);
  group.footer(
      "An export that is interrupted goes on when its command is repeated.\n\nExample:\n  stillpoint export heightmap "
      "earthlike --center 42.5,-60.7 --extent 2048 --resolution 1 -o land.raw");
  Command(group, arguments, run_export_geotiff, "geotiff", "Georeferenced float heights",
          "earthlike --bbox 8,46,8.5,46.5 --resolution 30 -o land.tif")
      .exported("FILE.tif", "The raster", false);
  Command(group, arguments, run_export_heightmap, "heightmap", "For Unity, Unreal or Godot, with the scale to enter",
          "earthlike --center 42.5,-60.7 --extent 2048 --resolution 1 -o land.raw")
      .exported("FILE", ".png, .raw or .r16 of 16 bits, or .exr of floats", false)
      .option("--engine", "NAME", &Arguments::engine,
              "unity, unreal, godot or any: whose sizes to keep to (default: by the format)")
      .flag("--json", &Arguments::json, "Print the scale as JSON");
  Command(group, arguments, run_export_gltf, "gltf", "A mesh with normals and colors",
          "earthlike --center 42.5,-60.7 --extent 500 --resolution 1 --scatter -o land.glb")
      .exported("FILE.glb", "The model", false)
      .option("--error", "METERS", &Arguments::error, "To simplify to (default: a 16th of the resolution)")
      .option("--origin", "LAT,LON", &Arguments::origin,
              "Of its axes; give neighbors the same (default: the region's middle)")
      .flag("--scatter", &Arguments::scatter, "With its rocks and plants");
  const char* const tile_error =
      "To simplify the finest level to; each coarser has twice as much (default: by the spacing)";
  Command(group, arguments, run_export_terrain, "terrain", "Cesium's quantized-mesh, with normals",
          "moon --max-level 5 -o moon-terrain")
      .exported("DIR", "The folder for layer.json and the tiles", true)
      .option("--error", "METERS", &Arguments::error, tile_error);
  Command(group, arguments, run_export_tileset, "3dtiles", "3D Tiles 1.1, with textures",
          "earthlike --center 42.5,-60.7 --extent 20000 --max-level 12 -o tiles")
      .exported("DIR", "The folder for tileset.json and the tiles", true)
      .option("--error", "METERS", &Arguments::error, tile_error);
}

void declare_commands(CLI::App& program, Arguments& arguments) {
  Command(program, arguments, run_new, "new", "Write a commented world file", "earthlike -o home.toml --seed 7")
      .subject("PRESET", "earthlike, moon, desert, flat or system")
      .output("FILE", "The world file")
      .option("--seed", "N", &Arguments::seed, "Another seed gives another planet of the same kind")
      .flag("--force", &Arguments::force, "Overwrite the file");
  Command(program, arguments, run_info, "info", "Describe a world", "earthlike --json")
      .subject()
      .flag("--json", &Arguments::json, "As JSON");
  Command(program, arguments, run_height, "height", "Print the ground's height above the datum",
          "earthlike --at -33.9,151.2")
      .subject()
      .option("--at", "LAT,LON", &Arguments::at, "One place; on a plane, meters east and north")
      .option("--points", "FILE", &Arguments::points,
              "A CSV file with latitude and longitude columns; - for standard input");
  Command(program, arguments, run_render, "render", "Render a picture; no display or GPU is needed",
          "earthlike --at 46.5,8,10000 --heading 90 --pitch -20 -o view.png")
      .subject()
      .output("FILE.png", "The picture")
      .replacing()
      .option("--depth", "FILE.pfm", &Arguments::depth, "Meters along the view axis to the solid surface")
      .option("--stats", "FILE.json", &Arguments::stats, "Counts and times")
      .option("--poses", "FILE", &Arguments::poses, "A CSV file of cameras; the outputs' names are numbered")
      .device()
      .picture()
      .view();
  Command(program, arguments, run_tour, "tour", "Fly from orbit down to the camera, and keep pictures",
          "moon -o moon-tour")
      .subject()
      .output("DIR", "The folder for the pictures and sheet.png")
      .replacing()
      .option("--frames", "N", &Arguments::frames, "How many pictures (default: 9)")
      .device()
      .picture()
      .view();
#ifdef STILLPOINT_RENDER
  Command(program, arguments, run_devices, "devices", "List the GPUs and software renderers that --device can choose",
          "");
#endif
#ifdef STILLPOINT_VIEWER
  Command(program, arguments, run_view, "view", "Fly, orbit and walk in a window; H shows the keys",
          "system --viewpoint earthrise")
      .subject("WORLD", "A world file, which is read again when it is saved, or a preset (default: system)", false)
      .option("--screenshots", "DIR", &Arguments::screenshots, "Their folder (default: the present one)")
      .connection()
      .picture()
      .view();
#endif
  Command(program, arguments, run_map, "map", "Draw a shaded relief map",
          "earthlike --center 46.5,8 --extent 50000 -o map.png")
      .subject()
      .output("FILE.png", "The map")
      .replacing()
      .region(true)
      .option("--size", "WxH", &Arguments::size, "Pixels (default: the region's shape, in two million)");
  Command(program, arguments, run_mesh, "mesh", "Write a view's terrain as a mesh",
          "moon --at 10,20,500 --no-cull -o moon.glb")
      .subject()
      .output("FILE", ".obj or .glb")
      .replacing()
      .option("--level", "N", &Arguments::level, "In place of a view: the whole bintree, split N times evenly")
      .view();
  Command(program, arguments, run_raycast, "raycast", "Print what the middle of a camera's view meets",
          "earthlike --at 42.5,-60.7,400000 --heading 90 --pitch -60")
      .subject()
      .option("--rays", "FILE", &Arguments::rays,
              "A CSV file with lat, lon, alt, heading and pitch; - for standard input")
      .option("--max-range", "METERS", &Arguments::max_range, "How far to look (default: no limit)")
      .option("--radius", "METERS", &Arguments::radius, "Sweep a sphere instead of a ray")
      .flag("--sea", &Arguments::sea, "Stop at the sea, and not at its floor")
      .flag("--no-scatter", &Arguments::no_scatter, "Pass through rocks and plants")
      .camera();
  Command(program, arguments, run_simulate, "simulate", "Run the physics, and print where the objects are",
          "home.toml --seconds 10 --every 0.5")
      .subject()
      .option("--seconds", "S", &Arguments::seconds, "How long to run it for (required)")
      .option("--every", "S", &Arguments::every, "How often to print (default: at the start and the end)")
      .option("--rate", "N", &Arguments::rate, "Steps a second (default: 60)");
  Command(program, arguments, run_jitter, "jitter", "Measure seven ways to draw far from the origin", "-o jitter.svg")
      .output("FILE.svg", "A plot", false)
      .replacing()
      .flag("--json", &Arguments::json, "As JSON");
}

}  // namespace

Arguments parse_arguments(int count, const char* const* words) {
  Arguments arguments{.words = words};
  CLI::App program("Stillpoint: real-size worlds, from orbit to a pebble", "stillpoint");
  program.set_version_flag("--version", STILLPOINT_VERSION);
  program.footer("Example:\n  stillpoint tour earthlike -o tour");
  program.require_subcommand(0, 1);
  declare_commands(program, arguments);
  declare_exchange_commands(program, arguments);
#ifdef STILLPOINT_NET
  declare_network_commands(program, arguments);
#endif
  try {
    program.parse(count, words);
  } catch (const CLI::Success& request) {
    program.exit(request);
    return {};
  } catch (const CLI::ParseError& error) {
    const auto chosen = program.get_subcommands();
    if (chosen.empty() && count > 1 && words[1][0] != '-') {
      throw Error(std::string("this version has no command '") + words[1] + "'. See: stillpoint --help");
    }
    throw Error(std::string(error.what()) + ". See: stillpoint " + (chosen.empty() ? "" : chosen[0]->get_name() + " ") +
                "--help");
  }
  if (arguments.command == nullptr) throw Error("give a command\n\n" + program.help());
  return arguments;
}

}  // namespace stillpoint::engine::app
