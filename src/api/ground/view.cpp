#include <map>

#include "api/ground/patch_data.h"
#include "api/ground/state.h"
#include "base/checks.h"
#include "ground/lod/terrain_lod.h"

namespace stillpoint {
namespace {

using engine::check_range;

/// Assigns ids to the meshes or the tiles that the host has uploaded. An id stays valid for as long as the engine
/// caches the resource, so a camera that turns away and back causes no new uploads.
template <class Resource>
class HostResources {
 public:
  /// Returns a resource's id. A new resource gets the id after `last`, which is also appended to `added`.
  PatchId id_of(const std::shared_ptr<const Resource>& resource, PatchId& last, std::vector<PatchId>& added) {
    const auto [entry, is_new] = ids_.try_emplace(resource, last + 1);
    if (is_new) {
      added.push_back(++last);
      resources_.emplace(last, resource);
    }
    return entry->second;
  }

  /// Forgets the resources that the engine has freed, and appends their ids to `dropped`.
  void drop_expired(std::vector<PatchId>& dropped) {
    std::erase_if(resources_, [&](const auto& entry) {
      if (!entry.second.expired()) return false;
      dropped.push_back(entry.first);
      return ids_.erase(entry.second) > 0;
    });
  }

  [[nodiscard]] std::shared_ptr<const Resource> at(PatchId id, std::string_view what) const {
    const auto found = resources_.find(id);
    if (auto resource = found == resources_.end() ? nullptr : found->second.lock()) return resource;
    throw NotFound(fmt::format("the view has no {} {}: fetch one in the frame that adds it", what, id));
  }

 private:
  std::map<std::weak_ptr<const Resource>, PatchId, std::owner_less<>> ids_;
  std::map<PatchId, std::weak_ptr<const Resource>> resources_;
};

/// Runs the engine's tasks through the host's `post_task`.
class HostExecutor : public engine::Executor {
 public:
  explicit HostExecutor(const ViewOptions& options) : post_(options.post_task) {}
  void post(std::function<void()> task) override { post_(std::move(task)); }

 private:
  std::function<void(std::function<void()>)> post_;
};

std::unique_ptr<engine::Executor> executor_for(const ViewOptions& options) {
  if (options.post_task) return std::make_unique<HostExecutor>(options);
  return std::make_unique<engine::ThreadPool>(
      static_cast<int>(check_range("the number of threads", options.threads, 0, 256)));
}

engine::LodOptions lod_options(const ViewOptions& options) {
  check_range("the memory budget", static_cast<double>(options.memory_budget), 16 << 20, 0x1p40);
  return {.pixel_error = check_range("the pixel error", options.pixel_error, 0.1, 1000.0),
          .cull = options.cull,
          .morph_seconds = check_range("the time of a morph", options.morph_seconds, 0.0, 60.0),
          .memory_budget = options.memory_budget};
}

}  // namespace

struct View::State {
  State(std::function<Ground()> source, const ViewOptions& options)
      : latest_ground(std::move(source)),
        current(GroundState::of(latest_ground())),
        pixel_error(options.pixel_error),
        axes(options.axes),
        space(axes),
        executor(executor_for(options)),
        lod(current->drawn, *executor, lod_options(options)) {
    for (int stitch = 0; stitch < std::ssize(indices); ++stitch) {
      std::vector<std::uint16_t>& list = indices[stitch] = engine::stitched_indices(stitch);
      for (std::size_t k = 0; options.clockwise && k < list.size(); k += 3) std::swap(list[k + 1], list[k + 2]);
    }
  }

  /// Builds the next frame. If `seconds` is empty, it waits for all the patches.
  const ViewFrame& next_frame(const Camera& camera, std::optional<double> seconds) {
    const engine::Eye eye = eye_of(camera);
    space = HostSpace(axes, camera.scene);
    if (auto now = GroundState::of(latest_ground()); now != current) {
      current = std::move(now);
      lod.follow(current->drawn);
    }
    selection = seconds ? lod.update(eye, *seconds) : lod.start_at(eye);
    frame = {.settled = selection.settled,
             .coarseness = selection.coarseness,
             .allowed_error = pixel_error * selection.relaxed};
    place_eye(camera, space, frame);
    for (const engine::DrawnPatch& patch : selection.patches) {
      PatchDraw& draw = frame.draws.emplace_back(patch_draw(patch, eye.position, space));
      draw.mesh = meshes.id_of(patch.mesh, last_id, frame.added_meshes);
      draw.tile.tile = tiles.id_of(patch.tile, last_id, frame.added_tiles);
      draw.coarser_tile.tile = tiles.id_of(patch.coarser_tile, last_id, frame.added_tiles);
    }
    meshes.drop_expired(frame.dropped_meshes);
    tiles.drop_expired(frame.dropped_tiles);
    return frame;
  }

  std::function<Ground()> latest_ground;       ///< Returns the current ground, which changes after an edit.
  std::shared_ptr<const GroundState> current;  ///< The ground that `lod` is using.
  double pixel_error;
  HostAxes axes;
  HostSpace space;
  std::unique_ptr<engine::Executor> executor;
  engine::TerrainLod lod;
  std::array<std::vector<std::uint16_t>, 16> indices;

  engine::Selection selection;
  ViewFrame frame;
  HostResources<engine::PatchMesh> meshes;
  HostResources<engine::PatchTile> tiles;
  PatchId last_id = 0;
};

View::View(const ViewOptions& options, std::function<Ground()> latest_ground)
    : state_(std::make_unique<State>(std::move(latest_ground), options)) {}

View::View(const Ground& ground, const ViewOptions& options) : View(options, [ground] { return ground; }) {}

View::~View() = default;

const ViewFrame& View::update(const Camera& camera, double seconds) {
  return state_->next_frame(camera, check_range("the time since the last frame", seconds, 0.0, 1e9));
}

const ViewFrame& View::settle(const Camera& camera) { return state_->next_frame(camera, std::nullopt); }

MeshData View::mesh(PatchId id) const { return mesh_data(*state_->meshes.at(id, "mesh"), state_->space); }

TileData View::tile(PatchId id) const {
  return tile_data(state_->current->drawn.shape(), *state_->tiles.at(id, "tile"), state_->space);
}

std::span<const std::uint16_t> View::indices(int stitch) const {
  return state_->indices[static_cast<std::size_t>(check_range("the stitch", stitch, 0, 15))];
}

}  // namespace stillpoint
