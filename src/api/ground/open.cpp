// Opens a `Ground` without a `World`.

#include <sstream>

#include "api/ground/state.h"
#include "base/errors.h"
#include "base/find_named.h"
#include "ground/elevation/stored_pyramid.h"
#include "ground/file/ground_file.h"
#include "ground/landforms/landform.h"
#include "ground/materials/image.h"
#include "ground/query/query_cache.h"

namespace stillpoint {
namespace {

std::shared_ptr<const engine::elevation::Pyramid> open_elevation(const std::filesystem::path& path,
                                                                 const GroundOptions& options) {
  const ElevationSource source = options.open_elevation(engine::utf8(path));
  if (!source.tile || !source.decompress)
    engine::throw_error("the source for '{}' is incomplete: set its tile and its decompress", engine::utf8(path));
  return std::make_shared<engine::elevation::StoredPyramid>(
      engine::utf8(path), source.summary,
      [tile = source.tile](const engine::Cell& cell) { return tile(static_cast<std::int64_t>(cell.id())); },
      source.decompress);
}

/// Asks the host for a picture, and checks that it has `channels` samples for each pixel in the member `samples`.
template <class Samples>
ImageSource host_image(const std::filesystem::path& path, const GroundOptions& options, Samples ImageSource::* samples,
                       std::size_t channels) {
  ImageSource image = options.open_image(engine::utf8(path));
  const bool fits = std::min(image.width, image.height) >= 2 && std::max(image.width, image.height) <= 16384;
  if (!fits || (image.*samples).size() != channels * image.width * image.height)
    engine::throw_error("the picture '{}' is incomplete: give 2 to 16,384 pixels a side, and fill its {}",
                        engine::utf8(path), channels == 1 ? "gray" : "rgba");
  return image;
}

engine::GroundFiles files_for(const std::string& name, const GroundOptions& options) {
  using Path = std::filesystem::path;
  engine::GroundFiles files = files_beside(name);
  if (options.open_elevation)
    files.elevation = engine::opened_once(name, [&](const Path& path) { return open_elevation(path, options); });
  if (!options.open_image) return files;
  files.heightmap = engine::opened_once(name, [&](const Path& path) {
    ImageSource image = host_image(path, options, &ImageSource::gray, 1);
    return std::make_shared<const engine::GrayImage>(
        engine::GrayImage{image.width, image.height, std::move(image.gray)});
  });
  files.imagery = engine::opened_once(name, [&](const Path& path) {
    const ImageSource source = host_image(path, options, &ImageSource::rgba, 4);
    engine::Image image{source.width, source.height, {}};
    for (auto byte = source.rgba.begin(); byte != source.rgba.end(); byte += 4)
      image.texels.emplace_back(byte[0], byte[1], byte[2], byte[3]);
    return engine::ImageFile{std::make_shared<engine::ImagePyramid>(std::move(image)), {}};
  });
  return files;
}

}  // namespace

engine::Workers apply_options(const QueryOptions& options, const engine::Ground& ground) {
  engine::check_threads(options.threads);
  ground.cache().set_budget(options.cache_budget);
  return {options.threads, options.post_task};
}

Ground GroundState::handle(const engine::Body& body, std::size_t index, engine::Workers workers,
                           std::shared_ptr<const EditCheck> edit_check) {
  const auto state =
      std::make_shared<GroundState>(GroundState{body, body.ground, index, std::move(workers), std::move(edit_check)});
  state->body.ground = body.ground.requiring_tiles();
  return Ground(state);
}

Ground Ground::open(const std::string& file_or_preset, const GroundOptions& options) {
  return from_memory(engine::world_text(file_or_preset), file_or_preset, options);
}

Ground Ground::from_memory(std::string_view bytes, const std::string& name, const GroundOptions& options) {
  std::istringstream stream{std::string(bytes)};
  const std::vector<engine::Body> bodies = engine::read_bodies(stream, name, files_for(name, options));
  const std::size_t index = options.body.empty() ? 0 : engine::find_named(bodies, options.body, "body");
  return GroundState::handle(bodies[index], index, apply_options(options.queries, bodies[index].ground));
}

BodyInfo Ground::body() const {
  const engine::Body& body = state_->body;
  const engine::Shape& shape = body.ground.shape();
  return {body.name,
          body.parent ? static_cast<int>(*body.parent) : -1,
          shape.flat(),
          shape.radius(),
          shape.polar_radius(),
          body.gravity,
          body.ground.definition().sea_level,
          engine::seconds_of(body.day)};
}

}  // namespace stillpoint
