#include "props/properties/method_lists.h"

#include "support/errors.h"

#include <fmt/format.h>

#include <algorithm>
#include <sys/mman.h>
#include <unistd.h>

namespace sendcheck::props {
namespace {

using Methods = std::span<const sendcheck_method>;

std::uint64_t key_of(const sendcheck_method& method) {
  return reinterpret_cast<std::uintptr_t>(method.name);
}

std::vector<sendcheck_method> expand(const KeyRuns& runs) {
  std::vector<sendcheck_method> methods;
  for (const KeyRun& run : runs) {
    methods.insert(methods.end(), run.length, {reinterpret_cast<void*>(run.key), "", nullptr});
  }
  return methods;
}

// The keys of the list, and those that a narrow, signed or off-by-one comparison takes for them.
std::vector<std::uint64_t> keys_near(const KeyRuns& runs) {
  constexpr std::uint64_t one = 1;
  std::vector<std::uint64_t> keys{0, UINT64_MAX};
  for (const auto& [key, length] : runs) {
    keys.insert(keys.end(), {key, key - 1, key + 1, key ^ (one << 32), key ^ (one << 63)});
  }
  return keys;
}

const sendcheck_method* scan(Methods list, std::uint64_t key) {
  const auto found = std::ranges::find(list, key, key_of);
  return found == list.end() ? nullptr : &*found;
}

std::vector<const sendcheck_method*> search_each_way(const RuntimeApi& runtime, Methods list,
                                                     std::uint64_t key) {
  std::vector<const sendcheck_method*> results;
  for (const auto search : runtime.searches) {
    results.push_back(search(key, list.data(), static_cast<std::uint32_t>(list.size())));
  }
  return results;
}

Judgement agrees_with_scan(const RuntimeApi& runtime, const KeyRuns& runs, bool for_present_keys) {
  const std::vector<sendcheck_method> list = expand(runs);
  const auto place = [&](const sendcheck_method* method) {
    return method == nullptr ? "null" : fmt::format("entry {}", method - list.data());
  };
  for (const std::uint64_t key : keys_near(runs)) {
    const sendcheck_method* expected = scan(list, key);
    if ((expected != nullptr) != for_present_keys) {
      continue;
    }
    for (const sendcheck_method* actual : search_each_way(runtime, list, key)) {
      if (actual != expected) {
        return Violation{
            for_present_keys ? "the search misses the first occurrence" : "an absent key is found",
            fmt::format("key {:#x}: expected {}, got {}", key, place(expected), place(actual))};
      }
    }
  }
  return {};
}

// Whole pages with a wide inaccessible margin on either side.
class GuardedPages {
public:
  explicit GuardedPages(std::size_t bytes) {
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    size_ = (bytes / page + 1) * page;
    void* mapping = mmap(nullptr, 3 * size_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mapping_ = static_cast<std::byte*>(mapping);
    if (mapping == MAP_FAILED || mprotect(begin(), size_, PROT_READ | PROT_WRITE) != 0) {
      throw EnvironmentError("cannot map guard pages");
    }
  }
  GuardedPages(const GuardedPages&) = delete;
  GuardedPages& operator=(const GuardedPages&) = delete;
  ~GuardedPages() { munmap(mapping_, 3 * size_); }

  [[nodiscard]] std::byte* begin() const { return mapping_ + size_; }
  [[nodiscard]] std::byte* end() const { return begin() + size_; }

private:
  std::size_t size_;
  std::byte* mapping_;
};

} // namespace

std::string describe(const KeyRuns& runs) {
  std::string text = "keys:";
  for (const auto& [key, length] : runs) {
    text += fmt::format(" {:#x}", key) + (length == 1 ? "" : fmt::format(" ({} times)", length));
  }
  return runs.empty() ? "an empty list" : text;
}

Judgement finds_first_occurrence(const RuntimeApi& runtime, const KeyRuns& runs) {
  return agrees_with_scan(runtime, runs, true);
}

Judgement misses_absent_keys(const RuntimeApi& runtime, const KeyRuns& runs) {
  return agrees_with_scan(runtime, runs, false);
}

Judgement reads_in_bounds(const RuntimeApi& runtime, const KeyRuns& runs) {
  const std::vector<sendcheck_method> methods = expand(runs);
  const std::size_t bytes = Methods(methods).size_bytes();
  const GuardedPages pages(bytes);
  for (std::byte* start : {pages.begin(), pages.end() - bytes}) {
    const std::span list(reinterpret_cast<sendcheck_method*>(start), methods.size());
    std::ranges::copy(methods, list.begin());
    for (const std::uint64_t key : keys_near(runs)) {
      for (const sendcheck_method* found : search_each_way(runtime, list, key)) {
        if (found != nullptr && (found < list.data() || found >= list.data() + list.size())) {
          return Violation{"the result lies outside the list", fmt::format("key {:#x}", key)};
        }
      }
    }
  }
  return {};
}

std::string describe(const WrittenList& list) {
  std::string text =
      list.placement == RootClass::Placement::category ? "a category with" : "a class with";
  for (const std::size_t selector : list.selectors) {
    text += fmt::format(" s{}", selector);
  }
  return text;
}

Judgement sorts_stably(const RuntimeApi& runtime, const WrittenList& list) {
  const std::size_t highest = list.selectors.empty() ? 0 : std::ranges::max(list.selectors);
  const std::vector<SEL> selectors = runtime.restart(highest + 1);

  // No IMP is called, so each can be its entry's written position, counted from 1.
  std::vector<sendcheck_method> written;
  std::vector<std::pair<std::uintptr_t, std::uintptr_t>> expected;
  for (const std::size_t index : list.selectors) {
    const std::uintptr_t position = written.size() + 1;
    written.push_back(
        {runtime.selector_name(selectors[index]), "v16@0:8", reinterpret_cast<IMP>(position)});
    expected.emplace_back(reinterpret_cast<std::uintptr_t>(selectors[index]), position);
  }
  std::ranges::sort(expected);

  RootClass root(runtime, written, list.placement);
  runtime.lookup(root.get(), selectors.front(), SENDCHECK_LOOKUP_NIL); // Realizes the class.
  const Methods sorted = root.methods();
  if (sorted.size() != expected.size()) {
    return Violation{"loading changes the length of the list"};
  }
  for (std::size_t index = 0; index < sorted.size(); ++index) {
    const auto [key, position] = expected[index];
    const auto actual = reinterpret_cast<std::uintptr_t>(sorted[index].imp);
    if (key_of(sorted[index]) != key || actual != position) {
      return Violation{key_of(sorted[index]) != key ? "the list is not sorted by selector address"
                                                    : "duplicates change their order",
                       fmt::format("place {} should hold written entry {}, and holds entry {}",
                                   index + 1, position, actual)};
    }
  }
  return {};
}

} // namespace sendcheck::props
