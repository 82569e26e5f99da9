#pragma once

#include <map>

#include "net/cluster/object_ownership.h"
#include "net/server/persistence/storage.h"

namespace stillpoint::engine::cluster {

/// Answers questions about objects wherever they are, by asking every node about those that it holds. An answer is
/// complete once the replies cover all regions, and the question is asked again until they do.
class ObjectQueries {
 public:
  using Completion = server::Storage::PageCompletion;
  /// The home of an entry that is a player.
  static constexpr std::uint64_t no_home = UINT64_MAX;

  ObjectQueries(ClusterLink& link, const ObjectOwnership& holdings) : link_(link), holdings_(holdings) {}

  void ask(server::ObjectQuery query, Completion done);
  /// The node must already have applied the log up to the message's `after`.
  void receive(const std::string& sender, const wire::Query& message);
  void receive(const wire::Page& message);
  /// Repeats the questions that are due, and fails those that are too old.
  void update();

 private:
  struct Pending {
    server::ObjectQuery query;
    Completion done;
    net::Clock::time_point limit;
    net::Clock::time_point due{};
    std::vector<server::ObjectPage> pages{};
    std::set<std::string> regions{};
  };

  [[nodiscard]] server::ObjectPage own_page(const server::ObjectQuery& query, std::uint64_t after) const;
  [[nodiscard]] std::vector<std::string> open_regions() const;
  void start(Pending pending);
  /// Completes a question and returns true, if it has its answer.
  bool finish(Pending& pending) const;

  ClusterLink& link_;
  const ObjectOwnership& holdings_;
  std::map<std::uint64_t, Pending> pending_;
  std::uint64_t last_ = 0;
};

}  // namespace stillpoint::engine::cluster
