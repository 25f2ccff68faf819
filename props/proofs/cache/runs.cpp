#include "props/proofs/cache/runs.h"

#include "props/proofs/lift/program.h"
#include "props/proofs/refute/emulator.h"
#include "props/proofs/refute/guarded_pages.h"
#include "props/proofs/report/undecided.h"
#include "runtime/asm/offsets.h"

#include <algorithm>
#include <cstring>
#include <elf.h>
#include <fmt/format.h>
#include <random>
#include <sys/mman.h>
#include <utility>

namespace sendcheck::proofs {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t max_instructions = 10'000;
/// Fills a page, and so touches both guards.
constexpr std::uint64_t largest_capacity = 256;
/// Not mapped, so a run stops there.
constexpr std::uint64_t method_imp = 0x123'0000'9000, other_imp = 0x123'0000'a000;

enum class Content : std::uint8_t { method, forward, flushed, absent, vacated };

struct Cache {
  std::uint64_t capacity, home, steps; ///< The probe ends `steps` buckets after `home`.
  Content content;

  [[nodiscard]] std::string text() const {
    constexpr std::array words = {"its method", "a remembered miss", "a flushed entry", "nothing",
                                  "a vacated slot"};
    return fmt::format("{} buckets, the selector's home in bucket {} and {} in bucket {}", capacity,
                       home, words[static_cast<std::size_t>(content)], (home + steps) % capacity);
  }
};

std::vector<Cache> small_caches() {
  std::vector<Cache> caches = {{1, 0, 0, Content::absent}};
  for (const std::uint64_t capacity : {std::uint64_t{4}, largest_capacity}) {
    for (const std::uint64_t steps : {0U, 1U, 2U}) {
      for (const std::uint64_t home : {std::uint64_t{0}, capacity / 2 - 1, capacity - 1}) {
        for (const Content content :
             {Content::method, Content::forward, Content::flushed, Content::absent}) {
          caches.push_back({capacity, home, steps, content});
        }
      }
    }
  }
  return caches;
}

std::uint64_t address_in(const GuardedPages& pages, std::size_t offset = 0) {
  return reinterpret_cast<std::uint64_t>(pages.bytes().data()) + offset;
}

void put(std::uint64_t address, std::uint64_t value) {
  std::memcpy(reinterpret_cast<void*>(address), &value, sizeof value);
}

class Bench {
public:
  explicit Bench(const Library& library) : library_(library) {
    for (const auto& [address, segment] : library.segments) {
      std::ranges::copy(segment.bytes, &image_.bytes()[address - library.start()]);
    }
    for (const auto& [place, target] : library.pointers) {
      put(base_ + place, base_ + target);
    }
    const bool is_x86 = library.machine == EM_X86_64;
    for (const Entry& entry : convention_.entries) {
      for (const char* exit :
           {entry.miss_path(), entry.is_stret ? symbol::forward_stret : symbol::forward}) {
        replace(exit, is_x86 ? "\x0f\x0b"sv : "\0\0\0\0"sv); // An undefined instruction.
        exits_.insert(at(exit));
      }
    }
    // The loader leaves the slots for good, and a processor without AVX leaves the state at zero.
    for (const char* slot : static_slots_of(library)) {
      static_cast<void>(library.pointer_in(slot));
      constants_.insert(at(slot));
    }
    if (convention_.has_wide_vectors) {
      constants_.insert(at(symbol::vector_state));
    }
    // Returns class + 2 * selector, which shows what it was asked.
    replace(symbol::slow_lookup,
            is_x86 ? "\x48\x8d\x04\x77\xc3"sv : "\x00\x04\x01\x8b\xc0\x03\x5f\xd6"sv);
    emulator_.map(image_.bytes(), PROT_READ | PROT_EXEC);
    emulator_.watch(image_.bytes(), [this](std::uint64_t address, unsigned size) {
      const bool is_of_tags = tag_place_ != 0 && address - at(symbol::tag_classes) <
                                                     size * (TAG_BASIC_SLOTS + TAG_EXTENDED_SLOTS);
      if (!is_of_tags && !constants_.contains(address) &&
          !library_.is_settled(address - base_, size)) {
        doubt_ = fmt::format("reads {:#x}, whose value is known only at run time", address - base_);
      }
    });
    emulator_.map(records_.bytes(), PROT_READ);
    emulator_.map(table_.bytes(), PROT_READ);
    put(object_ + OBJECT_ISA, class_);
    put(subclass_ + CLASS_SUPERCLASS, class_);
    put(super_ + SUPER_RECEIVER, object_);
    put(method_slot_, method_imp);
    put(other_slot_, other_imp);
    put(vacated_slot_, at(symbol::send_miss));
  }

