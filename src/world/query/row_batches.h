#pragma once

#include <algorithm>
#include <ostream>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/thread_pool.h"
#include "formats/text/csv.h"
#include "formats/text/point_list.h"

// Copies the rows of a point list to a CSV stream with added columns, using all threads and bounded memory.
namespace stillpoint::engine::row_batches {

/// A batch ends once the input text of its rows is this long.
inline constexpr std::size_t max_bytes = 1 << 20;

/// Appends the fields of the list's current row, each followed by a comma.
inline void append_fields(std::string& text, const PointList& list) {
  for (const std::string& field : list.fields()) {
    append_field(text, field);
    text += ',';
  }
}

/// Writes the header and all rows, in their input order. An input column with the name of an added one gets the prefix
/// `input_`. `read(batch)` runs on the calling thread and returns false at the end of the list. `finish(batch)` runs on
/// the pool and sets the batch's `text`.
template <class Batch, class Read, class Finish>
void write(const PointList& list, std::span<const std::string_view> added, ThreadPool& pool, std::ostream& output,
           const Read& read, const Finish& finish) {
  std::string header;
  for (const std::string& name : list.header()) {
    append_field(header, std::ranges::find(added, name) == added.end() ? name : "input_" + name);
    header += ',';
  }
  for (const std::string_view name : added) header.append(name) += name == added.back() ? '\n' : ',';

  std::vector<Batch> batches(4 * static_cast<std::size_t>(pool.threads()));
  for (bool more = true; more && output;) {
    int count = 0;
    while (more && count < std::ssize(batches)) more = read(batches[count++]);
    pool.for_each(count, [&](int index, int /*thread*/) { finish(batches[index]); });
    // The header is written only now, so that a short file with a bad row prints nothing.
    output << std::exchange(header, {});
    for (int index = 0; index < count; ++index) output << batches[index].text;
  }
}

}  // namespace stillpoint::engine::row_batches
