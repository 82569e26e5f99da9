#include "stillpoint/bintree.h"

#include <cstring>

#include "api/ground/host_space.h"
#include "api/ground/state.h"
#include "base/checks.h"
#include "ground/lod/roam.h"

namespace stillpoint {

struct Bintree::State {
  State(const World& source, const BintreeOptions& given)
      : world(source),
        options(given),
        current(GroundState::of(world.ground(options.body))),
        space(options.axes),
        roam(current->drawn, {.for_picture = options.for_picture,
                              .triangles = options.triangles,
                              .by_distance = options.by_distance,
                              .exaggeration = options.exaggeration}) {
    engine::check_range("the number of splits in an update", options.max_splits, 1, INT_MAX);
  }

  const BintreeFrame& next_frame(const Camera& camera, int max_splits) {
    const engine::Eye eye = eye_of(camera);
    space = HostSpace(options.axes, camera.scene);
    if (auto latest = GroundState::of(world.ground(options.body)); latest != current) {
      current = std::move(latest);
      roam.follow(current->drawn);
    }
    const engine::Roam::Work work = roam.update(eye, max_splits);
    const std::shared_ptr<const engine::BintreeMesh> mesh = roam.selection().bintree;
    convert_vertices(*mesh, eye.position);
    frame.indices = mesh->indices;
    for (std::size_t k = 0; options.clockwise && k < frame.indices.size(); k += 3)
      std::swap(frame.indices[k + 1], frame.indices[k + 2]);
    frame.triangles_in_view = mesh->shown;
    frame.camera_rotation = space.to_host(camera.rotation);
    std::tie(frame.splits, frame.merges, frame.settled) = std::tie(work.splits, work.merges, work.settled);
    return frame;
  }

  void convert_vertices(const engine::BintreeMesh& mesh, const engine::Position& eye) {
    const engine::Shape& shape = current->drawn.shape();
    const glm::mat3 host_from_body = space.host_from_frame;
    // Scaling z by this factor gives the gradient of the ellipsoid through a vertex. That is the vertex's up direction,
    // to well within the precision of its packed normal.
    const float z_scale = std::pow(static_cast<float>(shape.radius() / shape.polar_radius()), 2.0F);
    frame.positions.resize(mesh.vertices.size());
    frame.normals.resize(mesh.vertices.size());
    frame.colors.resize(4 * mesh.vertices.size());
    for (std::size_t k = 0; const engine::BintreeMesh::Vertex& vertex : mesh.vertices) {
      const glm::vec3 point(vertex.position.x, vertex.position.y, static_cast<float>(vertex.position.z) * z_scale);
      const glm::vec3 up = shape.flat() ? glm::vec3(0.0F, 0.0F, 1.0F) : glm::normalize(point);
      frame.positions[k] = to_floats(space.to_host(vertex.position - eye));
      frame.normals[k] = to_floats(host_from_body * glm::vec3(engine::tilted(up, vertex.tilt)));
      std::memcpy(&frame.colors[4 * k++], &vertex.color, 4);
    }
  }

  World world;
  BintreeOptions options;
  std::shared_ptr<const GroundState> current;  ///< The ground that `roam` is using.
  HostSpace space;
  engine::Roam roam;
  BintreeFrame frame;
};

Bintree::Bintree(const World& world, const BintreeOptions& options) : state_(std::make_unique<State>(world, options)) {}

Bintree::~Bintree() = default;

const BintreeFrame& Bintree::update(const Camera& camera) {
  return state_->next_frame(camera, state_->options.max_splits);
}

const BintreeFrame& Bintree::settle(const Camera& camera) { return state_->next_frame(camera, INT_MAX); }

}  // namespace stillpoint
