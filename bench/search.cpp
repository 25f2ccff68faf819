#include "bench/workloads.h"

#include <objc/sendcheck.h>

#include <algorithm>
#include <random>

namespace sendcheck::bench {
namespace {

using Search = decltype(&sendcheck_find_method);

std::uintptr_t key_of(const sendcheck_method& entry) {
  return reinterpret_cast<std::uintptr_t>(entry.name);
}

const sendcheck_method* lower_bound(std::uintptr_t key, const sendcheck_method* first,
                                    std::uint32_t count) {
  const sendcheck_method* found =
      std::lower_bound(first, first + count, key, [](const sendcheck_method& entry, auto sought) {
        return key_of(entry) < sought;
      });
  return found != first + count && key_of(*found) == key ? found : nullptr;
}

/// Half of the keys are absent, as when a lookup passes through a class. Names come `run` at a
/// time.
double per_search(Search search, std::uint32_t count, std::uint32_t run) {
  std::vector<sendcheck_method> list(count);
  for (std::uintptr_t index = 0; index < count; ++index) {
    list[index].name = reinterpret_cast<const void*>(32 * (index / run + 1));
  }
  std::mt19937 random(count);
  std::vector<std::uintptr_t> keys(run == 1 ? 65'536 : 4'096);
  std::uintptr_t expected = 0;
  for (std::uintptr_t& key : keys) {
    const std::size_t index = random() % count;
    const bool is_present = random() % 2 == 0;
    key = key_of(list[index]) + (is_present ? 0 : 16);
    expected += is_present ? reinterpret_cast<std::uintptr_t>(&list[index / run * run]) : 0;
  }
  const Search volatile opaque = search;
  return least_nanoseconds(3,
                           [&, called = opaque] {
                             std::uintptr_t sum = 0;
                             for (const std::uintptr_t key : keys) {
                               sum += reinterpret_cast<std::uintptr_t>(
                                   called(key, list.data(), count));
                             }
                             require(sum == expected);
                           }) /
         static_cast<double>(keys.size());
}

} // namespace

Rows search_rows(const fuzz::RuntimeChoice& ours) {
  Rows rows;
  const auto add = [&](const std::string& name, std::uint32_t count, std::uint32_t run) {
    const auto shipped = [=](const char* symbol) {
      return [=] { return per_search(ours.open_library()[symbol], count, run); };
    };
    rows.push_back({"search: " + name,
                    "ns",
                    {"probe loop", shipped("sendcheck_find_method")},
                    {{"branchless", shipped("sendcheck_find_method_branchless")}},
                    Contender{"lower_bound", [=] { return per_search(lower_bound, count, run); }}});
  };
  for (std::uint32_t count = 4; count <= 65'536; count *= 4) {
    add(std::to_string(count) + " entries", count, 1);
  }
  add("4096 entries in runs of 1024", 4'096, 1'024);
  return rows;
}

} // namespace sendcheck::bench
