#include "net/cluster/object_queries.h"

namespace stillpoint::engine::cluster {
namespace {

using net::Clock;

constexpr std::chrono::seconds query_timeout{10};
/// A question is asked again after the first time if all nodes have replied, and otherwise after the second.
constexpr std::chrono::milliseconds short_pause{30};
constexpr std::chrono::milliseconds long_pause{1000};
constexpr std::size_t max_queries = 4096;

void encode(const Objects::Neighbor& key, wire::Cursor& cursor) {
  cursor.set_distance(key.distance);
  cursor.set_issuer(key.id.issuer);
  cursor.set_serial(key.id.serial);
}

Objects::Neighbor decode(const wire::Cursor& cursor) { return {cursor.distance(), {cursor.issuer(), cursor.serial()}}; }

void encode(const server::ObjectQuery& query, wire::Query& message) {
  message.set_account(query.account.name);
  message.set_admin(query.account.admin);
  for (const protocol::Pose& place : query.places) protocol::encode(place, *message.add_places());
  if (query.id) message.set_id(text_of(query.id));
  if (const auto& circle = query.circle) {
    for (const double number :
         {static_cast<double>(circle->body), circle->where.lat, circle->where.lon, circle->radius})
      message.add_circle(number);
  }
  message.set_name(query.name);
  message.set_model(query.model);
  encode(query.after, *message.mutable_cursor());
  message.set_limit(static_cast<std::uint32_t>(query.limit));
}

server::ObjectQuery decode(const wire::Query& message) {
  server::ObjectQuery query{.account = {message.account(), message.admin()},
                            .id = message.id().empty() ? ObjectId() : protocol::decode_id(message.id()),
                            .name = message.name(),
                            .model = message.model(),
                            .after = decode(message.cursor()),
                            .limit = message.limit()};
  for (const wire::Pose& place : message.places()) query.places.push_back(protocol::decode(place));
  if (message.circle_size() == 4)
    query.circle = {
        static_cast<std::size_t>(message.circle(0)), {message.circle(1), message.circle(2)}, message.circle(3)};
  return query;
}

}  // namespace

server::ObjectPage ObjectQueries::own_page(const server::ObjectQuery& query, std::uint64_t after) const {
  server::ObjectPage page =
      server::find_objects(link_, query, [&](const Object& object) { return holdings_.answers_for(object, after); });
  for (server::ObjectPage::Entry& entry : page.entries) {
    const Object& object = link_.world.objects.at(entry.key.id);
    entry.home = object.network.player ? no_home : holdings_.home_of(object).bits();
  }
  return page;
}

std::vector<std::string> ObjectQueries::open_regions() const {
  std::vector<std::string> names;
  for (const auto& [region, term] : link_.writer.terms()) {
    if (link_.writer.is_open(region)) names.push_back(region.name());
  }
  return names;
}

void ObjectQueries::ask(server::ObjectQuery query, Completion done) {
  if (pending_.size() >= max_queries)
    return done({503, "too many requests are waiting for the cluster: try again"}, {});
  start({std::move(query), std::move(done), Clock::now() + query_timeout});
}

void ObjectQueries::start(Pending pending) {
  if (const std::string trouble = link_.reader.failure(); !trouble.empty()) {
    // One object's last known state is still of use, but a part of a list would mislead.
    const server::ObjectPage page =
        pending.query.id ? server::find_objects(link_, pending.query, [](const Object& /*any*/) { return true; })
                         : server::ObjectPage();
    if (!page.entries.empty() || !link_.reader.reaches_nats())
      return pending.done(page.entries.empty() ? server::Outcome{503, trouble} : server::Outcome(), page);
  }
  const std::uint64_t after = link_.reader.applied();
  pending.pages = {own_page(pending.query, after)};
  pending.regions.clear();
  for (std::string& name : open_regions()) pending.regions.insert(std::move(name));
  if (finish(pending)) return;
  wire::Envelope envelope;
  encode(pending.query, *envelope.mutable_query());
  envelope.mutable_query()->set_number(++last_);
  envelope.mutable_query()->set_after(after);
  link_.messenger.broadcast(std::move(envelope));
  pending.due = Clock::now() + (link_.membership.members().size() > 1 ? long_pause : short_pause);
  pending_.emplace(last_, std::move(pending));
}

bool ObjectQueries::finish(Pending& pending) const {
  const bool is_found = pending.query.id && !pending.pages.back().entries.empty();
  const auto is_covered = [&](const auto& region) { return pending.regions.contains(region.first.name()); };
  if (!is_found && !std::ranges::all_of(link_.regions.all(), is_covered)) return false;
  pending.done({}, server::merged(std::move(pending.pages), pending.query.limit));
  return true;
}

void ObjectQueries::receive(const std::string& sender, const wire::Query& message) {
  const server::ObjectQuery query = decode(message);
  const server::TimeBudgets::Meter meter(link_.time_budgets, query.account);
  const server::ObjectPage page = own_page(query, message.after());
  wire::Envelope envelope;
  wire::Page& reply = *envelope.mutable_page();
  reply.set_number(message.number());
  reply.set_after(link_.reader.applied());
  for (const std::string& name : open_regions()) reply.add_regions(name);
  for (const auto& [key, json, home] : page.entries) {
    wire::Page::Entry& entry = *reply.add_entries();
    encode(key, *entry.mutable_key());
    entry.set_json(json);
    entry.set_home(home);
  }
  if (page.next) encode(*page.next, *reply.mutable_next());
  reply.set_uses_model(page.uses_model);
  link_.messenger.send(sender, std::move(envelope));
}

void ObjectQueries::receive(const wire::Page& message) {
  auto entry = pending_.extract(message.number());
  if (!entry) return;
  Pending& pending = entry.mapped();
  server::ObjectPage& page = pending.pages.emplace_back();
  for (const wire::Page::Entry& own : message.entries())
    page.entries.push_back({decode(own.key()), own.json(), own.home()});
  if (message.has_next()) page.next = decode(message.next());
  page.uses_model = message.uses_model();
  pending.regions.insert(message.regions().begin(), message.regions().end());
  if (finish(pending)) return;
  if (pending.pages.size() >= link_.membership.members().size()) pending.due = Clock::now() + short_pause;
  pending_.insert(std::move(entry));
}

void ObjectQueries::update() {
  const Clock::time_point now = Clock::now();
  std::vector<std::uint64_t> due;
  for (const auto& [number, pending] : pending_) {
    if (now >= pending.due) due.push_back(number);
  }
  for (const std::uint64_t number : due) {
    Pending pending = std::move(pending_.extract(number).mapped());
    now > pending.limit ? pending.done({503, "some regions have no node to answer for them: try again"}, {})
                        : start(std::move(pending));
  }
}

}  // namespace stillpoint::engine::cluster
