#pragma once

#include "net/cluster/follower.h"
#include "net/cluster/regions.h"
#include "net/server/storage.h"

namespace stillpoint::engine::cluster {

/// Gets a node's errands done by the holders of their regions, each exactly once.
///
/// An errand is for one tenure. Its receipt is in the same record as what it did, so if the log shows another tenure
/// and no receipt, it was not done and never will be, and is sent anew.
class Dispatcher {
 public:
  using Mail = std::function<void(const std::string& node, std::string letter)>;

  /// `route` gives an errand's region, or throws an `Error` that refuses it.
  Dispatcher(Mail mail, const Follower& follower, const Regions& regions, std::string node,
             std::function<Area(const wire::Errand&)> route)
      : mail_(std::move(mail)),
        follower_(follower),
        regions_(regions),
        node_(std::move(node)),
        route_(std::move(route)) {}

  void send(wire::Errand errand, server::Done done);
  void take(const wire::Receipt& receipt);
  void take(const wire::Verdict& verdict);
  /// Sends what is due, and ends what is too old.
  void tend();
  /// The node has missed some of the log, and any receipts in it.
  void give_up();
  [[nodiscard]] bool is_idle() const { return errands_.empty(); }

 private:
  struct Pending {
    wire::Errand errand;  ///< It has a tenure for as long as that may do it.
    server::Done done;
    net::Clock::time_point limit;
    net::Clock::time_point due;
    Area region;
  };

  void tend(std::uint64_t number, net::Clock::time_point now);
  void finish(std::uint64_t number, const server::Outcome& outcome);
  std::uint64_t renumber(std::uint64_t number);

  Mail mail_;
  const Follower& follower_;
  const Regions& regions_;
  std::string node_;
  std::function<Area(const wire::Errand&)> route_;
  std::map<std::uint64_t, Pending> errands_;
  std::uint64_t last_ = 0;
};

}  // namespace stillpoint::engine::cluster
