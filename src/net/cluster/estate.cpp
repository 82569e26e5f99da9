#include "net/cluster/estate.h"

#include <algorithm>

namespace stillpoint::engine::cluster {

bool Estate::is_open(const Area& region) const {
  const auto found = tenures_.find(region);
  return found != tenures_.end() && found->second.open;
}

bool Estate::is_idle() const {
  return std::ranges::all_of(tenures_, [](const auto& own) { return own.second.entries.empty(); });
}

void Estate::begin(const Area& region, const std::string& name, std::uint64_t sequence) {
  tenures_[region] = {name, sequence};
}

void Estate::close(const Area& region, std::optional<std::string> successor) {
  Tenure& tenure = tenures_.at(region);
  tenure.open = false;
  tenure.successor = std::move(successor);
}

std::vector<ObjectId> Estate::end(const Area& region) {
  waiting_.erase(region);
  std::vector<ObjectId> objects;
  for (auto entries = std::move(tenures_.extract(region).mapped().entries); !entries.empty(); entries.pop_back()) {
    const Entry& entry = entries.back();
    for (const auto& take_back : entry.take_backs) take_back();
    objects.insert(objects.end(), entry.objects.begin(), entry.objects.end());
  }
  return objects;
}

void Estate::write(const Area& region, Entry entry) {
  tenures_.at(region).entries.push_back(std::move(entry));
  waiting_.insert(region);
}

void Estate::send() {
  for (const Area& region : std::exchange(waiting_, {})) {
    Tenure& tenure = tenures_.at(region);
    if (tenure.going > 0 || tenure.entries.empty()) continue;
    wire::Record head;
    head.set_region(region.name());
    head.set_tenure(tenure.name);
    // Messages that follow one another read as one.
    std::string bytes = head.SerializeAsString();
    const std::size_t most = streams_.bus().max_bytes();
    for (const Entry& entry : tenure.entries) {
      if (tenure.going > 0 && bytes.size() + entry.record.ByteSizeLong() > most) break;
      entry.record.AppendToString(&bytes);
      ++tenure.going;
    }
    tenure.sent = net::Clock::now();
    streams_.bus().publish_after(streams_.log_subject("region." + head.region()), bytes, tenure.last);
  }
}

std::optional<std::vector<ObjectId>> Estate::confirm(const wire::Record& record, std::uint64_t sequence) {
  if (record.region().empty()) return std::nullopt;
  const auto found = tenures_.find(Area::named(record.region()).value_or(Area()));
  if (found == tenures_.end() || found->second.name != record.tenure()) return std::nullopt;
  Tenure& tenure = found->second;
  tenure.last = sequence;
  std::vector<ObjectId> departures;
  for (; tenure.going > 0; --tenure.going, tenure.entries.pop_front()) {
    const std::vector<ObjectId>& own = tenure.entries.front().departures;
    departures.insert(departures.end(), own.begin(), own.end());
  }
  waiting_.insert(found->first);
  return departures;
}

}  // namespace stillpoint::engine::cluster
