// Gives real elevation data to the ground library, which reads no .elev files itself.
//
//   real_heights island.toml 0.2692 6.5417

#include <cstdio>
#include <string>

#include <sqlite3.h>
#include <stillpoint/ground.h>
#include <zstd.h>

using namespace stillpoint;

namespace {

/// Returns the blob in the first row of a query, or nothing if there is no row.
std::string query(sqlite3* database, const std::string& sql) {
  sqlite3_stmt* statement = nullptr;
  std::string blob;
  int status = sqlite3_prepare_v2(database, sql.c_str(), -1, &statement, nullptr);
  if (status == SQLITE_OK) status = sqlite3_step(statement);
  if (status == SQLITE_ROW) {
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, 0));
    blob.assign(bytes, bytes + sqlite3_column_bytes(statement, 0));
  }
  sqlite3_finalize(statement);
  if (status != SQLITE_ROW && status != SQLITE_DONE) throw Error(sqlite3_errstr(status));
  return blob;
}

std::size_t decompress(std::string_view frame, std::span<std::uint8_t> plain) {
  const std::size_t size = ZSTD_decompress(plain.data(), plain.size(), frame.data(), frame.size());
  if (ZSTD_isError(size) != 0) throw Error(ZSTD_getErrorName(size));
  return size;
}

ElevationSource open_elevation(const std::string& path) {
  sqlite3* handle = nullptr;
  // The library may ask for tiles from several threads, so SQLite has to serialize them.
  const int status = sqlite3_open_v2(path.c_str(), &handle, SQLITE_OPEN_READONLY | SQLITE_OPEN_FULLMUTEX, nullptr);
  const std::shared_ptr<sqlite3> database(handle, sqlite3_close);
  if (status != SQLITE_OK) throw Error("cannot open " + path);
  const auto tile = [database](std::int64_t cell) {
    return query(database.get(), "SELECT data FROM tiles WHERE cell = " + std::to_string(cell));
  };
  return {.summary = query(handle, "SELECT data FROM summary"), .tile = tile, .decompress = decompress};
}

}  // namespace

int main(int count, char** words) try {
  if (count != 4) throw Error("give a world file, a latitude and a longitude");
  const Ground ground = Ground::open(words[1], {.open_elevation = open_elevation});
  std::printf("%.6f m\n", ground.height({std::stod(words[2]), std::stod(words[3])}));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
