#include "viewer/saved_work.h"

#include "base/errors.h"
#include "base/paths.h"
#include "net/storage/saved_world.h"
#include "viewer/file_watch.h"

namespace stillpoint::engine::viewer {
namespace {

class SavedWork : public WorkStore {
 public:
  SavedWork(std::filesystem::path path, std::string world_name)
      : path_(std::move(path)), origin_{std::move(world_name), {}, {}} {
    origin_.path = utf8(std::filesystem::absolute(path_from_utf8(origin_.name)));
  }

  std::string load(World& world, std::string text) override {
    rebase(world, std::move(text));
    std::string message;
    if (std::error_code ignored; std::filesystem::exists(path_, ignored)) {
      try {
        // The user may have changed the ground since, as they may while the viewer is open.
        rows_ = *store::SavedWorld(path_).restore(world, origin_, true);
      } catch (const Error& error) {
        throw_error("{}. To start without that work, add --no-save, or name another file with --saved", error.what());
      }
      message = "Loaded your work from " + utf8(path_);
    }
    watch_ = FileWatch({path_});
    return message;
  }

  void rebase(const World& world, std::string text) override {
    file_bodies_ = world.bodies;
    origin_.text = std::move(text);
    std::erase_if(rows_.rows, [](const auto& row) { return row.first.first == store::Table::seeds; });
  }

  [[nodiscard]] bool is_from_file(const ObjectId& id) const override { return rows_.has_seed(id); }

  void keep_last_save() override { keeps_last_ = true; }

  std::string save(const World& world) override {
    // What another viewer or program has written there meanwhile must not be lost.
    if (std::exchange(keeps_last_, false) || watch_.has_changed()) {
      const std::filesystem::path taken = path_;
      std::error_code ignored;
      for (int number = 2; std::filesystem::exists(path_, ignored); ++number)
        path_ = std::filesystem::path(taken).replace_extension(fmt::format("{}{}", number, utf8(taken.extension())));
    }
    try {
      store::write_saved_world(path_, store::saved_rows(world, origin_, file_bodies_, &rows_));
    } catch (...) {
      watch_ = FileWatch({path_});
      throw;
    }
    watch_ = FileWatch({path_});
    return utf8(path_);
  }

 private:
  std::filesystem::path path_;
  store::WorldOrigin origin_;
  std::vector<Body> file_bodies_;
  store::LoadedRows rows_;
  FileWatch watch_;
  bool keeps_last_ = false;
};

}  // namespace

std::unique_ptr<WorkStore> saved_work(std::filesystem::path path, std::string world_name) {
  return std::make_unique<SavedWork>(std::move(path), std::move(world_name));
}

}  // namespace stillpoint::engine::viewer
