#include "props/properties/trial.h"

#include "support/shared_memory.h"
#include "support/watchdog.h"

#include <array>
#include <atomic>

namespace sendcheck::props {
namespace {

using namespace std::chrono_literals;

constexpr auto search_patience = 2000ms;
constexpr auto shrink_patience = 100ms;

constexpr int shrink_budget = 6000;
constexpr int cost_of_a_hang = 200;
constexpr std::string_view hang = "hangs";

class SharedText {
public:
  void set(std::string_view text) { size_ = text.copy(bytes_.data(), bytes_.size()); }
  [[nodiscard]] std::string get() const { return {bytes_.data(), size_}; }

private:
  std::size_t size_;
  std::array<char, 1 << 20> bytes_;
};

// Lives in zeroed shared memory.
struct Record {
  std::atomic<std::size_t> cases_started;
  bool finished; ///< Set last, so that a runtime that calls exit(0) does not pass.
  SharedText input, claim, detail;

  void set(const Violation& violation) {
    claim.set(violation.claim);
    detail.set(violation.detail);
  }
};

// The runtime logs some of the calls that properties make on purpose.
void prepare_fork() {
  dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
}

// Runs `work` in a fork. It reports a violation by writing it to `record`.
Judgement run_forked(Record& record, std::chrono::milliseconds patience,
                     const std::function<void()>& work) {
  record.set({});
  record.finished = false;
  Child child([&] {
    prepare_fork();
    try {
      work();
      record.finished = true;
    } catch (const std::exception& error) {
      record.set({"throws an exception", error.what()});
    }
    return 0;
  });
  const std::optional<Ending> ending =
      watch(child, patience, [&] { return record.cases_started.load(); });
  if (std::string claim = record.claim.get(); !claim.empty()) {
    return Violation{std::move(claim), record.detail.get()};
  }
  if (!ending) {
    return Violation{std::string(hang)};
  }
  if (!ending->succeeded() || !record.finished) {
    return Violation{"crashes with " + ending->describe()};
  }
  return {};
}

class Search final : public Trial {
public:
  explicit Search(Record& record) : record_(record) {}

  bool holds(const std::string& input, const Check& check) override {
    record_.input.set(input);
    ++record_.cases_started;
    if (const Judgement violation = check()) {
      stop(*violation);
    }
    record_.input.set({});
    return true;
  }

  void require(bool condition, const std::string& otherwise) override {
    if (!condition) {
      stop({otherwise});
    }
  }

private:
  [[noreturn]] void stop(const Violation& violation) {
    record_.set(violation);
    _exit(0);
  }

  Record& record_;
};

// Accepts only candidates that fail as the first did, so shrinking cannot drift to another bug.
class Shrink final : public Trial {
public:
  explicit Shrink(Record& best) : best_(best), to_skip_(best.cases_started - 1) {}

  bool holds(const std::string& input, const Check& check) override {
    if (to_skip_ > 0) {
      --to_skip_;
      return true;
    }
    Record& candidate = scratch_.as<Record>();
    const Judgement violation = run_forked(candidate, shrink_patience,
                                           [&] { candidate.set(check().value_or(Violation{})); });
    const bool fails_alike = violation && violation->claim == best_.claim.get();
    if (fails_alike) {
      best_.input.set(input);
      best_.set(*violation);
      reproduced_ = true;
    }
    budget_ -= violation && violation->claim == hang ? cost_of_a_hang : 1;
    if (!reproduced_ || budget_ <= 0) {
      _exit(0);
    }
    return !fails_alike;
  }

  void require(bool /*condition*/, const std::string& /*otherwise*/) override {}

private:
  Record& best_;
  SharedMemory scratch_{sizeof(Record)};
  std::size_t to_skip_;
  int budget_ = shrink_budget;
  bool reproduced_ = false;
};

std::string describe(const Record& record) {
  std::string text;
  for (const std::string& part : {record.claim.get(), record.input.get(), record.detail.get()}) {
    text += part.empty() || part.ends_with('\n') ? part : part + '\n';
  }
  return text;
}

} // namespace

PropertyResult run_property(std::string name, const Property& property, std::uint64_t seed) {
  const auto start = std::chrono::steady_clock::now();
  const SharedMemory memory(sizeof(Record));
  Record& record = memory.as<Record>();
  const Judgement violation = run_forked(record, search_patience, [&] {
    Search search(record);
    property(search, seed);
    search.require(record.cases_started > 0, "no case was run");
  });

  PropertyResult result{std::move(name), !violation, record.cases_started};
  if (violation) {
    record.set(*violation);
    if (!record.input.get().empty()) {
      Child([&] {
        prepare_fork();
        Shrink shrink(record);
        property(shrink, seed);
        return 0;
      }).wait();
    }
    result.counterexample = describe(record);
  }
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

} // namespace sendcheck::props
