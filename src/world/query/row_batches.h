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

/// A batch of rows that one thread processes. `Row` holds the values that are parsed from an input row.
template <class Row>
struct Batch {
  std::vector<Row> rows;
  std::string fields;             ///< The input text of all rows, with a comma after each field.
  std::vector<std::size_t> ends;  ///< Where each row ends in `fields`.
  std::string text;               ///< The output.

  /// Refills the batch, and returns false at the end of the list.
  template <class ReadRow>
  bool read(PointList& list, std::size_t max_rows, const ReadRow& read_row) {
    rows.clear();
    fields.clear();
    ends.clear();
    text.clear();
    while (rows.size() < max_rows && fields.size() < max_bytes) {
      if (!list.next()) return false;
      rows.push_back(read_row());
      for (const std::string& field : list.fields()) {
        append_field(fields, field);
        fields += ',';
      }
      ends.push_back(fields.size());
    }
    return true;
  }

  /// Begins a line of the output with a row's input fields. The added columns and the newline must follow.
  void begin_line(std::size_t row) {
    const std::size_t start = row == 0 ? 0 : ends[row - 1];
    text.append(fields, start, ends[row] - start);
  }
};

/// Writes the header and all rows, in their input order. An input column with the name of an added one gets the prefix
/// `input_`. `read_row()` runs on the calling thread and parses the list's current row. `finish(batch)` runs on the
/// pool and writes the `text` of a batch of up to `max_rows` rows.
template <class Row, class ReadRow, class Finish>
void write(PointList& list, std::span<const std::string_view> added, std::size_t max_rows, ThreadPool& pool,
           std::ostream& output, const ReadRow& read_row, const Finish& finish) {
  std::string header;
  for (const std::string& name : list.header()) {
    append_field(header, std::ranges::find(added, name) == added.end() ? name : "input_" + name);
    header += ',';
  }
  for (const std::string_view name : added) header.append(name) += name == added.back() ? '\n' : ',';

  std::vector<Batch<Row>> batches(4 * static_cast<std::size_t>(pool.threads()));
  for (bool more = true; more && output;) {
    int count = 0;
    while (more && count < std::ssize(batches)) more = batches[count++].read(list, max_rows, read_row);
    pool.for_each(count, [&](int index, int /*thread*/) { finish(batches[index]); });
    // The header is written only now, so that a short file with a bad row prints nothing.
    output << std::exchange(header, {});
    for (int index = 0; index < count; ++index) output << batches[index].text;
  }
}

}  // namespace stillpoint::engine::row_batches
