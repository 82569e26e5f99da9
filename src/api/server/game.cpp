#include "api/server/game.h"

namespace stillpoint {
namespace {

namespace server = engine::server;

constexpr std::string_view failure_refusal = "the server's game has failed";

template <class Edit, class Own>
Edit with_common_fields(Edit edit, const Own& own, std::size_t body) {
  edit.radius = own.grading.radius;
  edit.body = static_cast<int>(body);
  if constexpr (requires { edit.surface; }) {
    edit.surface = own.grading.surface;
    if (const auto& color = own.grading.color) edit.color = {color->r, color->g, color->b};
  }
  return edit;
}

void describe_edit(const engine::protocol::NewEdit& edit, Request& request) {
  if (const auto* const pad = std::get_if<engine::Flatten>(&edit.request)) {
    request.flatten = with_common_fields(Flatten{.falloff = pad->grading.falloff}, *pad, edit.body);
    for (const auto& [where, height] : pad->path) request.flatten.path.push_back({{where.lat, where.lon}, height});
  } else if (const auto* const brush = std::get_if<engine::Brush>(&edit.request)) {
    request.brush = with_common_fields(
        Brush{.where = {brush->where.lat, brush->where.lon}, .amount = brush->amount, .smooth = brush->smooth}, *brush,
        edit.body);
  } else {
    const auto& own = std::get<engine::Clearing>(edit.request);
    request.clearing =
        with_common_fields(Clearing{.where = {own.where.lat, own.where.lon}, .instance = own.instance}, own, edit.body);
  }
}

bool is_edit(Request::Kind kind) { return kind >= Request::Kind::flatten && kind <= Request::Kind::clear; }

}  // namespace

void GameAdapter::on_request(std::function<void(Request&)> decide) {
  decide_request_ = std::move(decide);
  if (decide_request_) follow_requests();
}

void GameAdapter::follow_requests() {
  server::GameHooks& hooks = server_.hooks();
  hooks.review = std::bind_front(&GameAdapter::review, this);
  hooks.report = std::bind_front(&GameAdapter::report, this);
}

void GameAdapter::on_move(std::function<void(PlayerMove&)> decide) {
  decide_move_ = std::move(decide);
  server::GameHooks& hooks = server_.hooks();
  hooks.review_moves =
      decide_move_ ? std::bind_front(&GameAdapter::review_moves, this) : decltype(hooks.review_moves)();
}

void GameAdapter::rethrow() {
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

bool GameAdapter::call(const std::function<void()>& callback) {
  if (failure_) return false;
  shared_.writer.unlock();
  try {
    callback();
  } catch (...) {
    failure_ = std::current_exception();
    server_.stop();
  }
  shared_.writer.lock();
  return !failure_;
}

engine::Object GameAdapter::revised(const engine::Object& original, const Object& object) const {
  const bool same_model = object.model == original.appearance.path;
  engine::Object next = same_model ? to_engine(object, original.shape.geometry.get())
                                   : with_model(object, shared_.world, original.shape.geometry.get());
  if (same_model)
    std::tie(next.appearance.path, next.appearance.model) =
        std::tie(original.appearance.path, original.appearance.model);
  carry_state_over(original, next);
  next.network.owner = object.owner;
  if (to_engine(object.parent) == original.parent.id && shared_.world.objects.find(original.parent.id) == nullptr) {
    next.parent = original.parent;
  } else if (object.parent) {
    engine::check_object(next, shared_.world.bodies.size());
    engine::put_on_parent(shared_.world.ephemeris(), shared_.world.objects.at(to_engine(object.parent)), next);
  }
  return next;
}

void GameAdapter::review(const server::Command& command, server::Proposal& proposal) {
  using Kind = Request::Kind;
  Request request{.kind = proposal.kind,
                  .account = command.account.name,
                  .admin = command.account.admin,
                  .player = to_public(command.player),
                  .target = to_public(proposal.target),
                  .edit = proposal.edit_id,
                  .motion = to_public(proposal.pose.frame, proposal.pose.motion),
                  .refusal = proposal.refusal};
  if (proposal.object) request.object = to_public(*proposal.object);
  if (is_edit(proposal.kind)) describe_edit(proposal.edit, request);

  if (decide_request_ && !call([&] { decide_request_(request); })) request.refusal = failure_refusal;
  request.kind = proposal.kind;
  proposal.refusal = request.refusal;
  if (!request.refusal.empty()) return;
  allowed_[command.number].push_back(request);
  if (!decide_request_) return;
  if (proposal.object && proposal.kind != Kind::remove) proposal.object = revised(*proposal.object, request.object);
  const auto edit_of = [&](const auto& edit) {
    return engine::protocol::NewEdit{shared_.checked(edit.body), to_engine(edit)};
  };
  if (proposal.kind == Kind::flatten) proposal.edit = edit_of(request.flatten);
  if (proposal.kind == Kind::brush) proposal.edit = edit_of(request.brush);
  if (proposal.kind == Kind::clear) proposal.edit = edit_of(request.clearing);
  proposal.pose = {shared_.checked(request.motion.frame), checked_motion(request.motion)};
}

void GameAdapter::review_moves(std::span<server::ReviewedMove> moves) {
  call([&] {
    for (server::ReviewedMove& move : moves) {
      PlayerMove asked{to_public(move.player), to_public(move.from.frame, move.from.motion),
                       to_public(move.to.frame, move.to.motion), to_public(move.carrier), move.refusal};
      decide_move_(asked);
      move.to = {shared_.checked(asked.to.frame), checked_motion(asked.to)};
      move.refusal = std::move(asked.refusal);
    }
  });
}

void GameAdapter::report(std::uint64_t number, const server::Outcome& outcome) {
  auto entry = allowed_.extract(number);
  for (std::size_t k = 0; entry && k < entry.mapped().size(); ++k) {
    const server::Effect effect = k < outcome.effects.size() ? outcome.effects[k] : server::Effect();
    results_.push_back({std::move(entry.mapped()[k]),
                        outcome.status,
                        to_public(effect.object),
                        {effect.stroke.edit, effect.stroke.removed, effect.stroke.added}});
  }
}

}  // namespace stillpoint
