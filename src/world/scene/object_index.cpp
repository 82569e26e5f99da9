#include "world/scene/object_index.h"

#include <algorithm>
#include <utility>

namespace stillpoint::engine {
namespace {

constexpr std::size_t leaf_entries = 12;
/// Cells of a meter do not split.
constexpr int least_bit = 16;

}  // namespace

bool ObjectIndex::holds(const Position& position) const {
  const auto fits = [this](std::int64_t units) { return (units < 0 ? ~units : units) >> level_ == 0; };
  return fits(position.x) && fits(position.y) && fits(position.z);
}

int ObjectIndex::octant_of(const Position& position, int bit) const {
  const auto side = [&](std::int64_t units) {
    return static_cast<int>(((static_cast<std::uint64_t>(units) + (std::uint64_t{1} << level_)) >> bit) & 1);
  };
  return side(position.x) | side(position.y) << 1 | side(position.z) << 2;
}

void ObjectIndex::insert(const Entry& entry) {
  if (!holds(entry.position)) {
    std::vector<Entry> all;
    dissolve(0, all);
    while (!holds(entry.position)) ++level_;
    for (const Entry& old : all) insert(0, level_, old);
  }
  insert(0, level_, entry);
}

void ObjectIndex::insert(int index, int bit, const Entry& entry) {
  Node& node = nodes_[index];
  if (!node.split && node.count == leaf_entries && bit >= least_bit) {
    const std::vector<Entry> entries = std::exchange(node, {.split = true}).entries;
    for (const Entry& old : entries) insert(index, bit, old);
    insert(index, bit, entry);
    return;
  }
  ++node.count;
  node.reach = std::max(node.reach, entry.reach);
  if (!node.split) {
    node.entries.push_back(entry);
    return;
  }
  const int octant = octant_of(entry.position, bit);
  if (node.children[octant] == 0) {
    if (spare_.empty()) {
      spare_.push_back(static_cast<int>(nodes_.size()));
      nodes_.emplace_back();
    }
    nodes_[index].children[octant] = spare_.back();
    spare_.pop_back();
  }
  insert(nodes_[index].children[octant], bit - 1, entry);
}

void ObjectIndex::erase(const Entry& entry) { erase(0, level_, entry); }

void ObjectIndex::erase(int index, int bit, const Entry& entry) {
  Node& node = nodes_[index];
  const std::size_t count = node.count - 1;
  if (node.split && count > leaf_entries / 2) {
    erase(node.children[octant_of(entry.position, bit)], bit - 1, entry);
    node.reach = 0.0;
    for (const int child : node.children) node.reach = std::max(node.reach, child == 0 ? 0.0 : nodes_[child].reach);
  } else {
    std::vector<Entry> entries;
    dissolve(index, entries);
    std::erase_if(entries, [&](const Entry& other) { return other.id == entry.id; });
    for (const Entry& other : entries) node.reach = std::max(node.reach, other.reach);
    node.entries = std::move(entries);
  }
  node.count = count;
}

void ObjectIndex::dissolve(int index, std::vector<Entry>& entries) {
  const Node node = std::exchange(nodes_[index], {});
  entries.insert(entries.end(), node.entries.begin(), node.entries.end());
  for (const int child : node.children) {
    if (child == 0) continue;
    dissolve(child, entries);
    spare_.push_back(child);
  }
}

void ObjectIndex::move(const Entry& entry, const Position& to) {
  int index = 0;
  bool stays = holds(to);
  for (int bit = level_; stays && nodes_[index].split; --bit) {
    const int octant = octant_of(entry.position, bit);
    stays = octant == octant_of(to, bit);
    index = nodes_[index].children[octant];
  }
  if (stays) {
    std::ranges::find(nodes_[index].entries, entry.id, &Entry::id)->position = to;
  } else {
    erase(entry);
    insert({entry.id, to, entry.reach});
  }
}

}  // namespace stillpoint::engine
