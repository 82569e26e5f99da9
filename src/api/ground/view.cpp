// Implements `View`, which converts the engine's patches to the arrays and matrices that a host draws.

#include <algorithm>
#include <map>
#include <tuple>

#include "api/ground/host_space.h"
#include "api/ground/model_parts.h"
#include "api/ground/streaming.h"
#include "base/checks.h"
#include "base/errors.h"
#include "ground/drawing/scatter_groups.h"
#include "ground/lod/weld.h"
#include "stillpoint/stillpoint.h"

namespace stillpoint {
namespace {

using engine::check_range;
using engine::mesh_side;
using engine::mesh_steps;
using engine::tile_side;

static_assert(patch_vertices == mesh_side && patch_texels == tile_side);
static_assert(patch_vertices == STILLPOINT_PATCH_VERTICES && patch_texels == STILLPOINT_PATCH_TEXELS);

/// Splits a position into whole multiples of 256 m and the remaining 24 bits. A float holds either part exactly, and
/// also the difference of two such parts. A shader's (high - eye_high) + (low - eye_low) is therefore rounded only
/// once, and gives the same result in every patch.
std::pair<Float3, Float3> split_high_low(const engine::Position& position, const HostSpace& space) {
  constexpr std::int64_t mask = (1 << 24) - 1;
  const engine::Position low{position.x & mask, position.y & mask, position.z & mask};
  return {to_floats(space.host_from_local * (position - low)),
          to_floats(space.host_from_local * (low - engine::Position{}))};
}

/// Returns the middle vertex, which a mesh's float positions are relative to.
const engine::Position& anchor_of(const engine::PatchMesh& mesh) { return mesh.vertices[mesh.vertices.size() / 2]; }

/// Returns the transform from a mesh's axes to the host's scene.
glm::dmat3 scene_from_mesh(const HostSpace& space) {
  return space.host_from_frame * glm::transpose(space.host_from_local) * space.scale;
}

/// Returns the texture coordinates of a patch within a tile, which may be an ancestor's. The id is left unset.
TileWindow window_of(const engine::Cell& cell, const engine::PatchTile& tile) {
  const glm::dvec3 texels = engine::tile_window(cell, tile.cell);
  const glm::vec3 window = glm::dvec3(texels.x + 0.5, texels.y + 0.5, texels.z / mesh_steps) / double{tile_side};
  return {0, window.x, window.y, window.z};
}

MeshData mesh_data(const engine::PatchMesh& mesh, const HostSpace& space) {
  MeshData data;
  for (int k = 0; k < mesh_side * mesh_side; ++k) {
    const int i = k % mesh_side;
    const int j = k / mesh_side;
    data.positions.push_back(to_floats(space.host_from_local * (mesh.vertices[k] - anchor_of(mesh))));
    data.morph_offsets.push_back(to_floats(space.host_from_local * engine::morph_offset(mesh, i, j)));
    // Slots 0 to 3 are the patch's edges, and slot 4 is its interior.
    data.morph_slots.push_back(static_cast<std::uint8_t>(engine::edge_of(i, j).value_or(4)));
    std::tie(data.high.emplace_back(), data.low.emplace_back()) = split_high_low(mesh.vertices[k], space);
  }
  return data;
}

TileData tile_data(const engine::Shape& shape, const engine::PatchTile& tile, const HostSpace& space) {
  constexpr int texels = tile_side * tile_side;
  const engine::Shading& shading = tile.shading;
  TileData data{.materials = shading.shares};
  for (auto* bytes : {&data.color, &data.weights[0], &data.weights[1]}) bytes->resize(4 * texels);
  data.normals.resize(4 * texels);
  for (int k = 0; k < texels; ++k) {
    const glm::dvec2 across = glm::dvec2(k % tile_side, k / tile_side) / double{engine::tile_steps};
    const glm::dvec3 up = shape.up(shape.site(tile.cell.face, tile.cell.face_point(across.x, across.y)));
    const glm::dvec3 normal = space.host_from_local * shading.normal(k, up) * 32767.0;
    // Rock has whatever weight the other surface types leave.
    int rock = 255 - shading.tilt[k].a;
    for (int channel = 0; channel < 4; ++channel) {
      data.color[4 * k + channel] = shading.color[k][channel];
      data.weights[0][4 * k + channel] = shading.cover[k][channel];
      rock -= shading.cover[k][channel];
      if (channel < 3) data.normals[4 * k + channel] = static_cast<std::int16_t>(normal[channel]);
    }
    data.weights[1][4 * k] = shading.tilt[k].a;
    data.weights[1][4 * k + 1] = static_cast<std::uint8_t>(std::max(rock, 0));
  }
  data.water_depths = tile.water_depths;
  for (const engine::Texel& texel : tile.water_flows) {
    const glm::vec3 flow = space.host_from_local * engine::decode_flow(texel);
    data.water_flows.insert(data.water_flows.end(), {flow.x, flow.y, flow.z, static_cast<float>(texel.a) / 255.0F});
  }
  return data;
}

/// Returns a patch's draw parameters. The caller must set the ids of the mesh and the tiles.
PatchDraw patch_draw(const engine::DrawnPatch& patch, const engine::Position& eye, const HostSpace& space) {
  const engine::Stitch& stitch = patch.stitch;
  PatchDraw draw{.stitch = stitch.coarser_edges,
                 .tile = window_of(patch.mesh->cell, *patch.tile),
                 .coarser_tile = window_of(patch.mesh->cell, *patch.coarser_tile),
                 .tile_morph = patch.tile_morph};
  std::ranges::copy(stitch.edge_morph, draw.morph.begin());
  draw.morph.back() = stitch.morph;
  const glm::dmat3 transform = scene_from_mesh(space);
  for (int column = 0; column < 3; ++column)
    std::ranges::copy(to_floats(transform[column]), &draw.transform[4 * column]);
  std::ranges::copy(to_floats(space.to_host(anchor_of(*patch.mesh) - eye)), &draw.transform[12]);
  draw.transform.back() = 1.0F;
  return draw;
}

ScatterDraw scatter_draw(const engine::ScatterMeshGroup& group, const engine::Ground& ground, const HostSpace& space) {
  ScatterDraw draw{group.model.kind, group.model.variant, group.level};
  double scale = space.scale;
  if (group.model.rule >= 0) {
    const engine::ScatterRule& rule = ground.definition().scatter[group.model.rule];
    draw.rule = rule.entry;
    scale /= rule.models->variants[draw.variant].unit;
  }
  draw.instances.reserve(group.most);
  // These are `HostSpace::to_host`, in floats and without its checks, because a frame may have 100,000 instances.
  const glm::mat3 host_from_frame = space.host_from_frame * space.scale;
  const glm::mat3 host_from_local = space.host_from_local;
  const glm::quat scene_from_frame = glm::quat_cast(glm::transpose(space.host_from_local) * space.host_from_frame);
  const float handedness = glm::determinant(host_from_local);
  group.for_each([&](const engine::Instance& instance) {
    const glm::vec4& own = instance.rotation;
    const glm::quat turn = scene_from_frame * glm::quat(own.w, own.x, own.y, own.z);
    const glm::vec3 axis = host_from_local * glm::vec3(turn.x, turn.y, turn.z) * handedness;
    draw.instances.push_back({to_floats(host_from_frame * instance.offset),
                              {axis.x, axis.y, axis.z, turn.w},
                              to_floats(glm::abs(host_from_local * instance.scale) * static_cast<float>(scale)),
                              to_floats(glm::vec3(instance.tint) / 255.0F),
                              {instance.dissolve.x, instance.dissolve.y}});
  });
  return draw;
}

template <class Index>
void reverse_winding(std::vector<Index>& indices) {
  for (std::size_t k = 0; k < indices.size(); k += 3) std::swap(indices[k + 1], indices[k + 2]);
}

/// Sets the frame's eye position and its two rotations.
void place_eye(const Camera& camera, const HostSpace& space, ViewFrame& frame) {
  frame.camera_rotation = space.to_host(camera.rotation);
  std::tie(frame.eye_high, frame.eye_low) = split_high_low(to_engine(camera.position), space);
  const glm::dmat3 transform = scene_from_mesh(space);
  for (int column = 0; column < 3; ++column)
    std::ranges::copy(to_floats(transform[column]), &frame.rotation[3 * column]);
}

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
    engine::throw_error<NotFound>("the view has no {} {}: fetch one in the frame that adds it", what, id);
  }

