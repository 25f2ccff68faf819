// sendcheck-soak SENDS [RUNTIME]: senders against a mutator that never rests. Each result must be
// one that the model gives for some moment of its send, and memory must stay flat.
//
// The first half makes and disposes of its classes again and again, so that first messages, new
// methods and growth keep racing. The second half keeps one set, so that a leak cannot hide.
#include "fuzz/adapters/runtime_choice.h"
#include "fuzz/execute/imp_pool.h"
#include "fuzz/soak/soak_script.h"
#include "support/errors.h"
#include "support/files.h"

#include <array>
#include <atomic>
#include <charconv>
#include <cstdio>
#include <dlfcn.h>
#include <functional>
#include <thread>
#include <unistd.h>

namespace sendcheck::fuzz {
namespace {

using namespace scenario;

constexpr std::size_t sender_count = 2;
constexpr std::size_t sends_per_batch = 2048;
// A send during which any number of changes happened could give any result.
constexpr std::uint64_t most_changes_per_send = 64;

// Under ThreadSanitizer most resident memory is its own, and comes and goes by megabytes.
std::size_t bytes_in_use() {
  if (void* const heap_bytes = dlsym(RTLD_DEFAULT, "__sanitizer_get_current_allocated_bytes")) {
    return reinterpret_cast<std::size_t (*)()>(heap_bytes)();
  }
  const std::string fields = read_file("/proc/self/statm");
  return std::stoul(fields.substr(fields.find(' '))) * static_cast<std::size_t>(getpagesize());
}

class Soak {
public:
  explicit Soak(Adapter& adapter) : adapter_(adapter) {
    imps_.reserve(script_.imp_count());
    adapter.start(
        {[](ObjectRef, SelectorRef, SelectorRef) -> std::uintptr_t { return index_of(no_imp); }});
    for (std::size_t index = 0; index < selectors_.size(); ++index) {
      names_[index] = "m" + std::to_string(index);
      selectors_[index] = adapter.selector(names_[index].c_str());
    }
  }

  bool run(std::uint64_t wanted) {
    std::size_t warm_bytes = 0;
    const auto is_before = [&](std::uint64_t goal) {
      if (warm_bytes == 0 && sends_ > wanted / 10) {
        warm_bytes = bytes_in_use();
      }
      return sends_ < goal && invalid_ == 0;
    };
    while (is_before(wanted / 2)) {
      round([&] { return done_ < 2 * SoakScript::changes_that_last; });
    }
    std::size_t last_bytes = 0;
    round([&] {
      const bool goes_on = is_before(wanted);
      last_bytes = goes_on ? 0 : bytes_in_use();
      return goes_on;
    });
    constexpr std::size_t tolerance = std::size_t{1} << 20;
    const bool is_flat = invalid_ != 0 || last_bytes <= warm_bytes + tolerance;
    std::printf("%lu sends, %lu of them during a change; %lu changes; %lu invalid results\n"
                "memory: %zu KiB after a tenth, %zu KiB at the end%s\n",
                sends_.load(), overlapping_.load(), changes_, invalid_.load(), warm_bytes / 1024,
                last_bytes / 1024, is_flat ? "" : ", which is not flat");
    return invalid_ == 0 && is_flat;
  }

private:
  struct alignas(64) Sender {
    std::atomic<std::uint64_t> oldest_state = 0; ///< None of its sends began before this one.
  };

  void round(const std::function<bool()>& goes_on) {
    for (std::size_t index = 0; index < classes_.size(); ++index) {
      classes_[index] =
          adapter_.allocate(("SC_" + std::to_string(index)).c_str(),
                            index == 0 ? nullptr : classes_[SoakScript::parent_of(index)]);
      adapter_.register_pair(classes_[index]);
    }
    begun_ = done_ = 0;
    {
      std::array<Sender, sender_count> senders;
      std::vector<std::jthread> threads;
      threads.reserve(senders.size());
      for (Sender& sender : senders) {
        threads.emplace_back([this, &sender, seed = ++seeds_](const std::stop_token& stop) {
          for (Random random(seed); !stop.stop_requested(); std::this_thread::yield()) {
            send_batch(sender, random);
          }
        });
      }
      while (goes_on()) {
        for (const Sender& sender : senders) {
          while (done_ - sender.oldest_state >= most_changes_per_send) {
            std::this_thread::yield();
          }
        }
        std::visit([this](const auto& step) { this->perform(step); }, script_.change(begun_++));
        ++done_;
        ++changes_;
      }
    }
    // Subclasses first.
    for (std::size_t index = classes_.size(); index-- > 0;) {
      adapter_.dispose(classes_[index]);
    }
  }

