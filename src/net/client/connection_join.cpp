// Fetches a server's world file and what it names, and builds the same world from them.

#include <sstream>

#include "base/errors.h"
#include "formats/files/ground_files.h"
#include "net/client/connection.h"
#include "net/protocol/model_files.h"
#include "net/transport/crypto.h"
#include "world/file/world_file.h"

namespace stillpoint::engine::client {

void Connection::wait_until(const std::function<bool()>& done, std::vector<Event>& kept) {
  const auto progress = [this] { return std::pair(downloads_.bytes_so_far(), tiles_.received()); };
  for (std::pair last(progress(), Clock::now()); !done();) {
    loop_.run_one(Clock::now() + std::chrono::milliseconds(10));
    for (Event& event : update()) {
      if (event.kind == Event::Kind::ended) throw_error("cannot join {}: {}", address().url(), event.text);
      if (event.kind != Event::Kind::interrupted) kept.push_back(std::move(event));
    }
    if (std::cmp_greater_equal(failures_, addresses_.size())) {
      throw_error<std::runtime_error>("cannot join {}: {}. Is `stillpoint serve` running there?", address().url(),
                                      last_failure_);
    }
    if (last.first != progress()) last = {progress(), Clock::now()};
    if (net::seconds_between(last.second, Clock::now()) > 2.0 * timeout_seconds)
      throw_error<std::runtime_error>("cannot join {}: it does not send its world", address().url());
  }
}

World Connection::join() {
  std::vector<Event> kept;
  const auto fetch = [&](const std::string& hash) {
    downloads_.want({hash});
    wait_until([&] { return downloads_.find(hash) != nullptr; }, kept);
    return downloads_.find(hash);
  };
  wait_until([&] { return placed_; }, kept);
  const std::shared_ptr<const std::string> text = fetch(welcome_.world_file());
  for (const wire::Welcome::Elevation& source : welcome_.elevations()) tiles_.add(source, *fetch(source.hash()));

  // The file names its pictures and its scatter's models by their hashes.
  const auto fetch_named = [&](const std::filesystem::path& name) {
    if (!net::is_sha256(utf8(name))) throw Error("the server did not name it by its hash");
    return *fetch(utf8(name));
  };
  GroundFiles files{[&](const std::string& file) { return tiles_.open(file); }};
  open_pictures_with(files, "", fetch_named);
  files.model = opened_once("", [&](const std::filesystem::path& name) {
    return std::make_shared<const Model>(protocol::unpack_model(fetch_named(name)));
  });

  // Pads and viewpoints take their heights from the ground, so the file is read repeatedly until no tile is missing.
  const auto read = [&] {
    wait_until([&] { return tiles_.plan({}); }, kept);
    std::istringstream stream(*text);
    return read_world_without_objects(stream, "the server's world file", files);
  };
  World world = read();
  while (!tiles_.plan({})) world = read();
  tiles_.bind(world);
  wait_until([&] { return !arriving_ && tiles_.has_ground_at(assigned_pose_.value()); }, kept);
  tiles_.sync(world);
  events_ = std::move(kept);
  if (const std::string local_hash = protocol::hash_text(world.ground_hash()); local_hash != welcome_.ground_hash()) {
    throw_error(
        "cannot join {}: its ground has the hash {}, and the same file gives {} here. Use the server's "
        "version of Stillpoint",
        address().url(), sanitized(welcome_.ground_hash()), local_hash);
  }
  return world;
}

}  // namespace stillpoint::engine::client
