#include "formats/exports/tile_folder.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/errors.h"
#include "base/paths.h"
#include "formats/files/output_file.h"

namespace stillpoint::engine::tiles {
namespace {

namespace fs = std::filesystem;

constexpr std::u8string_view work_name = u8".stillpoint-export";
constexpr std::array<std::u8string_view, 3> export_markers{u8"layer.json", u8"tileset.json", work_name};

fs::path journal_in(const fs::path& folder) { return folder / work_name / "journal"; }

bool is_numbered(const fs::path& name) {
  return std::ranges::all_of(name.native(), [](auto letter) { return letter >= '0' && letter <= '9'; });
}

/// Removes the tiles under one of an export's numbered folders, and then the folder unless other files are in it.
/// `depth` counts the numbered folders so far: a quantized-mesh tile is in the second, and a 3D tile in the third.
void remove_tiles(const fs::path& folder, int depth) {
  for (const fs::path& path : std::vector<fs::path>(fs::directory_iterator(folder), {})) {
    const fs::path type = path.extension();
    if (fs::is_directory(fs::symlink_status(path))) {
      if (is_numbered(path.filename())) remove_tiles(path, depth + 1);
    } else if (is_numbered(path.stem()) &&
               (depth == 2 ? type == ".terrain" : depth == 3 && (type == ".glb" || type == ".json"))) {
      fs::remove(path);
    }
  }
  if (fs::is_empty(folder)) fs::remove(folder);
}

/// Removes an earlier export from a folder, and leaves all other files. The index goes first, so that no client opens a
/// half-deleted export.
void remove_export(const fs::path& folder) {
  if (std::ranges::none_of(export_markers, [&](std::u8string_view name) { return fs::exists(folder / name); })) return;
  fs::create_directories(folder / work_name);
  for (const fs::path& path : {folder / export_markers[0], folder / export_markers[1], journal_in(folder)})
    fs::remove(path);
  for (int level = 0; level <= Cell::max_level + 3; ++level) {
    if (const fs::path tiles = folder / path_from_utf8(std::to_string(level)); fs::is_directory(tiles))
      remove_tiles(tiles, 1);
  }
  fs::remove_all(folder / work_name);
}

/// Checks and creates the output folder, and returns the journal's path.
fs::path prepare(const Job& job, double tiles, double bytes_per_tile, std::size_t record_bytes) {
  const fs::path& folder = job.output;
  const fs::path journal = journal_in(folder);
  const bool resumes = Journal::belongs_to(journal, job.key);
  std::error_code failure;
  if (!resumes && fs::exists(folder, failure) && (!fs::is_directory(folder) || (!job.force && !fs::is_empty(folder)))) {
    throw_error("'{}' {}", utf8(folder),
                !fs::is_directory(folder) ? "is a file: give a folder's name"
                : fs::exists(journal) ? "has an unfinished export of another world or with other options: repeat that "
                                        "command to go on with it, or overwrite it with --force"
                                      : "exists and is not empty: choose another name, or overwrite it with --force");
  }
  const std::uintmax_t done = resumes ? fs::file_size(journal) / record_bytes : 0;
  check_disk_space(folder, (tiles - static_cast<double>(done)) * bytes_per_tile,
                   fmt::format("it has {:.0f} tiles. Choose a smaller region, or a lower --max-level", tiles));
  if (!resumes) remove_export(folder);
  if (fs::create_directories(folder / work_name, failure); failure)
    throw_error("cannot make the folder '{}': {}", utf8(folder), failure.message());
  return journal;
}

}  // namespace

TileFolder::TileFolder(const Job& job, double tiles, double bytes_per_tile, std::size_t record_bytes)
    : job_(job),
      folder_existed_(fs::exists(fs::symlink_status(job.output))),
      journal_(prepare(job, tiles, bytes_per_tile, record_bytes), job.key, record_bytes) {}

void TileFolder::make_tiles(std::size_t count, const std::function<std::string(std::size_t, int)>& make) {
  job_.workers.start("Tiles", count);
  try {
    job_.workers.map_in_order(journal_.size(), count, make,
                              [&](std::size_t /*index*/, const std::string& record) { journal_.add(record); });
  } catch (const Error&) {
    // An `Error` means bad input, which would stop a resumed export at the same place.
    remove_export(job_.output);
    if (!folder_existed_) fs::remove(job_.output);
    throw;
  }
}

void TileFolder::write(const std::string& name, std::string_view bytes, int thread) const {
  const fs::path partial = job_.output / work_name / path_from_utf8(std::to_string(thread));
  const fs::path path = job_.output / path_from_utf8(name);
  if (!(std::ofstream(partial, std::ios::binary) << bytes << std::flush)) throw write_error(path, errno, resume_advice);
  fs::create_directories(path.parent_path());
  fs::rename(partial, path);
}

void TileFolder::finish(const std::string& name, std::string_view bytes) {
  write(name, bytes);
  journal_.remove();
  fs::remove_all(job_.output / work_name);
}

}  // namespace stillpoint::engine::tiles
