#include "jobs.h"

#include <cstring>

namespace stillpoint::js {
namespace {

using engine::PatchJob, engine::PatternJob, engine::ScatterJob;

// Both sides run the same module, so values travel as the bytes that they have in memory.
struct Writer {
  Bytes bytes;

  template <class T>
  void one(const T& value) {
    write(std::span(&value, 1));
  }
  template <class T>
  void one(const std::vector<T>& values) {
    one(values.size());
    write(std::span(values));
  }
  template <class T>
  void one(const std::vector<std::vector<T>>& lists) {
    one(lists.size());
    for (const std::vector<T>& values : lists) one(values);
  }
  void operator()(const auto&... values) { (one(values), ...); }

  template <class T>
  void write(std::span<const T> values) {
    static_assert(std::is_trivially_copyable_v<T>);
    const auto* const first = reinterpret_cast<const std::uint8_t*>(values.data());
    bytes.insert(bytes.end(), first, first + values.size_bytes());
  }
};

struct Reader {
  std::span<const std::uint8_t> rest;

  template <class T>
  void one(T& value) {
    read(std::span(&value, 1));
  }
  template <class T>
  void one(std::vector<T>& values) {
    values.resize(next<std::size_t>());
    read(std::span(values));
  }
  template <class T>
  void one(std::vector<std::vector<T>>& lists) {
    lists.resize(next<std::size_t>());
    for (std::vector<T>& values : lists) one(values);
  }
  void operator()(auto&... values) { (one(values), ...); }

