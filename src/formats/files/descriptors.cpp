#include "formats/files/descriptors.h"

#include <cerrno>

#include <fcntl.h>
#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace stillpoint::engine {

int sync_to_disk(int descriptor) {
#ifdef _WIN32
  return ::_commit(descriptor) == 0 ? 0 : errno;
#else
  return ::fsync(descriptor) == 0 || errno == EINVAL || errno == ENOTSUP ? 0 : errno;
#endif
}

int sync_to_disk(const std::filesystem::path& path) {
#ifdef _WIN32
  // Windows can flush only a file that is open for writing.
  const int descriptor = ::_wopen(path.c_str(), _O_WRONLY | _O_NOINHERIT);
#else
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
#endif
  if (descriptor < 0) return errno;
  const int error = sync_to_disk(descriptor);
  ::close(descriptor);
  return error;
}

int open_unnamed_file([[maybe_unused]] const std::filesystem::path& folder) {
#ifdef O_TMPFILE
  return ::open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
#else
  return -1;
#endif
}

}  // namespace stillpoint::engine