 private:
  std::map<std::weak_ptr<const Resource>, PatchId, std::owner_less<>> ids_;
  std::map<PatchId, std::weak_ptr<const Resource>> resources_;
};

std::vector<ModelPart> host_parts(const RuleModel& own, int level, const HostSpace& space, bool clockwise) {
  check_range("the level", level, 0, static_cast<int>(own.model.errors.size()) - 1);
  std::vector<ModelPart> parts = public_parts(own.model, level);
  scale_parts(parts, own.unit);
  const glm::mat3 host_from_local = space.host_from_local;
  for (ModelPart& part : parts) {
    for (std::vector<float>* vectors : {&part.positions, &part.normals}) {
      for (auto first = vectors->begin(); first != vectors->end(); first += 3)
        std::ranges::copy(to_floats(host_from_local * glm::vec3(first[0], first[1], first[2])), first);
    }
    if (clockwise) reverse_winding(part.indices);
  }
  return parts;
}

}  // namespace

struct View::State {
  State(std::function<Ground()> latest, ViewOptions given, const detail::JobRunners& runners)
      : options(std::move(given)), space(options.axes), streaming(GroundSource(std::move(latest)), options, runners) {
    for (int stitch = 0; stitch < std::ssize(indices); ++stitch) {
      indices[stitch] = engine::stitched_indices(stitch);
      if (options.clockwise) reverse_winding(indices[stitch]);
    }
  }

