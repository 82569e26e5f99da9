#pragma once

#include "base/random.h"
#include "ground/edits/edit.h"

namespace stillpoint::engine::terrain {

/// Edits in the order of their sequence numbers, in a persistent treap. Adding or removing an edit takes logarithmic
/// time, and returns a new log that shares most of its nodes with this one.
class EditLog {
 public:
  using Shared = std::shared_ptr<const Edit>;

  /// The edit replaces any that has its sequence number.
  [[nodiscard]] EditLog with(const Shared& edit) const {
    const std::uint64_t key = edit->grading.sequence;
    return EditLog(joined(joined(below(root_, key), std::make_shared<Node>(Node{edit})), above(root_, key)));
  }
  [[nodiscard]] EditLog without(std::uint64_t sequence) const {
    return EditLog(joined(below(root_, sequence), above(root_, sequence)));
  }

  /// Returns null if there is no such edit.
  [[nodiscard]] Shared find(std::uint64_t sequence) const {
    const Node* node = root_.get();
    while (node != nullptr && node->key() != sequence)
      node = (sequence < node->key() ? node->earlier : node->later).get();
    return node != nullptr ? node->edit : nullptr;
  }
  /// Returns the highest sequence number, or zero.
  [[nodiscard]] std::uint64_t last() const {
    const Node* node = root_.get();
    while (node != nullptr && node->later) node = node->later.get();
    return node != nullptr ? node->key() : 0;
  }
  /// Calls `visit(edit)` for each edit from the sequence number `first` on, in order.
  template <class Visit>
  void for_each(std::uint64_t first, const Visit& visit) const {
    walk(root_.get(), first, visit);
  }
  [[nodiscard]] bool is(const EditLog& other) const { return root_ == other.root_; }

  EditLog() = default;

 private:
  struct Node;
  using Pointer = std::shared_ptr<const Node>;
  struct Node {
    Shared edit;
    Pointer earlier{};
    Pointer later{};

    [[nodiscard]] std::uint64_t key() const { return edit->grading.sequence; }
    [[nodiscard]] std::uint64_t priority() const { return Hasher().add_bits(key()).value(); }
  };

  explicit EditLog(Pointer root) : root_(std::move(root)) {}

  static Pointer below(const Pointer& node, std::uint64_t key) {
    if (!node) return node;
    if (node->key() >= key) return below(node->earlier, key);
    const Pointer later = below(node->later, key);
    return later == node->later ? node : std::make_shared<Node>(Node{node->edit, node->earlier, later});
  }
  static Pointer above(const Pointer& node, std::uint64_t key) {
    if (!node) return node;
    if (node->key() <= key) return above(node->later, key);
    const Pointer earlier = above(node->earlier, key);
    return earlier == node->earlier ? node : std::make_shared<Node>(Node{node->edit, earlier, node->later});
  }
  static Pointer joined(const Pointer& first, const Pointer& second) {
    if (!first || !second) return first ? first : second;
    return std::make_shared<Node>(first->priority() > second->priority()
                                      ? Node{first->edit, first->earlier, joined(first->later, second)}
                                      : Node{second->edit, joined(first, second->earlier), second->later});
  }
  template <class Visit>
  static void walk(const Node* node, std::uint64_t first, const Visit& visit) {
    for (; node != nullptr; node = node->later.get()) {
      if (node->key() < first) continue;
      walk(node->earlier.get(), first, visit);
      visit(node->edit);
    }
  }

  Pointer root_;
};

}  // namespace stillpoint::engine::terrain
