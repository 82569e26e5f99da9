#include "net/server/commands/command_executor.h"

#include "base/errors.h"
#include "net/protocol/object_details.h"
#include "net/server/commands/json_entries.h"
#include "net/server/local_world.h"
#include "net/storage/file_objects.h"

namespace stillpoint::engine::server {

void CommandExecutor::replace_object(ObjectId id, std::optional<Object> object) {
  if (local_.world.objects.find(id) != nullptr) local_.simulation.remove(id);
  if (object) local_.simulation.add(std::move(*object));
}

Object CommandExecutor::with_fields(Object object, const wire::Thing& message) const {
  protocol::apply_fields(object, message);
  protocol::apply_assembly(object, message);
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

wire::Request CommandExecutor::encode(const Command& command) {
  if (const auto* const request = std::get_if<wire::Request>(&command.action)) return *request;
  wire::Request request;
  if (const auto* const object = std::get_if<Object>(&command.action))
    *request.mutable_add() = local_.assets.encode(*object);
  if (const auto* const edit = std::get_if<NewEdit>(&command.action)) protocol::encode(*edit, request);
  return request;
}

CommandExecutor::Change CommandExecutor::execute(const Command& command) {
  const auto& [account, action, patch, file_parts] = command;
  if (const auto* const object = std::get_if<Object>(&action)) return add_object(account, *object, {});
  if (const auto* const edit = std::get_if<NewEdit>(&action)) return add_edit(account, *edit);
  const auto& request = std::get<wire::Request>(action);
  switch (request.kind_case()) {
    case wire::Request::kAdd:
      if (!request.add().has_pose()) throw Error("the object has no pose");
      return add_object(account, new_object(request.add()),
                        file_parts != 0 ? protocol::decode_id(request.add().id()) : ObjectId{});
    case wire::Request::kChange: {
      const Object& old = local_.permissions.changeable_object(account, protocol::decode_id(request.change().id()));
      if (file_parts != 0)
        return change_object(account, old, store::with_file_changes(old, new_object(request.change()), file_parts));
      return change_object(account, old,
                           patch.empty() ? with_fields(old, request.change())
                                         : patched(old, parse_json(patch), local_.world, local_.assets));
    }
    case wire::Request::kRemove: {
      const Object old = local_.permissions.changeable_object(account, protocol::decode_id(request.remove()));
      replace_object(old.id, std::nullopt);
      return {{.object = old.id}, [this, old] { replace_object(old.id, old); }};
    }
    case wire::Request::kFlatten:
    case wire::Request::kBrush:
    case wire::Request::kClear:
      return add_edit(account, protocol::decode_edit(request, local_.world));
    case wire::Request::kUndo:
      return undo_edit(account, request.undo());
    default:
      throw Error("the request is of no kind that this version knows");
  }
}

CommandExecutor::Change CommandExecutor::add_object(const Account& account, Object object, const ObjectId& wanted) {
  object.id = wanted;
  check_object(object, local_.world.bodies.size());
  local_.permissions.check_object_quota(account, object, nullptr);
  object.network.owner = account.name;
  const ObjectId id = local_.simulation.add(std::move(object));
  return {{.object = id}, [this, id] { replace_object(id, std::nullopt); }};
}

CommandExecutor::Change CommandExecutor::change_object(const Account& account, const Object& old, Object object) {
  check_object(object, local_.world.bodies.size());
  local_.permissions.check_object_quota(account, object, &old);
  Change made{{.object = old.id, .changed = object}, [this, old] { replace_object(old.id, old); }};
  replace_object(object.id, object);
  return made;
}

CommandExecutor::Change CommandExecutor::add_edit(const Account& account, NewEdit new_edit) {
  local_.permissions.check_edit_quota(account, new_edit);
  Stroke moved = local_.world.edit(new_edit.body, std::move(new_edit.request), account.name);
  const std::uint64_t edit = moved.edit;
  local_.telemetry.log(Telemetry::Level::info, "edit_made", {{"by", account.name}, {"edit", std::to_string(edit)}});
  return {{.edit = edit, .moved = std::move(moved)}, [this, edit] {
            if (local_.world.edits.contains(edit)) local_.world.undo(edit);
          }};
}

CommandExecutor::Change CommandExecutor::undo_edit(const Account& account, std::uint64_t edit) {
  const auto found = local_.world.edits.find(edit);
  if (found == local_.world.edits.end() || edit <= local_.world.fixed_edits)
    throw_error<NotFound>("there is no edit {}", edit);
  Permissions::check_owner(account, found->second.owner);
  std::function<void()> roll_back = [this, old = found->second] { local_.world.restore(old); };
  local_.world.undo(edit);
  local_.telemetry.log(Telemetry::Level::info, "edit_undone", {{"by", account.name}, {"edit", std::to_string(edit)}});
  return {{.edit = edit}, std::move(roll_back)};
}

}  // namespace stillpoint::engine::server
