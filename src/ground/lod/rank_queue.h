#pragma once

#include <algorithm>
#include <array>
#include <vector>

namespace stillpoint::engine {

/// A priority queue of small numbers, with a list for each rank: to add, move or remove one takes constant time.
class RankQueue {
 public:
  static constexpr int ranks = 512;
  static constexpr int none = -1;

  RankQueue() { firsts_.fill(none); }

  void put(int item, int rank) {
    if (item >= std::ssize(links_)) links_.resize(item + 1);
    if (links_[item].rank == rank) return;
    remove(item);
    links_[item] = {none, firsts_[rank], rank};
    if (firsts_[rank] != none) links_[firsts_[rank]].previous = item;
    firsts_[rank] = item;
    lowest_ = std::min(lowest_, rank);
    highest_ = std::max(highest_, rank);
  }

  /// It need not be there.
  void remove(int item) {
    if (item < 0 || item >= std::ssize(links_) || links_[item].rank == none) return;
    Link& link = links_[item];
    (link.previous == none ? firsts_[link.rank] : links_[link.previous].next) = link.next;
    if (link.next != none) links_[link.next].previous = link.previous;
    link = {};
  }

  /// The ranks that have items. An empty queue's are -1 and `ranks`.
  int highest() {
    while (highest_ >= 0 && firsts_[highest_] == none) --highest_;
    return highest_;
  }
  int lowest() {
    while (lowest_ < ranks && firsts_[lowest_] == none) ++lowest_;
    return lowest_;
  }
  [[nodiscard]] int first_of(int rank) const { return firsts_[rank]; }

 private:
  struct Link {
    int previous = none;
    int next = none;
    int rank = none;
  };

  std::array<int, ranks> firsts_{};
  std::vector<Link> links_;
  int lowest_ = ranks;
  int highest_ = -1;
};

}  // namespace stillpoint::engine
