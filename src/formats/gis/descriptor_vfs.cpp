// An SQLite virtual file system (VFS) in which a database's name is the number of an open file descriptor. SQLite's
// default VFS cannot open a file that has no name. This one has no locks and no journals.

#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>

#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/gis/unnamed_file.h"

namespace stillpoint::engine::gis {
namespace {

struct DescriptorFile {
  sqlite3_file base;
  int descriptor;
};

int descriptor_of(sqlite3_file* file) { return reinterpret_cast<DescriptorFile*>(file)->descriptor; }

int read_page(sqlite3_file* file, void* to, int size, sqlite3_int64 offset) {
  const ssize_t got = ::pread(descriptor_of(file), to, size, offset);
  if (got < 0) return SQLITE_IOERR_READ;
  std::memset(static_cast<char*>(to) + got, 0, size - got);
  return got == size ? SQLITE_OK : SQLITE_IOERR_SHORT_READ;
}

int write_page(sqlite3_file* file, const void* from, int size, sqlite3_int64 offset) {
  const ssize_t put = ::pwrite(descriptor_of(file), from, size, offset);
  if (put == size) return SQLITE_OK;
  return put >= 0 || errno == ENOSPC ? SQLITE_FULL : SQLITE_IOERR_WRITE;
}

int measure_file(sqlite3_file* file, sqlite3_int64* size) {
  struct stat status{};
  if (::fstat(descriptor_of(file), &status) != 0) return SQLITE_IOERR_FSTAT;
  *size = status.st_size;
  return SQLITE_OK;
}

/// Closing and syncing do nothing, because they are left to the descriptor's owner.
const sqlite3_io_methods descriptor_methods{
    .iVersion = 1,
    .xClose = [](sqlite3_file*) { return SQLITE_OK; },
    .xRead = read_page,
    .xWrite = write_page,
    .xTruncate =
        [](sqlite3_file* file, sqlite3_int64 size) {
          return ::ftruncate(descriptor_of(file), size) == 0 ? SQLITE_OK : SQLITE_IOERR_TRUNCATE;
        },
    .xSync = [](sqlite3_file*, int) { return SQLITE_OK; },
    .xFileSize = measure_file,
    .xLock = [](sqlite3_file*, int) { return SQLITE_OK; },
    .xUnlock = [](sqlite3_file*, int) { return SQLITE_OK; },
    .xCheckReservedLock = [](sqlite3_file*, int* held) { return *held = 0, SQLITE_OK; },
    .xFileControl = [](sqlite3_file*, int, void*) { return SQLITE_NOTFOUND; },
    .xSectorSize = [](sqlite3_file*) { return 4096; },
    .xDeviceCharacteristics = [](sqlite3_file*) { return 0; }};

int open_descriptor(sqlite3_vfs* /*vfs*/, const char* name, sqlite3_file* file, int flags, int* granted) {
  file->pMethods = nullptr;
  int& descriptor = reinterpret_cast<DescriptorFile*>(file)->descriptor;
  if ((flags & SQLITE_OPEN_MAIN_DB) == 0 ||
      std::from_chars(name, name + std::strlen(name), descriptor).ec != std::errc())
    return SQLITE_CANTOPEN;
  file->pMethods = &descriptor_methods;
  if (granted != nullptr) *granted = flags;
  return SQLITE_OK;
}

sqlite3_vfs make_descriptor_vfs() {
  // Copying the default VFS keeps its clock and its source of random numbers.
  sqlite3_vfs vfs = *sqlite3_vfs_find(nullptr);
  vfs.zName = "stillpoint-descriptor";
  vfs.szOsFile = sizeof(DescriptorFile);
  vfs.xOpen = open_descriptor;
  vfs.xDelete = [](sqlite3_vfs*, const char*, int) { return SQLITE_OK; };
  vfs.xAccess = [](sqlite3_vfs*, const char*, int, int* exists) { return *exists = 0, SQLITE_OK; };
  vfs.xFullPathname = [](sqlite3_vfs*, const char* name, int size, char* full) {
    return std::snprintf(full, size, "%s", name) < size ? SQLITE_OK : SQLITE_CANTOPEN;
  };
  return vfs;
}

}  // namespace

Database UnnamedFile::open_database() const {
  static sqlite3_vfs vfs = make_descriptor_vfs();
  sqlite3_vfs_register(&vfs, 0);
  return {destination_, std::to_string(descriptor_), SQLITE_OPEN_READWRITE, vfs.zName};
}

}  // namespace stillpoint::engine::gis
