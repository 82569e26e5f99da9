#include "formats/gis/unnamed_file.h"

#include <cerrno>
#include <cstdlib>

#include <fcntl.h>
#include <unistd.h>

#include "base/paths.h"
#include "formats/files/descriptors.h"
#include "formats/files/output_file.h"

namespace stillpoint::engine::gis {

UnnamedFile::UnnamedFile(std::filesystem::path destination) : destination_(std::move(destination)) {
  namespace fs = std::filesystem;
  OutputFile::check(destination_);
  const fs::path folder = fs::is_other(destination_) ? fs::temp_directory_path()
                                                     : fs::weakly_canonical(fs::absolute(destination_)).parent_path();
  descriptor_ = open_unnamed_file(folder);
  if (descriptor_ >= 0) return;
  // Some file systems, such as NFS and FAT, can only create named files, so the name is removed at once.
  std::string name = utf8(folder / "stillpoint-XXXXXX");
  descriptor_ = ::mkstemp(name.data());
  check_written(descriptor_ >= 0);
  ::unlink(name.c_str());
}

UnnamedFile::~UnnamedFile() { ::close(descriptor_); }

std::string UnnamedFile::path() const { return descriptor_path(descriptor_); }

void UnnamedFile::check_written(bool good) const {
  if (!good) throw write_error(destination_, errno);
}

void UnnamedFile::publish() const {
  // The slow sync happens while the file still has no name, so an interruption leaves nothing behind.
  if (const int error = sync_to_disk(descriptor_)) throw write_error(destination_, error);
  OutputFile file(destination_);
  bool linked = false;
  if (!std::filesystem::is_other(destination_)) {
    // A hard link cannot replace a file. The link is therefore renamed over the temporary file, which `commit` then
    // renames.
    const std::filesystem::path& partial = file.partial_path();
    const std::string link = utf8(partial) + ".link";
    linked = ::linkat(AT_FDCWD, path().c_str(), AT_FDCWD, link.c_str(), AT_SYMLINK_FOLLOW) == 0;
    if (linked) std::filesystem::rename(link, partial);
  }
  if (!linked) file.stream() << std::ifstream(path(), std::ios::binary).rdbuf();
  file.commit();
}

}  // namespace stillpoint::engine::gis
