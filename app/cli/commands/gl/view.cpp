#include <iostream>

#include "base/errors.h"
#include "cli/options/camera.h"
#include "cli/options/picture.h"
#include "viewer/viewer.h"
#include "world/file/world_file.h"

#ifdef STILLPOINT_NET
#include "cli/options/net/connection.h"
#include "viewer/online.h"
#include "viewer/saved_work.h"
#endif

namespace stillpoint::engine::app {
namespace {

struct ViewCommand : Command {
  using Command::Command;

  WorldOptions source{*this, parser,
                      "A world file, which is read again when it is saved, or a preset (default: system)",
                      "The saved world that keeps your work (default: the world's name plus .work.db)"};
  Flag no_save{parser, "--no-save", "Neither load nor save any work"};
  Text screenshots{parser, "--screenshots", "DIR", "The folder for screenshots (default: the current one)"};
#ifdef STILLPOINT_NET
  ConnectionOptions connection{parser};
#endif
  PictureOptions picture{parser};
  CameraOptions camera_options{*this};
  DetailOptions detail{*this};

  void run() {
    if (picture.uses_ray_caster()) throw Error("the ray caster is too slow for a window: use it with render or tour");
    viewer::Session::Start start;
    std::string& name = source.name.text;
#ifdef STILLPOINT_NET
    if (connection.url && !name.empty()) throw Error("the server has the world: give WORLD or --connect, not both");
    if (!connection.url && (connection.token_file || connection.name || connection.ca_file))
      throw Error("--token-file, --name and --ca-file go with --connect");
    if (connection.url) start = viewer::join(connection.resolve());
#endif
    if (name.empty()) name = "system";
    allow_one({&source.saved, &no_save});
    if (start.server && source.saved) throw Error("the server saves its world: give --saved or --connect, not both");
    if (!start.server) start.world = source.open(false, false);
#ifdef STILLPOINT_NET
    if (!start.server && !no_save)
      start.work = viewer::saved_work(
          source.saved ? source.saved.file() : path_from_utf8(name).replace_extension(".work.db"), name);
#else
    if (source.saved) throw Error("this build cannot read saved worlds: build with -DSTILLPOINT_NET=ON");
#endif
    start.file = is_preset_name(name) ? "" : name;
    start.encoding = text_encoding();
    if (start.work) start.text = world_text(name, start.encoding);
    start.lod = detail.resolve();
    start.threads = thread_count();
    const Camera camera = camera_options.resolve(start.world);
    if (!start.server) start.viewpoint = camera.viewpoint;
    if (start.server && (camera_options.viewpoint_name || camera_options.at || camera_options.position))
      start.destination = camera.viewpoint;
    start.viewpoint.fov = camera.viewpoint.fov;

    if (std::error_code ignored; screenshots && !std::filesystem::is_directory(*screenshots, ignored))
      throw_error("--screenshots is '{}': give a folder that exists", *screenshots);
    viewer::run(std::move(start), {camera_options.size.value, picture.resolve(), picture.samples.value, *screenshots},
                std::cout);
  }
};

}  // namespace

void add_view_command(const Parser& program) {
  program.add_command<ViewCommand>("view", "Fly, orbit and walk in a window; H shows the keys",
                                   "system --viewpoint earthrise");
}

}  // namespace stillpoint::engine::app
