#include "net/cluster/command_handler.h"

#include <fmt/format.h>

#include "net/server/http_error.h"

namespace stillpoint::engine::cluster {

using store::Table;

namespace {

/// This leaves room for a record's header, and for an object's row to grow as the object moves.
constexpr std::size_t spare_bytes = 1024;
constexpr std::size_t row_overhead = 64;

}  // namespace

void check_message_size(std::size_t bytes, const Bus& bus) {
  if (bytes + spare_bytes > bus.max_bytes())
    throw server::HttpError(413, fmt::format("that is past the limit of {} bytes that NATS's max_payload sets",
                                             bus.max_bytes() - spare_bytes));
}

namespace {

server::Command decode_command(const wire::ForwardedCommand& message) {
  server::Command command{.account = {message.account(), message.admin()},
                          .is_batch = message.is_batch(),
                          .file_parts = message.file_parts()};
  for (const wire::ForwardedCommand::Action& action : message.actions())
    command.actions.push_back({action.request(), action.json(),
                               action.vehicle().empty() ? ObjectId() : protocol::decode_id(action.vehicle())});
  for (const wire::Pose& place : message.places()) command.places.push_back(protocol::decode(place));
  return command;
}

}  // namespace

std::optional<LogWriter::Entry> CommandHandler::execute(const wire::ForwardedCommand& command, const Area& region,
                                                        std::string& json) {
  LogWriter::Entry entry;
  wire::Receipt& receipt = *entry.record.add_receipts();
  receipt.set_node(command.node());
  receipt.set_command(command.number());
  presences_.add_rows(command, entry.record);
  const std::string& seed = command.seed();
  if (command.actions().empty()) return entry;
  const wire::Request& first = command.actions(0).request();
  if (!seed.empty()) {
    // Every node that starts from a changed file sends the same commands, and only the first is executed.
    const std::optional<std::string> row = local_.storage.store().read(Table::seeds, seed);
    const bool is_done =
        first.has_change() ? row == first.change().id() + command.seed_record() : row.has_value() == first.has_add();
    if (is_done || unlogged_seeds_.contains(seed)) return entry;
  }
  for (bool is_first = true; const wire::ForwardedCommand::Action& action : command.actions()) {
    const std::optional<ObjectId> id = object_of(action);
    const bool is_here = id ? local_.holdings.is_in(*id, region) : !is_edit(action) || region == Area();
    if (id && std::exchange(is_first, false) && !is_here) return std::nullopt;
    if (is_here) continue;
    throw server::HttpError(
        409, id ? "an object of the batch is gone, or is in another region of the cluster than the first: change it "
                  "separately"
                : "in a cluster, a batch cannot both edit the ground and change objects that exist: split it");
  }

  const server::Command decoded = decode_command(command);
  if (local_.time_budgets.is_in_debt(decoded.account))
    throw server::HttpError(429, "your requests have used up their share of the server's time: slow down");
  server::CommandExecutor::Change change;
  {
    const server::TimeBudgets::Meter meter(local_.time_budgets, decoded.account);
    open_record_ = &entry.record;
    const std::shared_ptr<void> reset(nullptr, [this](void* /*none*/) { open_record_ = nullptr; });
    change = local_.executor.execute(decoded);
  }
  server::encode(change.outcome, true, *receipt.mutable_answer());
  std::set<ObjectId> ids;
  std::size_t bytes = entry.record.ByteSizeLong();
  for (const server::Effect& effect : change.outcome.effects) {
    const Object* const object =
        effect.object && ids.insert(effect.object).second ? local_.world.objects.find(effect.object) : nullptr;
    bytes += row_overhead + (object != nullptr ? local_.assets.encode(*object).ByteSizeLong() : 0);
  }
  try {
    check_message_size(bytes, local_.bus);
  } catch (const Error&) {
    change.roll_back();
    throw;
  }
  entry.rollbacks.push_back(std::move(change.roll_back));
  for (const ObjectId& id : ids) local_.holdings.add_command_row(region, id, entry);
  json = change.outcome.effects.front().json;
  // The sender may read a record of the log before the answer comes.
  if (entry.is_public && bytes + json.size() + spare_bytes < local_.bus.max_bytes()) receipt.set_json(json);
  const ObjectId id = change.outcome.effects.front().object;
  if (seed.empty()) return entry;
  add_row(entry.record, Table::seeds, seed,
          first.has_remove() ? std::nullopt : std::optional(text_of(id) + command.seed_record()));
  unlogged_seeds_.insert(seed);
  entry.rollbacks.emplace_back([this, seed] { unlogged_seeds_.erase(seed); });
  return entry;
}

void CommandHandler::handle(const wire::ForwardedCommand& command) {
  const std::pair key(command.node(), command.number());
  for (const auto& [since, commands] : generations_) {
    const auto known = commands.find(key);
    if (known != commands.end() && !known->second.empty())
      local_.messenger.send(command.node(), protocol::parsed<wire::Envelope>(known->second));
    if (known != commands.end()) return;
  }
  // A command this old may be a copy that a hung NATS server has delayed, of one that was executed and then forgotten.
  if (command.after() <= generations_[1].since) return;
  generations_[0].commands[key];
  wire::Envelope envelope;
  wire::Rejection& rejection = *envelope.mutable_rejection();
  rejection.set_command(command.number());
  const Area region = Area::named(command.region()).value_or(Area());
  try {
    const bool holds = local_.writer.is_open(region) && local_.writer.terms().at(region).name == command.term();
    std::string json;
    if (std::optional<LogWriter::Entry> entry = holds ? execute(command, region, json) : std::nullopt) {
      *envelope.mutable_receipt() = entry->record.receipts(0);
      envelope.mutable_receipt()->set_json(std::move(json));
      entry->on_written = [this, key, envelope] { answer(key.first, key.second, envelope); };
      local_.writer.write(region, std::move(*entry));
      return local_.writer.send();
    }
  } catch (const Error& error) {
    rejection.set_status(server::status_of(error));
    rejection.set_failure(error.what());
  }
  answer(key.first, key.second, std::move(envelope));
}

void CommandHandler::answer(const std::string& node, std::uint64_t number, wire::Envelope envelope) {
  for (auto& [since, commands] : generations_) {
    if (const auto known = commands.find({node, number}); known != commands.end())
      known->second = envelope.SerializeAsString();
  }
  local_.messenger.send(node, std::move(envelope));
}

}  // namespace stillpoint::engine::cluster