  void send_batch(Sender& sender, Random& random) {
    std::uint64_t overlapping = 0;
    for (std::size_t count = 0; count < sends_per_batch; ++count) {
      const std::uint64_t bits = random.next();
      const std::size_t receiver = bits % classes_.size();
      const std::size_t selector = (bits >> 16) % selectors_.size();
      const Route route = (bits >> 32) % 8 < 6 ? Route::send : Route(1 + (bits >> 32) % 2);
      const std::uint64_t first = done_;
      sender.oldest_state.store(first, std::memory_order_release);
      // An instance is its isa.
      const auto result = id_at<ImpId>(adapter_.send(route, static_cast<void*>(&classes_[receiver]),
                                                     classes_[receiver], selectors_[selector]));
      const std::uint64_t last = begun_;
      overlapping += first != last;
      std::uint64_t state = first;
      while (state <= last && script_.result(state, receiver, selector) != result) {
        ++state;
      }
      if (state > last && invalid_++ == 0) {
        std::printf("invalid: class %zu ran IMP %zu for m%zu, between states %lu and %lu\n",
                    receiver, index_of(result), selector, first, last);
      }
    }
    sends_ += sends_per_batch;
    overlapping_ += overlapping;
  }

  [[nodiscard]] ClassRef ref(ClassId id) const { return classes_[index_of(id)]; }
  [[nodiscard]] SelectorRef ref(Method method) const {
    return selectors_[index_of(method.selector) - fixed_selector_count];
  }
  MethodRef find(ClassId id, Method method) {
    return adapter_.find_method(ref(id), method.side, ref(method));
  }

  void perform(const Replace& step) {
    adapter_.replace(ref(step.target), ref(step.entry.method), imps_[step.entry.imp]);
  }
  void perform(const Exchange& step) {
    adapter_.exchange(find(step.target, step.method), find(step.other, step.other_method));
  }
  void perform(const Reparent& step) { adapter_.reparent(ref(step.target), ref(step.superclass)); }
  void perform(const Flush& step) { adapter_.flush(ref(step.target)); }

  Adapter& adapter_;
  const SoakScript script_;
  ImpPool imps_{
      [](ObjectRef, SelectorRef, SelectorRef, ImpId id) -> std::uintptr_t { return index_of(id); }};
  std::array<std::string, SoakScript::selector_count> names_;
  std::array<SelectorRef, SoakScript::selector_count> selectors_{};
  std::array<ClassRef, SoakScript::class_count> classes_{};
  std::uint64_t changes_ = 0, seeds_ = 0;
  std::atomic<std::uint64_t> begun_ = 0, done_ = 0; ///< Changes of this round.
  std::atomic<std::uint64_t> sends_ = 0, overlapping_ = 0, invalid_ = 0;
};

} // namespace
} // namespace sendcheck::fuzz

int main(int argc, char** argv) try {
  using namespace sendcheck;
  constexpr std::uint64_t fewest_sends = 1'000'000;
  const std::string_view count = argc == 2 || argc == 3 ? argv[1] : "";
  std::uint64_t sends = 0;
  if (std::from_chars(count.begin(), count.end(), sends).ptr != count.end() ||
      sends < fewest_sends) {
    throw InputError("usage: sendcheck-soak SENDS [LIBRARY], with at least 1000000 sends");
  }
  const auto adapter = fuzz::RuntimeChoice{.library = argc == 3 ? argv[2] : ""}.open();
  return fuzz::Soak(*adapter).run(sends) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
