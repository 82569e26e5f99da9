#pragma once

#include "net/cluster/leases.h"
#include "net/cluster/presences.h"
#include "net/cluster/region_loader.h"

namespace stillpoint::engine::cluster {

/// Decides which regions this node holds. It exchanges heartbeats with the other nodes, tells `Leases` what to renew
/// and claim, splits crowded regions, transfers regions to even out the load, and ends each term that is no longer
/// safe.
///
/// A term begins only when the log shows its announcement, so that the node has by then applied every record of the
/// previous holder.
class RegionCoordinator {
 public:
  /// Whether a term ended by this node's choice, which is a transfer or a split.
  enum class Ending : std::uint8_t { planned, lost };

  RegionCoordinator(LocalNode& local, const Presences& presences, RegionLoader& loader)
      : local_(local), presences_(presences), loader_(loader) {
    loader.on_failure = [this](const Area& region, const std::string& reason) {
      end_term(region, reason, Ending::lost);
    };
  }

  /// Sets the URL that this node advertises to clients.
  void set_url(std::string url) { url_ = std::move(url); }
  /// Returns the URLs that the other nodes advertise, without those that are leaving.
  [[nodiscard]] std::vector<std::string> other_urls() const;

  /// Reads the other nodes' heartbeats, ends expired terms, and sends this node's heartbeat if it is due.
  void exchange_heartbeats();
  /// Balances the load if that is due, and gives `Leases` a new plan. A node that is not `in_sync` claims nothing.
  void plan_leases(bool in_sync);
  /// Ends each term whose lease has run out, whose record did not come back, or whose transfer is ready.
  void end_expired_terms();
  /// Handles the record with this sequence number, which has split a region or given it a new holder. While the node is
  /// `loading`, the record is history and begins no term.
  void on_region_changed(const Area& region, std::uint64_t sequence, bool loading);
  /// Rolls back whatever the term has not yet written, and stops simulating the region's objects.
  void end_term(const Area& region, std::string_view reason, Ending ending);

  /// Starts to transfer all regions to other nodes, and stops claiming any.
  void leave() { leaving_ = terms_changed_ = true; }
  [[nodiscard]] bool is_leaving() const { return leaving_; }
  [[nodiscard]] bool has_left() const {
    return local_.writer.terms().empty() && !terms_changed_ && transfers_.empty() && !leases_.has_transfers();
  }

  [[nodiscard]] std::size_t regions_taken() const { return taken_; }
  [[nodiscard]] std::size_t regions_lost() const { return lost_; }

 private:
  void receive_heartbeats();
  void send_heartbeat();
  /// `homes` has an entry for each player and movable object in the region.
  void split_if_crowded(const Area& region, std::vector<Area> homes);
  void balance();

  LocalNode& local_;
  const Presences& presences_;
  RegionLoader& loader_;
  Leases leases_{local_.streams, local_.id};
  Bus::Subscription heartbeats_{local_.bus, local_.bus.subject("beats")};

  std::string url_;
  bool leaving_ = false;
  bool terms_changed_ = false;             ///< Whether the next heartbeat is to be sent at once.
  std::map<Area, std::string> transfers_;  ///< The successors of ended terms, for the next plan.
  net::Clock::time_point heartbeat_due_;
  net::Clock::time_point balance_due_;
  /// For each term, how many entries it had written at the last heartbeat, and the smoothed number in a second.
  std::map<Area, std::pair<std::uint64_t, double>> write_rates_;
  std::size_t taken_ = 0;
  std::size_t lost_ = 0;
};

}  // namespace stillpoint::engine::cluster
