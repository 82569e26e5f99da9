#include "net/server/commands/command_executor.h"

#include "base/errors.h"
#include "net/protocol/object_details.h"
#include "net/server/budget/time_budgets.h"
#include "net/server/commands/json_entries.h"
#include "net/server/http_error.h"
#include "net/server/local_world.h"
#include "net/server/replication/visibility.h"
#include "net/storage/file_objects.h"

namespace stillpoint::engine::server {

void CommandExecutor::replace_object(ObjectId id, std::optional<Object> object) {
  if (local_.world.objects.find(id) != nullptr) local_.simulation.remove(id);
  if (object) local_.simulation.add(std::move(*object));
}

Object CommandExecutor::with_fields(Object object, const wire::Thing& message) const {
  protocol::apply_fields(object, message);
  protocol::apply_assembly(object, message);
  if (const Object* const parent = local_.world.objects.find(object.parent.id);
      parent != nullptr && message.has_pose() && !message.has_assembly()) {
    check_object(object, local_.world.bodies.size());
    put_on_parent(local_.world.ephemeris(), *parent, object);
  }
  ObjectAppearance& look = object.appearance;
  if (look.path.empty()) return object;
  const ObjectAppearance known = local_.assets.appearance_of(look.path, look.scale);
  std::tie(look.path, look.model) = std::tie(known.path, known.model);
  if (message.has_model() && !message.has_form() && object.mobility <= Mobility::dynamic) {
    const Form form = message.has_collider() ? object.shape.form : model_form(object);
    object.shape = {.form = form};
    local_.assets.load_triangles(object);
    fit_to_model(object, form);
  }
  local_.assets.load_triangles(object);
  return object;
}

Object CommandExecutor::new_object(const wire::Thing& message) const {
  return with_fields({.control = protocol::decode_control(message)}, message);
}

wire::Request CommandExecutor::encode(const Action& action) {
  if (const auto* const request = std::get_if<wire::Request>(&action.request)) return *request;
  wire::Request request;
  if (const auto* const object = std::get_if<Object>(&action.request))
    *request.mutable_add() = local_.assets.encode(*object);
  if (const auto* const edit = std::get_if<NewEdit>(&action.request)) protocol::encode(*edit, request);
  return request;
}

const Object& CommandExecutor::target(const Command& command, const ObjectId& id) const {
  // An error must not reveal to a player what exists out of its sight, or who is online.
  const Object& object = Visibility(local_, command.account, command.places).object(id);
  if (object.network.player) throw HttpError(403, "that is a player, which only its own client moves");
  return object;
}

Proposal CommandExecutor::resolve(const Command& command, const Action& action) const {
  if (const auto* const object = std::get_if<Object>(&action.request)) return {.object = *object};
  const auto* const request = std::get_if<wire::Request>(&action.request);
  if (request != nullptr && !request->has_flatten() && !request->has_brush() && !request->has_clear())
    return resolve(command, *request, action.json);
  const NewEdit edit =
      request != nullptr ? protocol::decode_edit(*request, local_.world) : std::get<NewEdit>(action.request);
  if (const auto* const flatten = std::get_if<Flatten>(&edit.request)) {
    checked_sites(local_.world.bodies[edit.body].ground.shape(), *flatten);
    return {.kind = Request::Kind::flatten, .edit = edit};
  }
  return {.kind = std::holds_alternative<Brush>(edit.request) ? Request::Kind::brush : Request::Kind::clear,
          .edit = edit};
}

Proposal CommandExecutor::resolve(const Command& command, const wire::Request& request, const std::string& json) const {
  if (request.has_add() && !json.empty()) {
    std::ignore = target(command, protocol::decode_id(request.add().assembly().parent()));
    return {.object = object_from(parse_json(json), local_.world, local_.assets)};
  }
  if (request.has_add()) {
    if (!request.add().has_pose()) throw Error("the object has no pose");
    Object object = new_object(request.add());
    // Others may refer to an object of the world file by its id.
    if (command.file_parts != 0) object.id = protocol::decode_id(request.add().id());
    return {.object = std::move(object)};
  }
  if (request.has_undo()) {
    if (!local_.world.edits.contains(request.undo()) || request.undo() <= local_.world.fixed_edits)
      throw_error<NotFound>("there is no edit {}", request.undo());
    return {.kind = Request::Kind::undo, .edit_id = request.undo()};
  }
  if (!request.has_change() && !request.has_remove())
    throw Error(command.is_batch ? "a batch can only change objects and the ground"
                                 : "the request is of no kind that this version knows");
  const Object& old = target(command, target_of(request).value());
  if (request.has_remove()) return {.kind = Request::Kind::remove, .target = old.id, .object = old};
  const Json patch = json.empty() ? Json::object() : parse_json(json);
  if (!command.account.admin && json.empty() && request.change().has_assembly())
    throw HttpError(403, "only an admin may change an object's parent or its joints");
  if (const Json parent = patch.value("parent", Json()); !command.account.admin && parent.is_string())
    std::ignore = target(command, protocol::decode_id(parent.get<std::string>()));
  // The refusal must not depend on the value, or a player could guess the secret.
  const bool sets_secret = !command.account.admin && (request.change().has_secret() || patch.contains("secret"));
  return {.kind = Request::Kind::change,
          .target = old.id,
          .object = command.file_parts != 0
                        ? store::with_file_changes(old, new_object(request.change()), command.file_parts)
                    : json.empty() ? with_fields(old, request.change())
                                   : patched(old, patch, local_.world, local_.assets),
          .refusal = sets_secret ? Permissions::secret_refusal : ""};
}

void CommandExecutor::decide(const Command& command, Proposal& proposal) const {
  if (command.number != 0 && local_.settings.game.review) local_.settings.game.review(command, proposal);
  if (!proposal.refusal.empty()) throw HttpError(403, proposal.refusal);
}

CommandExecutor::Change CommandExecutor::execute(const Command& command) {
  Outcome outcome;
  const auto rollbacks = std::make_shared<Rollbacks>();
  const auto roll_back = [rollbacks] {
    for (; !rollbacks->empty(); rollbacks->pop_back()) rollbacks->back()();
  };
  const double deadline = command.is_batch && !command.account.admin ? thread_seconds() + max_batch_seconds : HUGE_VAL;
  try {
    for (const Action& action : command.actions) {
      check_batch_time(deadline);
      outcome.effects.push_back(execute(command, action, *rollbacks));
    }
  } catch (const Error& error) {
    roll_back();
    if (!command.is_batch) throw;
    throw HttpError(status_of(error), fmt::format("change {}: {}", outcome.effects.size() + 1, error.what()));
  }
  return {std::move(outcome), roll_back};
}

Effect CommandExecutor::execute(const Command& command, const Action& action, Rollbacks& rollbacks) {
  if (action.vehicle) return dock(command, action, rollbacks);
  Proposal proposal = resolve(command, action);
  if (proposal.object) check_object(*proposal.object, local_.world.bodies.size());
  if (proposal.object && !proposal.target) proposal.object->network.owner = local_.ownership.owner_for(command.account);
  if (proposal.refusal.empty()) proposal.refusal = refusal_of([&] { local_.permissions.check(command, proposal); });
  decide(command, proposal);
  const bool is_patch = proposal.kind == Request::Kind::change && !action.json.empty() && !command.is_batch;
  Effect effect = apply(command, std::move(proposal), rollbacks);
  if (is_patch) effect.json = json_text(json_of(local_.world.objects.at(effect.object), local_.world, local_.assets));
  return effect;
}

void CommandExecutor::change_object(const ObjectId& id, std::optional<Object> object, Rollbacks& rollbacks) {
  Object old = local_.world.objects.at(id);
  if (object) check_object(*object, local_.world.bodies.size());
  replace_object(id, std::move(object));
  rollbacks.emplace_back([this, old = std::move(old)] { replace_object(old.id, old); });
}

Effect CommandExecutor::apply(const Command& command, Proposal proposal, Rollbacks& rollbacks) {
  World& world = local_.world;
  if (proposal.target) {
    change_object(proposal.target, proposal.kind == Request::Kind::remove ? std::nullopt : std::move(proposal.object),
                  rollbacks);
    return {proposal.target};
  }
  if (proposal.object) {
    const ObjectId id = local_.simulation.add(std::move(*proposal.object));
    rollbacks.emplace_back([this, id] { replace_object(id, std::nullopt); });
    return {id};
  }
  Stroke stroke{proposal.edit_id};
  if (proposal.kind == Request::Kind::undo) {
    const auto found = world.edits.find(stroke.edit);
    if (found == world.edits.end()) throw_error<NotFound>("there is no edit {}", stroke.edit);
    const World::BodyEdit old = found->second;
    world.undo(stroke.edit);
    rollbacks.emplace_back([&world, old] { world.restore(old); });
  } else {
    stroke =
        world.edit(proposal.edit.body, std::move(proposal.edit.request), local_.ownership.owner_for(command.account));
    rollbacks.emplace_back([&world, edit = stroke.edit] {
      if (world.edits.contains(edit)) world.undo(edit);
    });
  }
  local_.telemetry.log(Telemetry::Level::info, proposal.kind == Request::Kind::undo ? "edit_undone" : "edit_made",
                       {{"by", command.account.name}, {"edit", std::to_string(stroke.edit)}});
  return {{}, std::move(stroke)};
}

}  // namespace stillpoint::engine::server
