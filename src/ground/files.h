#pragma once

#include <functional>
#include <memory>
#include <string>

#include "stillpoint/error.h"

namespace stillpoint::engine {

namespace elevation {
class Pyramid;
}
struct GrayImage;
class ImagePyramid;
struct Model;

/// A color picture. `placement` has the keys that say where it lies, as TOML, if `stillpoint import` wrote the file.
struct ImageFile {
  std::shared_ptr<const ImagePyramid> pixels;
  std::string placement;
};

/// Opens the files that a world file's bodies and materials name. Each function takes a path as the world file has it,
/// and throws an `Error` that names the file if it cannot be used.
struct GroundFiles {
  template <class Result>
  using Open = std::function<Result(const std::string&)>;

  Open<std::shared_ptr<const elevation::Pyramid>> elevation;
  Open<std::shared_ptr<const GrayImage>> heightmap{};
  Open<ImageFile> imagery{};
  // Neither the ground nor its scatter depends on these two, so they are empty in the ground library.
  Open<std::shared_ptr<const ImagePyramid>> texture{};
  Open<std::shared_ptr<const Model>> model{};
};

/// Returns files that all fail to open, with the message that `reason` gives.
inline GroundFiles refused_files(const std::function<std::string(const std::string& path, bool is_picture)>& reason) {
  return {
      [=](const std::string& path) -> std::shared_ptr<const elevation::Pyramid> { throw Error(reason(path, false)); },
      [=](const std::string& path) -> std::shared_ptr<const GrayImage> { throw Error(reason(path, true)); },
      [=](const std::string& path) -> ImageFile { throw Error(reason(path, true)); }};
}

}  // namespace stillpoint::engine
