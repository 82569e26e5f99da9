#include "net/cluster/log_writer.h"

#include <algorithm>

namespace stillpoint::engine::cluster {

bool LogWriter::is_open(const Area& region) const {
  const auto found = terms_.find(region);
  return found != terms_.end() && found->second.open;
}

bool LogWriter::is_idle() const {
  return std::ranges::all_of(terms_, [](const auto& own) { return own.second.entries.empty(); });
}

void LogWriter::begin(const Area& region, const std::string& name, std::uint64_t sequence) {
  terms_[region] = {name, sequence};
}

void LogWriter::close(const Area& region, std::optional<std::string> successor) {
  Term& term = terms_.at(region);
  term.open = false;
  term.successor = std::move(successor);
}

std::vector<ObjectId> LogWriter::end(const Area& region) {
  waiting_.erase(region);
  std::vector<ObjectId> objects;
  for (auto entries = std::move(terms_.extract(region).mapped().entries); !entries.empty(); entries.pop_back()) {
    const Entry& entry = entries.back();
    for (const auto& roll_back : entry.rollbacks) roll_back();
    objects.insert(objects.end(), entry.objects.begin(), entry.objects.end());
  }
  return objects;
}

void LogWriter::write(const Area& region, Entry entry) {
  terms_.at(region).entries.push_back(std::move(entry));
  waiting_.insert(region);
}

void LogWriter::send() {
  for (const Area& region : std::exchange(waiting_, {})) {
    Term& term = terms_.at(region);
    if (term.in_flight > 0 || term.entries.empty()) continue;
    wire::Record head;
    head.set_region(region.name());
    head.set_term(term.name);
    // Concatenated protobuf messages parse as one merged message.
    std::string bytes = head.SerializeAsString();
    const std::size_t most = streams_.bus().max_bytes();
    for (const Entry& entry : term.entries) {
      if (term.in_flight > 0 && bytes.size() + entry.record.ByteSizeLong() > most) break;
      entry.record.AppendToString(&bytes);
      ++term.in_flight;
    }
    term.sent = net::Clock::now();
    streams_.bus().publish_after(streams_.log_subject("region." + head.region()), bytes, term.last);
  }
}

std::optional<std::vector<ObjectId>> LogWriter::confirm(const wire::Record& record, std::uint64_t sequence) {
  if (record.region().empty()) return std::nullopt;
  const auto found = terms_.find(Area::named(record.region()).value_or(Area()));
  if (found == terms_.end() || found->second.name != record.term()) return std::nullopt;
  Term& term = found->second;
  term.last = sequence;
  std::vector<ObjectId> departures;
  for (; term.in_flight > 0; --term.in_flight, term.entries.pop_front()) {
    const std::vector<ObjectId>& own = term.entries.front().departures;
    departures.insert(departures.end(), own.begin(), own.end());
  }
  waiting_.insert(found->first);
  return departures;
}

}  // namespace stillpoint::engine::cluster