  /// Why the runs since the last call may not show what the loaded library does, or nothing.
  std::string take_doubt() { return std::exchange(doubt_, ""); }

  /// Until the next call, the receiver is tagged for this slot of the table, or else is ordinary.
  void choose_receiver(std::optional<std::uint64_t> tag_slot) {
    if (tag_place_ != 0) {
      put(std::exchange(tag_place_, 0), 0);
    }
    receiver_ = object_;
    if (tag_slot) {
      const auto [bit, slot_mask, shift] = convention_.tags;
      const std::uint64_t extension = std::uint64_t{TAG_EXTENDED_SLOTS - 1} << shift;
      receiver_ = random_() | std::uint64_t{1} << bit;
      receiver_ = *tag_slot < TAG_BASIC_SLOTS ? (receiver_ & ~slot_mask) | *tag_slot
                                              : (receiver_ & ~extension) | slot_mask |
                                                    (*tag_slot - TAG_BASIC_SLOTS) << shift;
      tag_place_ = at(symbol::tag_classes) + *tag_slot * sizeof class_;
      put(tag_place_, class_);
    }
    put(super_ + SUPER_RECEIVER, receiver_);
  }

  /// These give what went wrong, or nothing.
  std::string run(const Entry& entry, const Cache& cache) {
    const std::uint64_t selector = fill(cache);
    put(super_ + SUPER_CLASS, entry.start == Entry::Start::super ? class_ : subclass_);
    scramble();
    const std::size_t first = index_of(architecture_.arguments[entry.receiver_index()]);
    before_[first] = entry.start == Entry::Start::object ? receiver_
                     : entry.start == Entry::Start::cls  ? class_
                                                         : super_;
    before_[index_of(architecture_.arguments[entry.receiver_index() + 1])] = selector;
    const std::uint64_t end = call(at(entry.name));

    const bool misses = cache.content >= Content::flushed;
    const std::uint64_t imp = cache.content == Content::method
                                  ? method_imp
                                  : at(entry.is_stret ? symbol::forward_stret : symbol::forward);
    if (entry.use != Entry::Use::send) {
      const std::uint64_t wanted = entry.use == Entry::Use::find
                                       ? (misses ? 0 : slot_of(cache.content))
                                   : misses ? class_ + 2 * selector
                                            : imp;
      const std::string wrong = check_return(end, 0);
      return wrong.empty() && after_[index_of(architecture_.result)] != wanted
                 ? "gives the wrong answer"
                 : wrong;
    }
    if (end != (misses ? at(entry.miss_path()) : imp)) {
      return describe(end);
    }
    if (misses && after_[index_of(convention_.start_class)] != class_) {
      return "misses without the class";
    }
    before_[first] = receiver_;
    return changed(convention_.kept_by_sends, true) +
           (emulator_.x87_depth() == 0 ? "" : "pushes on the x87 stack");
  }

