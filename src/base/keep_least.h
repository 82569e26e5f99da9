#pragma once

#include <algorithm>
#include <vector>

namespace stillpoint::engine {

/// Adds to a heap of the `count` least things so far. Says whether it is full: its front then bounds the search.
template <class Thing>
bool keep_least(std::vector<Thing>& heap, const Thing& thing, std::size_t count) {
  heap.push_back(thing);
  std::push_heap(heap.begin(), heap.end());
  if (heap.size() > count) {
    std::pop_heap(heap.begin(), heap.end());
    heap.pop_back();
  }
  return heap.size() == count;
}

}  // namespace stillpoint::engine
