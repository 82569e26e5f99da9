#pragma once

#include <exception>
#include <map>

#include "api/world/state.h"
#include "net/server/server.h"
#include "stillpoint/server.h"

namespace stillpoint {

/// Puts a server's questions to the application's game, in the public types, and takes the answers back. The world's
/// write lock is held when it is called, and it releases that while the game's callbacks run.
class GameAdapter {
 public:
  GameAdapter(WorldState& shared, engine::server::Server& server) : shared_(shared), server_(server) {}

  void on_request(std::function<void(Request&)> decide);
  /// Makes `take_results` report the requests, even if the game does not decide on them.
  void follow_requests();
  void on_move(std::function<void(PlayerMove&)> decide);

  std::vector<RequestResult> take_results() { return std::exchange(results_, {}); }
  /// Throws whatever a callback has thrown since the last call.
  void rethrow();

 private:
  /// Runs a callback of the game. Returns false if it has thrown, in which case the server is stopping.
  bool call(const std::function<void()>& callback);
  void review(const engine::server::Command& command, engine::server::Proposal& proposal);
  void review_moves(std::span<engine::server::ReviewedMove> moves);
  void report(std::uint64_t number, const engine::server::Outcome& outcome);
  /// Returns the engine's object for a description that the game may have changed.
  [[nodiscard]] engine::Object revised(const engine::Object& original, const Object& object) const;

  WorldState& shared_;
  engine::server::Server& server_;
  std::function<void(Request&)> decide_request_;
  std::function<void(PlayerMove&)> decide_move_;
  std::map<std::uint64_t, std::vector<Request>>
      allowed_;  ///< By the number of the command, until its outcome is known.
  std::vector<RequestResult> results_;
  std::exception_ptr failure_;
};

}  // namespace stillpoint
