#include "viewer/tools.h"

namespace stillpoint::engine::viewer {
namespace {

/// A brush that is held down makes an edit this often.
constexpr double stroke_seconds = 0.1;
/// A fast drag is filled in with up to this many edits in a frame, a third of the radius apart.
constexpr int most_strokes = 8;

EditRequest request_for(const ToolSettings& settings, const Ground& ground, const Coordinates& where, double seconds) {
  if (settings.tool == Tool::clear) return Clearing{where, {.radius = settings.radius}};
  Brush brush{where, {.radius = settings.radius}};
  const double work = settings.strength * seconds;
  if (settings.tool == Tool::smooth) brush.smooth = std::min(8.0 * work, 1.0);
  if (settings.tool == Tool::dig) brush.amount = -0.5 * work * settings.radius;
  if (settings.tool == Tool::heap) brush.amount = 0.5 * work * settings.radius;
  if (settings.tool == Tool::paint) {
    brush.grading.surface = settings.material;
    brush.grading.color = settings.color;
  } else if (brush.amount != 0.0) {
    // Digging turns up the soil under plants, without which a shallow hole is hard to see.
    const Site site = ground.shape().site(where);
    Surface top;
    ground.surfaces({&site, 1}, {&top, 1});
    if (top.type == SurfaceType::soil) brush.grading.color = top.color;
    if (brush.grading.color || top.type == SurfaceType::grass || top.type == SurfaceType::forest)
      brush.grading.surface = SurfaceType::soil;
  }
  return brush;
}

}  // namespace

void MouseTool::apply(Session& session, const ToolSettings& settings, const CastHit& hit) {
  const bool continues = last_ && last_->body == hit.body;
  const glm::dvec3 way = continues ? hit.position - last_->position : glm::dvec3(0.0);
  const int needed = static_cast<int>(std::min(3.0 * glm::length(way) / settings.radius, 1e3));
  // Painting or clearing one place again would change nothing.
  if (continues && needed == 0 && (settings.tool == Tool::paint || settings.tool == Tool::clear)) return;
  // A longer jump is the pointer passing over a ridge, and not a drag along the ground.
  const int count = needed > 3 * most_strokes ? 1 : std::clamp(needed, 1, most_strokes);
  for (int k = count - 1; k >= 0; --k) {
    const Ground& ground = session.world().bodies[hit.body].ground;
    const Coordinates where =
        k == 0 ? hit.where
               : ground.shape().coordinates(ground.shape().locate(hit.position + way * (-1.0 * k / count)).site);
    session.edit(hit.body, request_for(settings, ground, where, std::clamp(waited_ / count, stroke_seconds, 0.3)));
  }
  last_ = hit;
  waited_ = 0.0;
}

void MouseTool::use(Session& session, const ToolSettings& settings, const Input& input, const Lens& lens,
                    double seconds) {
  const glm::dvec2 pixels(lens.width, lens.height);
  const std::optional<glm::dvec2> pointer = input.click ? input.click : input.pointer;
  target_ = settings.is_brush() && pointer ? session.cast(lens, *pointer * pixels, true) : std::nullopt;
  if (input.click && !settings.is_brush()) {
    session.pick(lens, *input.click * pixels);
    if (settings.tool == Tool::place) session.place(settings.prototype);
  }
  if (!input.left_held || !settings.is_brush()) {
    session.end_step();
    last_.reset();
    has_failed_ = false;
    return;
  }
  waited_ = last_ ? waited_ + seconds : 0.0;
  if (!target_ || has_failed_ || (last_ && waited_ < stroke_seconds)) return;
  has_failed_ = true;
  apply(session, settings, target_->hit);
  has_failed_ = false;
}

}  // namespace stillpoint::engine::viewer
