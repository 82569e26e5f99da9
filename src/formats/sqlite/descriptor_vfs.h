#pragma once

namespace stillpoint::engine {

/// Registers an SQLite file system in which a database's name is the number of an open file descriptor, and returns
/// the file system's name. SQLite's own cannot open a file that has no name. It has no locks and no journals.
const char* descriptor_vfs();

}  // namespace stillpoint::engine