  /// Builds the next frame. If `seconds` is empty, it waits for all the patches.
  const ViewFrame& next_frame(const Camera& camera, std::optional<double> seconds) {
    const engine::Eye eye = eye_of(camera);
    space = HostSpace(options.axes, camera.scene);
    streaming.update(eye, seconds);
    frame = {};
    streaming.report(frame);
    place_eye(camera, space, frame);
    for (const engine::DrawnPatch& patch : streaming.terrain().patches) {
      PatchDraw& draw = frame.draws.emplace_back(patch_draw(patch, eye.position, space));
      draw.mesh = meshes.id_of(patch.mesh, last_id, frame.added_meshes);
      draw.tile.tile = tiles.id_of(patch.tile, last_id, frame.added_tiles);
      draw.coarser_tile.tile = tiles.id_of(patch.coarser_tile, last_id, frame.added_tiles);
    }
    for (const engine::ScatterMeshGroup& group : group_scatter(streaming.scatter()))
      frame.scatter.push_back(scatter_draw(group, streaming.ground().drawn, space));
    meshes.drop_expired(frame.dropped_meshes);
    tiles.drop_expired(frame.dropped_tiles);
    return frame;
  }

  ViewOptions options;
  HostSpace space;
  Streaming streaming;
  std::array<std::vector<std::uint16_t>, 16> indices;

  ViewFrame frame;
  HostResources<engine::PatchMesh> meshes;
  HostResources<engine::PatchTile> tiles;
  PatchId last_id = 0;
};

engine::Eye eye_of(const Camera& camera) {
  const glm::dmat3 axes = glm::mat3_cast(engine::check_rotation("the camera's rotation", to_engine(camera.rotation)));
  engine::check_length("the camera's position", to_engine(camera.position) - engine::Position{}, 1e14);
  for (const int side : {camera.width, camera.height})
    engine::check_range("a side of the picture", side, 1, engine::Lens::max_side);
  const double fov = engine::check_range("the field of view", camera.fov, engine::min_fov, engine::max_fov);
  return {to_engine(camera.position), {axes[0], axes[2], -axes[1]}, {fov, camera.width, camera.height}};
}

View::View(const ViewOptions& options, std::function<Ground()> latest, const detail::JobRunners& runners)
    : state_(std::make_unique<State>(std::move(latest), options, runners)) {}

View::View(const Ground& ground, const ViewOptions& options) : View(options, [ground] { return ground; }, {}) {}

View::~View() = default;

const ViewFrame& View::update(const Camera& camera, double seconds) {
  return state_->next_frame(camera, checked_frame_time(seconds));
}

const ViewFrame& View::settle(const Camera& camera) { return state_->next_frame(camera, std::nullopt); }

void View::follow(const Ground& ground) { state_->streaming.source().follow(ground); }

MeshData View::mesh(PatchId id) const { return mesh_data(*state_->meshes.at(id, "mesh"), state_->space); }

TileData View::tile(PatchId id) const {
  return tile_data(state_->streaming.ground().drawn.shape(), *state_->tiles.at(id, "tile"), state_->space);
}

std::span<const std::uint16_t> View::indices(int stitch) const {
  return state_->indices[static_cast<std::size_t>(check_range("the stitch", stitch, 0, 15))];
}

std::vector<ModelPart> View::scatter_mesh(ScatterKind kind, int variant, int level) const {
  return host_parts({checked_scatter_model(kind, variant)}, level, state_->space, state_->options.clockwise);
}

std::vector<ModelPart> View::scatter_mesh(int rule, int variant, int level) const {
  return host_parts(checked_rule_model(state_->streaming.ground().drawn, rule, variant), level, state_->space,
                    state_->options.clockwise);
}

}  // namespace stillpoint
