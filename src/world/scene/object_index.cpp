#include "world/scene/object_index.h"

#include <algorithm>
#include <utility>

namespace stillpoint::engine {
namespace {

constexpr std::size_t max_leaf_entries = 12;
/// Nodes that are 4 mm wide split by the entries' ids, so that many objects on one spot make no long list.
constexpr int min_position_bit = 8;
constexpr int min_split_bit = min_position_bit - 20;

}  // namespace

int ObjectIndex::octant_of(const Entry& entry, int bit) const {
  if (bit < min_position_bit) return static_cast<int>(entry.id.serial >> 3 * (min_position_bit - 1 - bit) & 7);
  const Position& position = entry.position;
  const auto side = [&](std::int64_t units) {
    return static_cast<int>(((static_cast<std::uint64_t>(units) + (std::uint64_t{1} << level_)) >> bit) & 1);
  };
  return side(position.x) | side(position.y) << 1 | side(position.z) << 2;
}

void ObjectIndex::insert(const Entry& entry) {
  if (!fits(entry.position, level_)) {
    std::vector<Entry> all;
    collapse(0, all);
    while (!fits(entry.position, level_)) ++level_;
    for (const Entry& old : all) insert(0, level_, old);
  }
  insert(0, level_, entry);
}

void ObjectIndex::insert(int index, int bit, const Entry& entry) {
  Node& node = nodes_[index];
  if (!node.split && node.count == max_leaf_entries && bit >= min_split_bit) {
    const std::vector<Entry> entries = std::exchange(node, {.split = true}).entries;
    for (const Entry& old : entries) insert(index, bit, old);
    insert(index, bit, entry);
    return;
  }
  ++node.count;
  node.fixed_count += entry.fixed ? 1 : 0;
  node.max_radius = std::max(node.max_radius, entry.reach);
  if (!node.split) {
    node.entries.push_back(entry);
    return;
  }
  const int octant = octant_of(entry, bit);
  if (node.children[octant] == 0) {
    if (free_nodes_.empty()) {
      free_nodes_.push_back(static_cast<int>(nodes_.size()));
      nodes_.emplace_back();
    }
    nodes_[index].children[octant] = free_nodes_.back();
    free_nodes_.pop_back();
  }
  insert(nodes_[index].children[octant], bit - 1, entry);
}

void ObjectIndex::erase(const Entry& entry) { erase(0, level_, entry); }

void ObjectIndex::erase(int index, int bit, const Entry& entry) {
  Node& node = nodes_[index];
  const std::size_t count = node.count - 1;
  const std::size_t fixed_count = node.fixed_count - (entry.fixed ? 1 : 0);
  if (node.split && count > max_leaf_entries / 2) {
    erase(node.children[octant_of(entry, bit)], bit - 1, entry);
    node.max_radius = 0.0;
    for (const int child : node.children)
      node.max_radius = std::max(node.max_radius, child == 0 ? 0.0 : nodes_[child].max_radius);
  } else {
    std::vector<Entry> entries;
    collapse(index, entries);
    std::erase_if(entries, [&](const Entry& other) { return other.id == entry.id; });
    for (const Entry& other : entries) node.max_radius = std::max(node.max_radius, other.reach);
    node.entries = std::move(entries);
  }
  node.count = count;
  node.fixed_count = fixed_count;
}

void ObjectIndex::collapse(int index, std::vector<Entry>& entries) {
  const Node node = std::exchange(nodes_[index], {});
  entries.insert(entries.end(), node.entries.begin(), node.entries.end());
  for (const int child : node.children) {
    if (child == 0) continue;
    collapse(child, entries);
    free_nodes_.push_back(child);
  }
}

void ObjectIndex::move(const Entry& entry, const Position& to) {
  const Entry moved{entry.id, to, entry.reach, entry.fixed};
  int index = 0;
  bool stays = fits(to, level_);
  for (int bit = level_; stays && nodes_[index].split; --bit) {
    const int octant = octant_of(entry, bit);
    stays = octant == octant_of(moved, bit);
    index = nodes_[index].children[octant];
  }
  if (stays) {
    std::ranges::find(nodes_[index].entries, entry.id, &Entry::id)->position = to;
  } else {
    erase(entry);
    insert(moved);
  }
}

}  // namespace stillpoint::engine