  template <class T>
  T next() {
    T value{};
    one(value);
    return value;
  }
  template <class T>
  void read(std::span<T> values) {
    std::memcpy(values.data(), rest.data(), values.size_bytes());
    rest = rest.subspan(values.size_bytes());
  }
};

// These serve both directions. A struct that gains a field no longer fits its binding, and so does not compile.
void transfer_mesh(auto& archive, auto& mesh) {
  auto& [cell, vertices, heights, sampled, margin, geoid, steepest] = mesh;
  archive(cell, vertices, heights, sampled, margin, geoid, steepest);
}
void transfer_tile(auto& archive, auto& tile) {
  auto& [cell, shading, depths, flows, has_shore, bounds, error, vertical_error] = tile;
  // The materials' textures are drawn only by the project's own renderers.
  auto& [columns, rows, color, tilt, cover, shares, materials, water] = shading;
  archive(cell, columns, rows, color, tilt, cover, shares, water, depths, flows, has_shore, bounds, error,
          vertical_error);
}
void transfer_edit(auto& archive, auto& edit) {
  // Each side gives an edit its own `id`, and only a world's objects make obstacles.
  auto& [nodes, grading, id, kind, amount, smooth, smoothing, instance, obstacles] = edit;
  archive(nodes, grading, kind, amount, smooth, smoothing, instance);
}
void transfer_chunk(auto& archive, auto& chunk) {
  auto& [anchor, radius, largest, instances, variants] = chunk;
  archive(anchor, radius, largest, instances, variants);
}

std::shared_ptr<const engine::PatchMesh> read_mesh(Reader& reader) {
  const auto mesh = std::make_shared<engine::PatchMesh>();
  transfer_mesh(reader, *mesh);
  return mesh;
}

enum class Kind : std::uint8_t { patch, scatter, pattern };

void write_job(Writer& writer, const PatchJob& job) {
  writer(Kind::patch, job.cell, job.with_tile, job.patch.mesh != nullptr);
  if (job.patch.mesh) transfer_mesh(writer, *job.patch.mesh);
}
void write_job(Writer& writer, const ScatterJob& job) {
  writer(Kind::scatter, job.rule, job.cell, job.tier, job.tiers);
}
void write_job(Writer& writer, const PatternJob& job) { writer(Kind::pattern, job); }

engine::Patch read_result(Reader& reader, PatchJob job) {
  if (!job.patch.mesh) job.patch.mesh = read_mesh(reader);
  if (std::exchange(job.with_tile, false)) {
    const auto tile = std::make_shared<engine::PatchTile>();
    transfer_tile(reader, *tile);
    job.patch.tile = tile;
  }
  // Only the extent of the morph is left to do, which takes microseconds.
  return job.run();
}
engine::ScatterChunk read_result(Reader& reader, const ScatterJob& /*job*/) {
  engine::ScatterChunk chunk;
  transfer_chunk(reader, chunk);
  return chunk;
}
Bytes read_result(Reader& reader, const PatternJob& /*job*/) { return reader.next<Bytes>(); }

const engine::Ground* ground_of(const PatchJob& job) { return job.ground.get(); }
const engine::Ground* ground_of(const ScatterJob& job) { return &job.ground; }
const engine::Ground* ground_of(const PatternJob& /*job*/) { return nullptr; }

/// Writes the edits that `to` lacks, and then those that it adds.
void write_edits(Writer& writer, const engine::Ground& from, const engine::Ground& to) {
  const auto only_in = [&](const engine::Ground& first, const engine::Ground& second) {
    auto edits = from.is(to) ? std::vector<std::shared_ptr<const engine::Edit>>() : first.all_edits();
    std::erase_if(edits, [&](const auto& edit) { return second.find_edit(edit->grading.sequence) == edit; });
    return edits;
  };
  std::vector<EditId> removed;
  for (const auto& edit : only_in(from, to)) removed.push_back(edit->grading.sequence);
  const auto added = only_in(to, from);
  writer(removed, added.size());
  for (const auto& edit : added) transfer_edit(writer, *edit);
}

void read_edits(Reader& reader, engine::Ground& ground) {
  for (const EditId id : reader.next<std::vector<EditId>>()) ground = ground.without(ground.find_edit(id));
  for (auto left = reader.next<std::size_t>(); left > 0; --left) {
    const auto edit = std::make_shared<engine::Edit>(EditKind::flatten, engine::Position{}, engine::Grading{});
    transfer_edit(reader, *edit);
    ground = ground.with(edit);
  }
}

}  // namespace

template <class Job>
void JobQueue::run(const Job& job, const engine::JobDone<Job>& done) {
  if (!asking_) return engine::run_here(job, done);
  engine::Ground& theirs = workers_.try_emplace(*asking_, opened_).first->second;
  const engine::Ground wanted = ground_of(job) != nullptr ? *ground_of(job) : theirs;
  Writer writer;
  write_edits(writer, std::exchange(theirs, wanted), wanted);
  write_job(writer, job);
  request_ = {last_id_ = (last_id_ + 1) % INT_MAX, std::move(writer.bytes)};
  waiting_[last_id_] = [job, done](const Bytes& result, const std::exception_ptr& failure) {
    Reader reader{result};
    done(failure ? typename Job::Result() : read_result(reader, job), failure);
  };
}

detail::JobRunners JobQueue::runners() {
  const auto runner = [this](const auto& job, const auto& done) { run(job, done); };
  return {runner, runner, runner};
}

bool JobQueue::run_here() {
  if (tasks_.empty()) return false;
  const std::function<void()> task = std::move(tasks_.front());
  tasks_.pop_front();
  task();
  return true;
}

std::optional<JobQueue::Request> JobQueue::request_for(int worker) {
  asking_ = worker;
  // A task makes no request if the patch that it was posted for is no longer wanted.
  while (!request_ && run_here()) {
  }
  asking_.reset();
  return std::exchange(request_, std::nullopt);
}

void JobQueue::finish(int id, const Bytes& result, const std::string& failure) {
  waiting_.extract(id).mapped()(result,
                                failure.empty() ? nullptr : std::make_exception_ptr(std::runtime_error(failure)));
}

Bytes run_request(engine::Ground& ground, const Bytes& request) {
  Reader reader{request};
  read_edits(reader, ground);
  Writer writer;
  const auto kind = reader.next<Kind>();
  if (kind == Kind::pattern) {
    writer(reader.next<PatternJob>().run());
  } else if (kind == Kind::scatter) {
    ScatterJob job{ground};
    reader(job.rule, job.cell, job.tier, job.tiers);
    const engine::ScatterChunk chunk = job.run();
    transfer_chunk(writer, chunk);
  } else {
    PatchJob job{.ground = std::make_shared<engine::Ground>(ground)};
    reader(job.cell, job.with_tile);
    if (reader.next<bool>()) job.patch.mesh = read_mesh(reader);
    const engine::Patch patch = job.run();
    if (!job.patch.mesh) transfer_mesh(writer, *patch.mesh);
    if (job.with_tile) transfer_tile(writer, *patch.tile);
  }
  return std::move(writer.bytes);
}

}  // namespace stillpoint::js
