#include "net/cluster/command_handler.h"

#include <fmt/format.h>

#include "net/server/http_error.h"

namespace stillpoint::engine::cluster {

using store::Table;

void check_message_size(std::size_t bytes, const Bus& bus) {
  // This leaves room for a record's header and a receipt, and for an object's row to grow as the object moves.
  constexpr std::size_t spare_bytes = 1024;
  if (bytes + spare_bytes > bus.max_bytes())
    throw server::HttpError(413, fmt::format("that is past the limit of {} bytes that NATS's max_payload sets",
                                             bus.max_bytes() - spare_bytes));
}

std::optional<LogWriter::Entry> CommandHandler::execute(const wire::ForwardedCommand& command, const Area& region) {
  LogWriter::Entry entry;
  wire::Receipt& receipt = *entry.record.add_receipts();
  receipt.set_node(command.node());
  receipt.set_command(command.number());
  presences_.add_rows(command, entry.record);
  const std::string& seed = command.seed();
  if (!command.has_request()) return entry;
  if (!seed.empty()) {
    // Every node that starts from a changed file sends the same commands, and only the first is executed.
    const std::optional<std::string> row = local_.storage.store().read(Table::seeds, seed);
    const wire::Request& request = command.request();
    const bool is_done = request.has_change() ? row == request.change().id() + command.seed_record()
                                              : row.has_value() == request.has_add();
    if (is_done || unlogged_seeds_.contains(seed)) return entry;
  }
  if (const std::optional<ObjectId> id = server::target_of(command.request())) {
    if (local_.ownership.is_departing(*id) || local_.ownership.region_of(local_.world.objects.at(*id)) != region)
      return std::nullopt;
  }

  server::CommandExecutor::Change change;
  {
    open_record_ = &entry.record;
    const std::shared_ptr<void> reset(nullptr, [this](void* /*none*/) { open_record_ = nullptr; });
    change = local_.executor.execute(
        {{command.account(), command.admin()}, command.request(), command.patch(), command.file_parts()});
  }
  const ObjectId id = change.outcome.object;
  try {
    const Object* const object = local_.world.objects.find(id);
    check_message_size(
        entry.record.ByteSizeLong() + (object != nullptr ? local_.assets.encode(*object).ByteSizeLong() : 0),
        local_.bus);
  } catch (const Error&) {
    change.roll_back();
    throw;
  }
  entry.rollbacks.push_back(std::move(change.roll_back));
  receipt.set_edit(change.outcome.edit);
  if (!change.outcome.moved.added.empty()) protocol::encode(change.outcome.moved, *receipt.mutable_volumes());
  if (!id) return entry;
  receipt.set_object(text_of(id));
  local_.ownership.add_command_row(region, id, entry);
  if (seed.empty()) return entry;
  add_row(entry.record, Table::seeds, seed,
          command.request().has_remove() ? std::nullopt : std::optional(text_of(id) + command.seed_record()));
  unlogged_seeds_.insert(seed);
  entry.rollbacks.emplace_back([this, seed] { unlogged_seeds_.erase(seed); });
  return entry;
}

void CommandHandler::handle(const wire::ForwardedCommand& command) {
  const std::pair key(command.node(), command.number());
  for (const auto& [since, commands] : generations_) {
    const auto known = commands.find(key);
    if (known != commands.end() && !known->second.empty()) local_.messenger.send(command.node(), known->second);
    if (known != commands.end()) return;
  }
  // A command this old may be a copy that a hung NATS server has delayed, of one that was executed and then forgotten.
  if (command.after() <= generations_[1].since) return;
  std::string& answer = generations_[0].commands[key];
  wire::Envelope envelope;
  wire::Rejection& rejection = *envelope.mutable_rejection();
  rejection.set_command(command.number());
  const Area region = Area::named(command.region()).value_or(Area());
  try {
    const bool holds = local_.writer.is_open(region) && local_.writer.terms().at(region).name == command.term();
    if (std::optional<LogWriter::Entry> entry = holds ? execute(command, region) : std::nullopt) {
      local_.writer.write(region, std::move(*entry));
      return local_.writer.send();
    }
  } catch (const Error& error) {
    rejection.set_status(server::status_of(error));
    rejection.set_failure(error.what());
  }
  answer = envelope.SerializeAsString();
  local_.messenger.send(command.node(), answer);
}

}  // namespace stillpoint::engine::cluster
