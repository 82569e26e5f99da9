// Edits to a `Ground` that has no `World`, and the following of edited snapshots.

#include "api/ground/state.h"
#include "base/checks.h"
#include "ground/edits/brush.h"

namespace stillpoint {
namespace {

std::shared_ptr<const engine::Edit> existing_edit(const engine::Ground& ground, EditId id) {
  std::shared_ptr<const engine::Edit> found = ground.find_edit(id);
  if (!found) engine::throw_error<NotFound>("there is no edit {}: it was undone, or is of another ground", id);
  return found;
}

}  // namespace

std::optional<glm::vec3> to_engine(const std::optional<std::array<float, 3>>& color) {
  if (!color) return std::nullopt;
  return engine::check_color({(*color)[0], (*color)[1], (*color)[2]});
}

engine::Flatten to_engine(const Flatten& flatten) {
  engine::Flatten converted{
      .grading = {.radius = flatten.radius, .falloff = flatten.falloff, .color = to_engine(flatten.color)}};
  for (const Flatten::Point& point : flatten.path) converted.path.push_back({point.where, point.height});
  converted.grading.surface = flatten.surface;
  return converted;
}

engine::Brush to_engine(const Brush& brush) {
  return {brush.where,
          {.radius = brush.radius, .surface = brush.surface, .color = to_engine(brush.color)},
          brush.amount,
          brush.smooth};
}

engine::Clearing to_engine(const Clearing& clearing) {
  return {clearing.where, {.radius = clearing.radius}, clearing.instance};
}

void GroundState::require_edits_for(const engine::EditRequest& request) const {
  if (!edit_check) return;
  const engine::Shape& shape = body.ground.shape();
  if (const auto* const brush = std::get_if<engine::Brush>(&request))
    require_edits(std::array{shape.site(brush->where)}, brush->grading.radius);
  const auto* const flatten = std::get_if<engine::Flatten>(&request);
  // A point without a height takes the ground's height.
  for (std::size_t k = 0; flatten != nullptr && k < flatten->path.size(); ++k) {
    if (flatten->path[k].height) continue;
    const engine::Site site = shape.site(flatten->path[k].where);
    require_edits({&site, 1});
    std::ignore = body.ground.height(site);
  }
}

Ground GroundState::with(engine::EditRequest request) const {
  require_edits_for(request);
  if (auto* const clearing = std::get_if<engine::Clearing>(&request)) clearing->body = index;
  const EditId id = grading_of(request).sequence = std::max(last_edit, drawn.last_sequence()) + 1;
  return edited(drawn.with(body.ground.accept_request(std::move(request))), id);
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
  for (const auto& edit : state_->drawn.all_edits()) ids.push_back(edit->grading.sequence);
  return ids;
}

EditInfo Ground::edit(EditId id) const {
  const std::shared_ptr<const engine::Edit> edit = existing_edit(state_->drawn, id);
  const engine::Grading& grading = edit->grading;
  EditInfo info{id,
                edit->kind,
                {},
                grading.radius,
                edit->kind == EditKind::flatten ? grading.falloff : 0.0,
                edit->amount,
                edit->smooth,
                grading.surface};
  if (grading.color) info.color = {grading.color->r, grading.color->g, grading.color->b};
  for (const auto& [center, height] : edit->nodes) info.path.push_back({locate(to_public(center)).where, height});
  return info;
}

Ground Ground::with(const Flatten& flatten) const { return state_->with(to_engine(flatten)); }
Ground Ground::with(const Brush& brush) const { return state_->with(to_engine(brush)); }
Ground Ground::with(const Clearing& clearing) const { return state_->with(to_engine(clearing)); }

Stroke Ground::measure(const Brush& brush) const {
  const engine::EditRequest request = to_engine(brush);
  state_->require_edits_for(request);
  return measure_stroke(state_->body.ground, *state_->body.ground.accept_request(request));
}

Ground Ground::without(EditId edit) const {
  return state_->edited(state_->drawn.without(existing_edit(state_->drawn, edit)),
                        std::max(state_->last_edit, state_->drawn.last_sequence()));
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
