// Edits to a `Ground` that has no `World`, and the following of edited snapshots.

#include "api/ground/state.h"
#include "base/checks.h"

namespace stillpoint {

std::optional<glm::vec3> to_engine(const std::optional<std::array<float, 3>>& color) {
  if (!color) return std::nullopt;
  return engine::check_color({(*color)[0], (*color)[1], (*color)[2]});
}

engine::Flatten to_engine(const Flatten& flatten) {
  engine::Flatten converted{
      .grading = {.radius = flatten.radius, .falloff = flatten.falloff, .color = to_engine(flatten.color)}};
  for (const Flatten::Point& point : flatten.path) converted.path.push_back({point.where, point.height});
  if (flatten.surface) converted.grading.surface = checked_enum("the surface", *flatten.surface, SurfaceType::rock);
  return converted;
}

Ground GroundState::edited(engine::Ground ground, EditId newest) const {
  const auto next = std::make_shared<GroundState>(*this);
  next->body.ground = ground.requiring_tiles();
  next->drawn = std::move(ground);
  next->last_edit = newest;
  return Ground(next);
}

std::vector<EditId> Ground::edits() const {
  std::vector<EditId> ids;
  for (const auto& edit : state_->drawn.edits().edits()) ids.push_back(edit->grading.sequence);
  std::ranges::sort(ids);
  return ids;
}

Ground Ground::with(const Flatten& flatten) const {
  for (const Flatten::Point& point : flatten.path) {
    // A point without a height takes the ground's height. On a client, this query throws if that height is pending.
    if (!point.height && state_->edit_check) std::ignore = height(point.where);
  }
  engine::Flatten converted = to_engine(flatten);
  const bool counted = state_->last_edit > 0 || state_->drawn.edits().empty();
  const EditId id = converted.grading.sequence = (counted ? state_->last_edit : edits().back()) + 1;
  return state_->edited(state_->drawn.with(state_->body.ground.accept(std::move(converted))), id);
}

Ground Ground::without(EditId edit) const {
  std::shared_ptr<const engine::Edit> found;
  EditId newest = state_->last_edit;
  for (const auto& other : state_->drawn.edits().edits()) {
    if (other->grading.sequence == edit) found = other;
    newest = std::max(newest, other->grading.sequence);
  }
  if (!found) engine::throw_error<NotFound>("there is no edit {}: it was undone, or is of another ground", edit);
  return state_->edited(state_->drawn.without(found), newest);
}

bool GroundSource::refresh() {
  const std::shared_ptr<const GroundState> before = std::exchange(current_, GroundState::of(latest_()));
  return current_ != before;
}

void GroundSource::follow(const Ground& ground) {
  if (&GroundState::of(ground)->drawn.definition() != &current_->drawn.definition())
    engine::throw_error("that ground is another terrain, and not a snapshot of this one: create a new view for it");
  latest_ = [ground] { return ground; };
}

}  // namespace stillpoint
