// A node's changes on their way into the log: as errands for a region's holder, and as that holder.

#include <fmt/format.h>

#include "net/cluster/node.h"

namespace stillpoint::engine::cluster {
namespace {

using store::Table;

/// Room in a record for its head and a receipt, and for an object's row to grow as it moves.
constexpr std::size_t spare_bytes = 1024;

void check_size(std::size_t bytes, const Bus& bus) {
  if (bytes + spare_bytes > bus.max_bytes())
    throw server::HttpError(413, fmt::format("that is past the limit of {} bytes that NATS's max_payload sets",
                                             bus.max_bytes() - spare_bytes));
}

std::optional<ObjectId> object_in(const wire::Request& request) {
  if (!request.has_change() && !request.has_remove()) return std::nullopt;
  return protocol::decode_id(request.has_change() ? request.change().id() : request.remove());
}

server::Outcome out_of_touch(const std::string& failure) { return {503, failure + ", so it was not done: try again"}; }

}  // namespace

void Node::put(Table table, std::string key, std::optional<std::string> value) {
  if (gathering_ != nullptr) {
    add_row(*gathering_, table, std::move(key), std::move(value));
    return;
  }
  if (table == Table::places && value) return parts_->presences.note_place(key, std::move(*value));
  // The rest is what is being taken back, which the log never had.
  const bool describes = loading_ && (table == Table::facts || table == Table::seeds);
  if (table != Table::parts && table != Table::models && !describes) return;
  wire::Record record;
  shared_rows_.push_back(std::move(add_row(record, table, std::move(key), std::move(value))));
}

void Node::await(Table table, std::function<void()> take_back, const server::Done& done) {
  std::uint64_t bytes = 0;
  for (const wire::Row& row : shared_rows_) bytes += row.value().size();
  const std::string trouble = failure();
  // A full log would refuse every change, and also the snapshot that makes room in it.
  const std::uint64_t room = streams_.log_capacity() / 4;
  if (!trouble.empty() || bytes > room || (bytes > 0 && log_bytes_ > room)) {
    take_back();
    shared_rows_.clear();
    if (bytes > room)
      return done({413, fmt::format("that is past the limit of {} bytes, a quarter of --stream-bytes", room)});
    return done(out_of_touch(trouble.empty() ? "the cluster's log is waiting for a snapshot to make room" : trouble));
  }
  if (table == Table::places) return parts_->presences.await(done);
  // A model's own row is added last and deleted first, so whoever finds that has all of its parts.
  std::ranges::reverse(shared_rows_);
  // It holds a connection, which must end on the loop's thread.
  auto end =
      std::make_shared<server::Done>([this, take_back = std::move(take_back), done](const server::Outcome& outcome) {
        --uploads_;
        if (outcome.failure.empty()) return follower_.catch_up([done] { done({}); });
        take_back();
        shared_rows_.clear();
        // The log may have it all the same.
        store_.read_all(Table::models,
                        [&](auto hash, auto value) { parts_->authority.restore(Table::models, hash, value); });
        done(outcome);
      });
  if (uploads_++ == 0) upload_ = {};
  upload_ = std::async(std::launch::async, [this, before = upload_, rows = std::exchange(shared_rows_, {}),
                                            end = std::move(end)]() mutable {
    // With no rows, it is a model that is known already, and that may be from an upload which is still going.
    std::string failure = before.valid() ? std::exchange(before, {}).get() : "";
    try {
      if (!rows.empty()) archive_.append_shared(std::exchange(rows, {}));
    } catch (const std::exception& error) {
      failure = fmt::format("the cluster did not take all of it ({}): try again", error.what());
    }
    loop_.post([end = std::move(end), failure] { (*end)({failure.empty() ? 200 : 504, failure}); });
    return failure;
  });
}

void Node::submit(const server::Order& order, const server::Done& done) {
  if (const std::string trouble = failure(); !trouble.empty()) return done(out_of_touch(trouble));
  wire::Errand errand;
  errand.set_account(order.account.name);
  errand.set_admin(order.account.admin);
  *errand.mutable_request() = order.request;
  errand.set_patch(order.patch);
  check_size(errand.ByteSizeLong(), bus_);
  parts_->dispatcher.send(std::move(errand), [this, done, shows = !order.patch.empty()](server::Outcome outcome) {
    if (const Object* const object = parts_->authority.world.objects.find(outcome.object); shows && object != nullptr)
      outcome.changed = *object;
    done(outcome);
  });
}

void Node::sow(const wire::Errand& seed) {
  ++unsown_;
  parts_->dispatcher.send(seed, [this, seed](const server::Outcome& outcome) {
    --unsown_;
    if (outcome.status > 500) return loop_.post([this, seed] { sow(seed); });
    // Another node that started from the same file may have removed the object first.
    if (!outcome.failure.empty() && !(seed.request().has_remove() && outcome.status == 404))
      records_.log(server::Records::Level::error, "object_refused",
                   {{"seed", seed.seed()}, {"reason", outcome.failure}});
  });
}

Area Node::route(const wire::Errand& errand) const {
  const server::AuthoritativeWorld& authority = parts_->authority;
  const wire::Request& request = errand.request();
  if (const std::optional<ObjectId> id = object_in(request))
    return parts_->borders.region_of(authority.owned_by({errand.account(), errand.admin()}, *id));
  if (!request.add().has_pose() || !errand.seed().empty()) return {};
  protocol::Pose pose = protocol::decode(request.add().pose());
  check_frame(pose.frame, authority.world.bodies.size());
  return parts_->regions.holding(Area::at(authority.world, pose.frame, pose.motion.position));
}

void Node::mail(const std::string& node, std::string letter) {
  if (node != node_) return bus_.publish(bus_.subject("letters." + node), letter);
  loop_.post([this, letter = std::move(letter)] { read_letter(letter); });
}

void Node::read_letter(const std::string& bytes) {
  wire::Letter letter;
  if (!letter.ParseFromString(bytes)) return;
  if (letter.has_verdict()) parts_->dispatcher.take(letter.verdict());
  if (letter.has_errand()) follower_.after(letter.errand().after(), [this, letter] { accept(letter.errand()); });
}

std::optional<Estate::Entry> Node::carry_out(const wire::Errand& errand, const Area& region) {
  server::AuthoritativeWorld& authority = parts_->authority;
  Estate::Entry entry;
  wire::Receipt& receipt = *entry.record.add_receipts();
  receipt.set_node(errand.node());
  receipt.set_errand(errand.number());
  parts_->presences.add_rows(errand, entry.record);
  const std::string& seed = errand.seed();
  if (!errand.has_request()) return entry;
  if (!seed.empty()) {
    // Each node that starts from a changed file sends the same errands, and only the first is carried out.
    const std::optional<std::string> row = store_.read(Table::seeds, seed);
    const wire::Request& request = errand.request();
    const bool is_done = request.has_change() ? row == request.change().id() + errand.seed_record()
                                              : row.has_value() == request.has_add();
    if (is_done || sowing_.contains(seed)) return entry;
  }
  if (const std::optional<ObjectId> id = object_in(errand.request())) {
    if (parts_->borders.is_departing(*id) || parts_->borders.region_of(authority.world.objects.at(*id)) != region)
      return std::nullopt;
  }

  server::AuthoritativeWorld::Change change;
  {
    gathering_ = &entry.record;
    const std::shared_ptr<void> reset(nullptr, [this](void* /*none*/) { gathering_ = nullptr; });
    change = authority.carry_out(
        {{errand.account(), errand.admin()}, errand.request(), errand.patch(), errand.file_parts()});
  }
  const ObjectId id = change.outcome.object;
  try {
    const Object* const object = authority.world.objects.find(id);
    check_size(entry.record.ByteSizeLong() + (object != nullptr ? authority.saved_form(*object).ByteSizeLong() : 0),
               bus_);
  } catch (const Error&) {
    change.take_back();
    throw;
  }
  entry.take_backs.push_back(std::move(change.take_back));
  receipt.set_edit(change.outcome.edit);
  if (!id) return entry;
  receipt.set_object(text_of(id));
  parts_->borders.note_order(region, id, entry);
  if (seed.empty()) return entry;
  add_row(entry.record, Table::seeds, seed,
          errand.request().has_remove() ? std::nullopt : std::optional(text_of(id) + errand.seed_record()));
  sowing_.insert(seed);
  entry.take_backs.emplace_back([this, seed] { sowing_.erase(seed); });
  return entry;
}

void Node::accept(const wire::Errand& errand) {
  const std::pair key(errand.node(), errand.number());
  for (const auto& [since, errands] : generations_) {
    const auto known = errands.find(key);
    if (known != errands.end() && !known->second.empty()) mail(errand.node(), known->second);
    if (known != errands.end()) return;
  }
  // A copy that a hung NATS server has held back may be of one that was done, and is forgotten.
  if (errand.after() <= generations_[1].since) return;
  std::string& answer = generations_[0].errands[key];
  wire::Letter letter;
  wire::Verdict& verdict = *letter.mutable_verdict();
  verdict.set_errand(errand.number());
  const Area region = Area::named(errand.region()).value_or(Area());
  try {
    const bool holds = estate_.is_open(region) && estate_.tenures().at(region).name == errand.tenure();
    if (std::optional<Estate::Entry> entry = holds ? carry_out(errand, region) : std::nullopt) {
      estate_.write(region, std::move(*entry));
      return estate_.send();
    }
  } catch (const Error& error) {
    verdict.set_status(server::status_of(error));
    verdict.set_failure(error.what());
  }
  answer = letter.SerializeAsString();
  mail(errand.node(), answer);
}

}  // namespace stillpoint::engine::cluster
