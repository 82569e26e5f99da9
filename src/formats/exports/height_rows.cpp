#include "formats/exports/height_rows.h"

#include <algorithm>

#include "base/errors.h"
#include "base/little_endian.h"
#include "base/paths.h"
#include "formats/files/output_file.h"

namespace stillpoint::engine::tiles {
namespace {

constexpr std::size_t run_samples = 4096;

std::filesystem::path checked_path(const Job& job, const glm::ivec2& size, double output_bytes) {
  // The file is not hidden, so that a user who abandons the export can see what takes up the disk.
  const std::filesystem::path path = path_from_utf8(utf8(job.output) + ".unfinished-export");
  const double kept = Journal::belongs_to(path, job.key) ? static_cast<double>(std::filesystem::file_size(path)) : 0.0;
  check_disk_space(job.output, output_bytes + 4.0 * size.x * size.y - kept,
                   "choose a smaller region, or a coarser resolution");
  return path;
}

}  // namespace

glm::ivec2 steps_across(const Region& region, double resolution, int limit, std::string_view advice) {
  const glm::dvec2 steps = glm::max(glm::round(region.meters() / resolution), 1.0);
  if (std::max(steps.x, steps.y) <= limit) return steps;
  throw_error("that is {:.0f} by {:.0f} steps, whose heights would take {}, and the limit is {} a side: {}", steps.x,
              steps.y, format_byte_size(4.0 * steps.x * steps.y), limit, advice);
}

HeightRows::HeightRows(const Job& job, const glm::ivec2& size, double output_bytes, const Place& place)
    : size_(size), journal_(checked_path(job, size, output_bytes), job.key, sizeof(float)) {
  const std::size_t start = journal_.size();
  const auto columns = static_cast<std::size_t>(size.x);
  const std::size_t total = columns * size.y;
  const std::size_t runs = (total - std::min(start, total) + run_samples - 1) / run_samples;
  const std::size_t done = start / run_samples;
  const auto sample = [&](std::size_t run, int thread) {
    const std::size_t first = start + (run - done) * run_samples;
    std::vector<Site> sites(std::min(run_samples, total - first));
    for (std::size_t k = 0, count = 0; k < sites.size(); k += count) {
      const std::size_t column = (first + k) % columns;
      count = std::min(columns - column, sites.size() - k);
      place(static_cast<int>((first + k) / columns), static_cast<int>(column), thread,
            std::span(sites).subspan(k, count));
    }
    const std::vector<double> heights = surface_heights(job.ground, job.sea, sites);
    return std::string(bytes_of(std::vector<float>(heights.begin(), heights.end())));
  };
  job.workers.start("Sampling", done + runs);
  try {
    job.workers.map_in_order(done, done + runs, sample,
                             [&](std::size_t /*run*/, const std::string& bytes) { journal_.add(bytes); });
  } catch (const Error&) {
    // An `Error` means bad input, which would stop a resumed export at the same place.
    journal_.remove();
    throw;
  }
}

HeightRows::HeightRows(const Job& job, const glm::ivec2& size, double output_bytes)
    : HeightRows(job, size, output_bytes, [&](int row, int column, int /*thread*/, std::span<Site> sites) {
        for (Site& site : sites) site = job.region.site(column++ / (size.x - 1.0), 1.0 - row / (size.y - 1.0));
      }) {}

void HeightRows::read(int first, std::span<float> heights) {
  journal_.read(static_cast<std::size_t>(first) * size_.x, heights.data(), heights.size_bytes());
}

Range HeightRows::range() {
  Range all = Range::none();
  std::vector<float> heights(size_.x);
  for (int row = 0; row < size_.y; ++row) {
    read(row, heights);
    for (const float height : heights) all.include(height);
  }
  return all;
}

}  // namespace stillpoint::engine::tiles
