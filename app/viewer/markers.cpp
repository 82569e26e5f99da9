#include "viewer/markers.h"

#include <imgui.h>

namespace stillpoint::engine::viewer {
namespace {

/// Projects a point into the window, and also returns the pixels per meter at its depth. Returns nothing for a point
/// that is well out of view.
std::optional<std::pair<ImVec2, double>> on_screen(Session& session, const Lens& lens, Frame frame,
                                                   const Position& position) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const std::optional<Eye> eye = session.display().transform().eye_in(session.world().ephemeris(), frame);
  if (!eye) return std::nullopt;
  const glm::dvec3 seen = (position - eye->position) * eye->body_from_eye;
  const double scale = lens.focal_length() * screen.y / lens.height / -seen.z;
  if (seen.z >= 0.0 || glm::length(glm::dvec2(seen)) * scale > screen.x) return std::nullopt;
  return std::pair(
      ImVec2(screen.x / 2 + static_cast<float>(seen.x * scale), screen.y / 2 - static_cast<float>(seen.y * scale)),
      scale);
}

}  // namespace

float lines(float count) { return count * ImGui::GetFontSize(); }

void draw_player_names(Session& session, const Lens& lens) {
  for (const auto& [id, object] : session.world().objects.all()) {
    if (!object.network.player || id == session.camera_controller().walker()) continue;
    const auto head = on_screen(session, lens, object.frame,
                                object.motion.position + object.motion.rotation * object.shape_offset() * 2.1);
    if (!head) continue;
    const ImVec2 size = ImGui::CalcTextSize(object.name.c_str());
    const ImVec2 corner(std::round(head->first.x - size.x / 2), std::round(head->first.y - 1.4F * size.y));
    ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
    canvas.AddRectFilled({corner.x - 3, corner.y - 1}, {corner.x + size.x + 3, corner.y + size.y + 2},
                         IM_COL32(10, 15, 25, 170), 3.0F);
    canvas.AddText(corner, IM_COL32_WHITE, object.name.c_str());
  }
}

void draw_markers(Session& session, const Lens& lens) {
  const World& world = session.world();
  const auto mark = [&](Frame frame, const Position& position, double radius, const std::string& label) {
    const auto seen = on_screen(session, lens, frame, position);
    if (!seen || radius * seen->second > lines(0.5F)) return;
    const ImVec2& at = seen->first;
    const ImU32 color = radius > 0.0 ? IM_COL32(200, 215, 240, 110) : IM_COL32(255, 220, 90, 255);
    ImGui::GetBackgroundDrawList()->AddCircle(at, lines(0.7F), color, 24, 1.5F);
    ImGui::GetBackgroundDrawList()->AddText({at.x + lines(1.0F), at.y - lines(0.5F)}, color, label.c_str());
  };
  if (const std::optional<Pick>& pick = session.picked()) {
    const Object* const object = world.objects.find(pick->hit.object);
    mark(object != nullptr ? object->frame : Frame{pick->hit.body, pick->hit.body != Frame::no_body},
         object != nullptr ? object->motion.position : pick->hit.position, 0.0, "");
  }
  const CameraController::Status status = session.camera_controller().status();
  const bool in_space = status.altitude > 0.02 * world.bodies[status.viewpoint.body].ground.shape().radius();
  for (int body = 0; in_space && body < std::min<int>(std::ssize(world.bodies), 32); ++body)
    mark({body, false}, {}, world.bodies[body].ground.shape().radius(), world.bodies[body].name);
}

void draw_brush(Session& session, const Lens& lens, const CastHit& target, double radius) {
  const Ground& ground = session.world().bodies[target.body].ground;
  const Shape& shape = ground.shape();
  std::vector<Site> sites;
  for (int degrees = 0; degrees < 360; degrees += 8) {
    const Site site = shape.moved(shape.site(target.where),
                                  shape.body_from_local(target.where) * local_direction(degrees, 0.0) * radius);
    if (shape.contains(site)) sites.push_back(site);
  }
  const std::vector<double> heights = ground.heights(sites);
  std::vector<ImVec2> points;
  for (std::size_t k = 0; k < sites.size(); ++k) {
    if (const auto seen = on_screen(session, lens, {target.body, true}, shape.position({sites[k], heights[k]})))
      points.push_back(seen->first);
  }
  for (const auto& [color, width] : {std::pair(IM_COL32(0, 0, 0, 120), 4.0F), {IM_COL32(255, 220, 90, 255), 1.5F}})
    ImGui::GetBackgroundDrawList()->AddPolyline(points.data(), static_cast<int>(points.size()), color,
                                                points.size() == sites.size() ? ImDrawFlags_Closed : 0, width);
}

}  // namespace stillpoint::engine::viewer