  std::string run_nil(const Entry& entry) {
    scramble();
    before_[index_of(architecture_.arguments[entry.receiver_index()])] = 0;
    std::uint64_t end = call(at(entry.name));
    if (entry.use == Entry::Use::lookup) {
      if (std::string wrong = check_return(end, 0); !wrong.empty()) {
        return wrong;
      }
      scramble();
      end = call(after_[index_of(architecture_.result)]);
    }
    bool is_zero = std::ranges::all_of(convention_.results,
                                       [&](Register reg) { return after_[index_of(reg)] == 0; });
    for (std::size_t index = 0; index < convention_.result_vector_count; ++index) {
      is_zero &= emulator_.vector(static_cast<int>(index)) == Emulator::Vector{};
    }
    if (entry.is_stret) {
      is_zero =
          after_[index_of(architecture_.result)] == before_[index_of(architecture_.arguments[0])];
    }
    const std::string wrong = check_return(end, entry.x87_zeros);
    return wrong.empty() && !is_zero ? "does not return zeros" : wrong;
  }

private:
  static constexpr int argument_vectors = 8;
  static constexpr Emulator::Vector vector_value = {0x5a5a, 0xa5a5};

  [[nodiscard]] std::uint64_t at(const char* symbol) const {
    return base_ + library_.address_of(symbol);
  }

  void replace(const char* symbol, std::string_view code) {
    const std::uint64_t address = library_.address_of(symbol);
    if (library_.code_from(address).size() < code.size()) {
      throw Undecided(fmt::format("{} is too short to be replaced for a run", symbol));
    }
    std::ranges::copy(code, &image_.bytes()[address - library_.start()]);
  }

  [[nodiscard]] std::uint64_t slot_of(Content content) const {
    return content == Content::method ? method_slot_
           : content == Content::vacated
               ? vacated_slot_
               : at(content == Content::forward ? symbol::forward_slot : symbol::flushed_slot);
  }

  /// Leaves one bucket empty, and gives the selector. The others differ from it in one half.
  std::uint64_t fill(const Cache& cache) {
    const std::uint64_t mask = (cache.capacity - 1) * BUCKET_SIZE;
    const std::uint64_t selector = (random_() & ~mask) | cache.home * BUCKET_SIZE;
    const std::uint64_t table = address_in(table_, table_.bytes().size() - mask - BUCKET_SIZE);
    put(class_ + CLASS_CACHE_TABLE, table);
    put(class_ + CLASS_CACHE_MASK, mask);
    const auto set = [&](std::uint64_t step, std::uint64_t key, std::uint64_t slot) {
      const std::uint64_t bucket = table + (cache.home + step) % cache.capacity * BUCKET_SIZE;
      put(bucket + BUCKET_SELECTOR, key);
      put(bucket + BUCKET_SLOT, slot);
    };
    for (std::uint64_t step = 0; step < cache.capacity; ++step) {
      set(step, step % 2 == 0 ? selector ^ (step + 1) << 40 : selector & ~std::uint64_t{UINT32_MAX},
          other_slot_);
    }
    if (cache.content == Content::absent) {
      set(cache.steps, 0, 0);
    } else {
      set(cache.steps, selector, slot_of(cache.content));
      set(cache.steps + 1, 0, 0);
    }
    return selector;
  }

  void scramble() {
    std::ranges::generate(before_, std::ref(random_));
    for (int index = 0; index < argument_vectors; ++index) {
      emulator_.set_vector(index, vector_value);
    }
  }

  /// Gives where the code stopped, or 0 for a refused read.
  std::uint64_t call(std::uint64_t entry) {
    after_ = before_;
    stop_ = emulator_.call(entry, after_, max_instructions);
    if (stop_.is_trap && !exits_.contains(stop_.instruction) &&
        library_.segment_at(stop_.instruction - base_) != nullptr) {
      doubt_ = fmt::format("comes to an unsupported instruction at {:#x}, which the emulator "
                           "does not run",
                           stop_.instruction - base_);
    }
    // The emulator chooses the stack pointer and the link register.
    const bool has_pushed_return =
        library_.machine == EM_X86_64 && stop_.instruction != Emulator::return_address;
    before_[index_of(architecture_.stack_pointer)] = has_pushed_return ? -sizeof(std::uint64_t) : 0;
    before_[30] = Emulator::return_address;
    return stop_.fault.value_or(0) == 0 || stop_.fault == stop_.instruction ? stop_.instruction : 0;
  }

