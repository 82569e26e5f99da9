#pragma once

#include <filesystem>

#include "cli/options/camera.h"

namespace stillpoint::engine::app {

/// The options of a command that takes one reading from each pose of a list, in the frame of a site.
struct PoseOptions {
  /// Returns a camera for each row of --poses, or else the one that the camera's options give. Those options also stand
  /// in for the columns that the file lacks. A row's quaternion turns the axes that `object_from_sensor` describes.
  [[nodiscard]] std::vector<Camera> cameras(const CameraOptions& options, const World& world,
                                            const glm::dmat3& object_from_sensor) const;
  /// Returns the frame at --site, or else on the ground under the first camera.
  [[nodiscard]] SiteFrame site_frame(const World& world, const Camera& first) const;
  /// With --poses, adds a pose's number to a name: view.png becomes view-0000.png.
  [[nodiscard]] std::filesystem::path numbered(const std::filesystem::path& path, std::size_t pose) const;
  /// Says so if an earlier run wrote more than `count` files with this name.
  void note_leftovers(const Command& command, const std::filesystem::path& path, std::size_t count) const;

  Parser parser;
  Text file{parser, "--poses", "FILE",
            "A CSV file with lat,lon,alt, or with east,north,up and --site; the outputs are numbered"};
  Option<Coordinates> site{
      parser, "--site", "LAT,LON", lat_lon,
      "The origin for east, north and up, in --poses and in the outputs (default: under the first pose)"};
};

}  // namespace stillpoint::engine::app
