#include "stillpoint/scenery.h"

#include "api/ground/host_space.h"
#include "api/ground/scenery_meshes.h"
#include "api/ground/streaming.h"
#include "base/checks.h"
#include "ground/drawing/air_textures.h"
#include "ground/drawing/patch_atlas.h"

namespace stillpoint {

namespace lighting {
using glm::clamp, glm::dot, glm::inversesqrt, glm::max, glm::min, glm::mix, glm::reflect, glm::smoothstep, glm::vec3;
using std::pow, std::sqrt, glm::sqrt;
#include "ground/drawing/shaders/reflectance.glsl"
}  // namespace lighting

namespace {

/// The vertex shader has 32 bits for the eye's distance in steps of 256 m.
constexpr double max_eye_distance = 1e11;

ViewOptions view_options(const SceneryOptions& options) {
  return {.pixel_error = options.pixel_error,
          .morph_seconds = options.morph_seconds,
          .memory_budget = options.memory_budget,
          .threads = options.threads,
          .post_task = options.post_task,
          .scatter_range = options.scatter_range};
}

}  // namespace

struct Scenery::State {
  State(std::function<Ground()> latest, const SceneryOptions& options, const detail::JobRunners& runners)
      : streaming(GroundSource(std::move(latest)), view_options(options), runners),
        body(body_parameters(streaming.ground().body)),
        atlas(body.shape),
        air(body),
        patterns(streaming.executor(), runners.patterns) {}

  /// Builds the next frame. If `seconds` is empty, it waits for everything.
  const SceneryFrame& next_frame(const Camera& camera, const SkyState& sky, std::optional<double> seconds) {
    const engine::Eye eye = eye_of(camera);
    engine::check_length("the camera's position", eye.position - engine::Position{}, max_eye_distance);
    const glm::dvec3 sun = engine::check_direction("the sun's direction", to_engine(sky.sun));
    const engine::WorldTime time = engine::world_time(sky.time);
    streaming.update(eye, seconds);
    const engine::BodyParameters seen = seen_from(body, streaming.ground().drawn, eye.position);
    const engine::BodyView view{seen, eye, sun, time};

    frame = {};
    changes = {};
    streaming.report(frame);
    frame.settled &= patterns.update(view, seconds.has_value(), changes);
    frame.settled &= air.update(view, seconds, changes);
    add_draws();
    add_uniforms(view);
    add_lights(view);
    frame.textures = std::move(changes.created);
    frame.uploads = std::move(changes.uploads);
    return frame;
  }

  void add_draws() {
    if (patterns.has(engine::PatternJob::Pattern::foliage)) {
      for (const engine::ScatterMeshGroup& group : group_scatter(streaming.scatter())) {
        if (group.model.kind != ScatterKind::model) frame.draws.push_back(scenery_draw(group));
      }
    }
    frame.draws.push_back({ShaderProgram::terrain, patch_mesh, engine::PatchAtlas::instance_attributes,
                           atlas.place(streaming.terrain().patches, changes)});
    frame.draws.push_back({ShaderProgram::sky, sky_mesh, 1, std::vector<float>(4)});
    std::erase_if(frame.draws, [](const SceneryDraw& draw) { return draw.instances.empty(); });
  }

  void add_uniforms(const engine::BodyView& view) {
    using enum engine::PatternJob::Pattern;
    const engine::AtmosphereModel& atmosphere = air.luts().atmosphere;
    engine::Uniforms uniforms = sky_uniforms(view, atmosphere);
    std::ranges::move(surface_uniforms(view).list, std::back_inserter(uniforms.list));
    atlas.set_eye(view.eye.position, uniforms);
    uniforms.set("pixel_angle", 1.0 / view.eye.lens.focal_length());
    uniforms.set("stars_from_body", glm::mat3(1.0F));
    uniforms.set("starlight", shows_stars(view, atmosphere) ? 1.0 : 0.0);
    uniforms.set("sun_radius", engine::default_sun_radius);
    uniforms.set("has_details", patterns.has(details) ? 1.0 : 0.0);
    uniforms.set("has_clouds", patterns.has(cloud_noise) && (body.shape.flat() || patterns.has(weather)) ? 1.0 : 0.0);
    frame.uniforms = std::move(uniforms.list);
  }

  void add_lights(const engine::BodyView& view) {
    const engine::SphericalEye eye(view);
    const engine::AtmosphereLuts& luts = air.luts();
    const float level = luts.atmosphere.relative_height(eye.height);
    const auto exposure = static_cast<float>(eye.exposure);
    const double radii = (luts.atmosphere.radius() + eye.height) / (luts.atmosphere.radius() + luts.atmosphere.top());
    double cosine = glm::dot(view.sun, eye.up);
    // This follows `daylight_at` in daylight.glsl.
    if (const double closest = radii * glm::length(glm::cross(eye.up, view.sun)); radii > 1.0 && !body.shape.flat())
      cosine = cosine > 0.0 || closest >= 1.0 ? std::max(cosine, 0.05) : -std::sqrt(1.0 - closest * closest);
    frame.sunlight = to_floats(luts.transmittance.at(level, static_cast<float>(cosine)) * exposure);
    const glm::vec3 night = lighting::night_vision_at(0.0F, static_cast<float>(glm::dot(view.sun, eye.up)));
    frame.skylight = to_floats((luts.skylight.at(level, static_cast<float>(cosine)) + night) * exposure);
  }

  Streaming streaming;
  engine::BodyParameters body;
  engine::PatchAtlas atlas;
  engine::AirTextures air;
  engine::PatternTextures patterns;
  engine::TextureChanges changes;  ///< It owns some of the texels that `frame` points to.
  SceneryFrame frame;
};

Scenery::Scenery(const SceneryOptions& options, std::function<Ground()> latest, const detail::JobRunners& runners)
    : state_(std::make_unique<State>(std::move(latest), options, runners)) {}

Scenery::Scenery(const Ground& ground, const SceneryOptions& options)
    : Scenery(options, [ground] { return ground; }, {}) {}

Scenery::~Scenery() = default;

const SceneryFrame& Scenery::update(const Camera& camera, const SkyState& sky, double seconds) {
  return state_->next_frame(camera, sky, checked_frame_time(seconds));
}

const SceneryFrame& Scenery::settle(const Camera& camera, const SkyState& sky) {
  return state_->next_frame(camera, sky, std::nullopt);
}

void Scenery::follow(const Ground& ground) { state_->streaming.source().follow(ground); }

void Scenery::reset_textures() {
  state_->atlas = engine::PatchAtlas(state_->body.shape);
  state_->air.reset();
  state_->patterns.reset();
}

}  // namespace stillpoint
