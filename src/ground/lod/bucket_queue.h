#pragma once

#include <algorithm>
#include <array>
#include <vector>

namespace stillpoint::engine {

/// A bucket priority queue of small non-negative integers. Each rank has a doubly linked list, so adding, moving or
/// removing an item takes constant time.
class BucketQueue {
 public:
  static constexpr int ranks = 512;
  static constexpr int none = -1;

  BucketQueue() { heads_.fill(none); }

  /// Adds an item, or moves it to another rank.
  void put(int item, int rank) {
    if (item >= std::ssize(links_)) links_.resize(item + 1);
    if (links_[item].rank == rank) return;
    remove(item);
    links_[item] = {none, heads_[rank], rank};
    if (heads_[rank] != none) links_[heads_[rank]].previous = item;
    heads_[rank] = item;
    lowest_ = std::min(lowest_, rank);
    highest_ = std::max(highest_, rank);
  }

  /// Does nothing if the item is not in the queue.
  void remove(int item) {
    if (item < 0 || item >= std::ssize(links_) || links_[item].rank == none) return;
    Link& link = links_[item];
    (link.previous == none ? heads_[link.rank] : links_[link.previous].next) = link.next;
    if (link.next != none) links_[link.next].previous = link.previous;
    link = {};
  }

  /// These return the highest and the lowest rank that has an item. For an empty queue, they return -1 and `ranks`.
  int highest() {
    while (highest_ >= 0 && heads_[highest_] == none) --highest_;
    return highest_;
  }
  int lowest() {
    while (lowest_ < ranks && heads_[lowest_] == none) ++lowest_;
    return lowest_;
  }
  [[nodiscard]] int first_of(int rank) const { return heads_[rank]; }

 private:
  struct Link {
    int previous = none;
    int next = none;
    int rank = none;
  };

  std::array<int, ranks> heads_{};
  std::vector<Link> links_;
  int lowest_ = ranks;
  int highest_ = -1;
};

}  // namespace stillpoint::engine
