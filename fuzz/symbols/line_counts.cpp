#include "fuzz/symbols/line_counts.h"

#include "fuzz/engine/target_coverage.h"
#include "fuzz/symbols/library_facts.h"
#include "fuzz/symbols/sections.h"
#include "support/shared_memory.h"

#include <atomic>
#include <cstdlib>
#include <optional>

namespace sendcheck::fuzz {
namespace {

class SharedCounts {
public:
  explicit SharedCounts(const std::filesystem::path& file)
      : counters_(LineCounters::find()), saved_(snapshot()),
        totals_(file, (saved_.size() + 1) * sizeof(std::uint64_t)) {}

  // In a signal handler too, and on several threads at once.
  void save() {
    for_each([this](std::uint64_t count, std::size_t index) {
      if (count != saved_[index]) {
        std::atomic_ref(total(index)) += count - std::atomic_ref(saved_[index]).exchange(count);
      }
    });
  }
  void take() {
    for_each([this](std::uint64_t& count, std::size_t index) { count += total(index); });
  }

private:
  void for_each(auto visit) const {
    std::size_t index = 0;
    for (const auto range : counters_.ranges) {
      for (std::uint64_t& count : range) {
        visit(count, index++);
      }
    }
  }
  [[nodiscard]] std::vector<std::uint64_t> snapshot() const {
    std::vector<std::uint64_t> counts;
    for (const auto range : counters_.ranges) {
      counts.insert(counts.end(), range.begin(), range.end());
    }
    return counts;
  }
  std::uint64_t& total(std::size_t index) { return (&totals_.as<std::uint64_t>())[index]; }

  LineCounters counters_;
  std::vector<std::uint64_t> saved_;
  SharedMemory totals_;
};

} // namespace

LineCounters LineCounters::find() {
  LineCounters found;
  for_each_loaded_library([&](const dl_phdr_info& library) {
    const char* path = library.dlpi_name;
    for_each_section(path, "__llvm_prf_cnts", [&](Elf_Scn*, const GElf_Shdr& header) {
      found.ranges.push_back(counters_at<std::uint64_t>(library, header.sh_addr, header.sh_size));
      found.clang_libraries.emplace_back(path);
      found.clang_version = LibraryFacts::of(path).clang_version;
    });
    for_each_symbol(path, [&](std::string_view name, const GElf_Sym& symbol) {
      if (name.starts_with("__gcov0.")) {
        found.ranges.push_back(
            counters_at<std::uint64_t>(library, symbol.st_value, symbol.st_size));
      }
    });
  });
  return found;
}

void count_lines_if_asked() {
  static std::optional<SharedCounts> counts;
  if (const char* file = std::getenv(line_counts_variable)) {
    counts.emplace(file);
    save_line_counts = [] { counts->save(); };
  }
}

void take_line_counts(const std::filesystem::path& file) {
  SharedCounts(file).take();
}

} // namespace sendcheck::fuzz
