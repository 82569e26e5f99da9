#pragma once

#include "net/cluster/presences.h"

namespace stillpoint::engine::cluster {

/// Throws an `HttpError` unless a command or a record of this size fits in one NATS message.
void check_message_size(std::size_t bytes, const Bus& bus);

/// Executes the commands that nodes forward to the regions that this node holds. It is the receiving end of
/// `CommandRouter`.
///
/// A command that succeeds becomes one entry of its region's log, together with a receipt, which is also
/// sent to the sender once the entry is written. A command that fails is
/// answered with a `wire::Rejection`. Senders repeat commands, so the handler remembers the recent ones and executes
/// each at most once.
class CommandHandler {
 public:
  CommandHandler(LocalNode& local, Presences& presences) : local_(local), presences_(presences) {}

  /// The node must already have applied the log up to `command.after()`.
  void handle(const wire::ForwardedCommand& command);
  /// Returns the record that collects the rows of the command being executed, or null between commands.
  [[nodiscard]] wire::Record* open_record() const { return open_record_; }
  void on_seed_logged(const std::string& key) { unlogged_seeds_.erase(key); }
  /// Forgets the commands that arrived before the previous call.
  void start_generation() { generations_[1] = std::exchange(generations_[0], {local_.reader.applied()}); }

 private:
  /// The commands that have arrived since a record of the log, by sender and number, each with its answer once it has
  /// one.
  struct Generation {
    std::uint64_t since = 0;
    std::map<std::pair<std::string, std::uint64_t>, std::string> commands;
  };

  /// Returns what to write to the log, or nothing if the command's object has moved to another region. `json` is set
  /// to the object after a JSON patch.
  std::optional<LogWriter::Entry> execute(const wire::ForwardedCommand& command, const Area& region, std::string& json);

  /// Sends the answer to a command, and keeps it for a sender that repeats the command.
  void answer(const std::string& node, std::uint64_t number, wire::Envelope envelope);

  LocalNode& local_;
  Presences& presences_;
  wire::Record* open_record_ = nullptr;
  std::set<std::string> unlogged_seeds_;   ///< The keys of the seeds that are changed in memory but not yet in the log.
  std::array<Generation, 2> generations_;  ///< The current generation, and then the previous one.
};

}  // namespace stillpoint::engine::cluster
