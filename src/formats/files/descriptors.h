#pragma once

#include <filesystem>
#include <string>

// The operating system's file calls that the standard library lacks.
namespace stillpoint::engine {

/// Waits until an open file's data is on the disk. Returns zero, or the `errno` of the failure. A file system that does
/// not support syncing counts as a success.
int sync_to_disk(int descriptor);
/// Opens a file or a folder, and syncs it as the function above does. On Windows it fails for a folder.
int sync_to_disk(const std::filesystem::path& path);

/// Creates a file that has no name on the disk of `folder`, and returns its descriptor. Returns -1 if that fails, which
/// it always does on systems other than Linux.
int open_unnamed_file(const std::filesystem::path& folder);
/// Returns a path by which this process can open or link a file that it has open. It works only on Linux.
inline std::string descriptor_path(int descriptor) { return "/proc/self/fd/" + std::to_string(descriptor); }

}  // namespace stillpoint::engine