  [[nodiscard]] std::string describe(std::uint64_t end) const {
    return end == Emulator::return_address ? "returns"
           : !stop_.fault                  ? "does not end"
           : end == 0                      ? "touches memory that it must not"
           : end == other_imp              ? "runs another selector's method"
           : end == at(symbol::send_miss)  ? "goes to sendcheck_send_miss"
                                           : "goes to the wrong place";
  }

  [[nodiscard]] std::string changed(const std::vector<Register>& kept, bool with_vectors) const {
    for (const Register reg : kept) {
      if (after_[index_of(reg)] != before_[index_of(reg)]) {
        return "changes " + architecture_.registers[index_of(reg)].name;
      }
    }
    for (int index = 0; with_vectors && index < argument_vectors; ++index) {
      if (emulator_.vector(index) != vector_value) {
        return "changes a vector argument";
      }
    }
    return "";
  }

  [[nodiscard]] std::string check_return(std::uint64_t end, unsigned x87_depth) const {
    return end != Emulator::return_address      ? describe(end)
           : emulator_.x87_depth() != x87_depth ? "leaves the x87 stack wrong"
                                                : changed(architecture_.preserved, false);
  }

  const Library& library_;
  const Architecture& architecture_ = architecture_of(library_.machine);
  const SendConvention& convention_ = convention_of(library_);
  GuardedPages image_{library_.end() - library_.start()};
  const std::uint64_t base_ = address_in(image_) - library_.start();
  std::set<std::uint64_t> exits_, constants_;
  std::string doubt_;
  GuardedPages records_{0x600};
  GuardedPages table_{largest_capacity * BUCKET_SIZE};
  const std::uint64_t object_ = address_in(records_), super_ = object_ + 0x100,
                      class_ = object_ + 0x200, subclass_ = object_ + 0x300,
                      method_slot_ = object_ + 0x400, other_slot_ = object_ + 0x500,
                      vacated_slot_ = object_ + 0x580;
  std::uint64_t receiver_ = object_, tag_place_ = 0;
  Emulator emulator_{library_.machine};
  std::mt19937_64 random_;
  Registers before_{}, after_{};
  Emulator::Stop stop_{};
};

} // namespace

std::optional<std::string> find_failing_run(const Library& library,
                                            std::span<const Entry> entries) {
  Bench bench(library);
  const auto fails = [&](const Entry& entry, const std::string& wrong) {
    if (const std::string doubt = bench.take_doubt(); !wrong.empty() && !doubt.empty()) {
      throw Undecided(fmt::format("{} {}", entry.name, doubt));
    }
    return !wrong.empty();
  };
  for (const Entry& entry : entries) {
    for (const Cache& cache : small_caches()) {
      if (const std::string wrong = bench.run(entry, cache); fails(entry, wrong)) {
        return fmt::format("emulated with {}, {} {}", cache.text(), entry.name, wrong);
      }
    }
    if (!is_first_release(library) && entry.use != Entry::Use::find) {
      const Cache vacated{4, 1, 1, Content::vacated};
      if (const std::string wrong = bench.run(entry, vacated); fails(entry, wrong)) {
        return fmt::format("emulated with {}, {} {}", vacated.text(), entry.name, wrong);
      }
      for (const int slot : {1, 5, TAG_BASIC_SLOTS, TAG_BASIC_SLOTS + 0xa5}) {
        bench.choose_receiver(slot);
        if (const std::string wrong = bench.run(entry, {4, 1, 0, Content::method});
            fails(entry, wrong)) {
          return fmt::format("emulated with a pointer tagged for slot {}, {} {}", slot, entry.name,
                             wrong);
        }
      }
      bench.choose_receiver({});
    }
    if (entry.start == Entry::Start::object) {
      if (const std::string wrong = bench.run_nil(entry); fails(entry, wrong)) {
        return fmt::format("emulated with nil, {} {}", entry.name, wrong);
      }
    }
  }
  return std::nullopt;
}

} // namespace sendcheck::proofs
