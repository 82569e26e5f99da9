#pragma once

#include <algorithm>
#include <vector>

namespace stillpoint::engine {

/// Adds a value to a max-heap of the `count` smallest values seen so far. Returns whether the heap is full, in which
/// case a search can skip anything larger than the heap's front.
template <class Value>
bool keep_least(std::vector<Value>& heap, const Value& value, std::size_t count) {
  heap.push_back(value);
  std::push_heap(heap.begin(), heap.end());
  if (heap.size() > count) {
    std::pop_heap(heap.begin(), heap.end());
    heap.pop_back();
  }
  return heap.size() == count;
}

}  // namespace stillpoint::engine
