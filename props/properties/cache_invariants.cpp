#include "props/properties/cache_invariants.h"

#include "runtime/asm/offsets.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <map>
#include <utility>

namespace sendcheck::props {
namespace {

struct Bucket {
  SEL selector;
  const IMP* slot;
};
static_assert(sizeof(Bucket) == BUCKET_SIZE && offsetof(Bucket, selector) == BUCKET_SELECTOR &&
              offsetof(Bucket, slot) == BUCKET_SLOT);

template <std::uintptr_t value>
std::uintptr_t answer(void* /*self*/, SEL /*selector*/) {
  return value;
}
constexpr std::array method_bodies{answer<0>, answer<1>, answer<2>, answer<3>, answer<4>};
constexpr std::uintptr_t forwarded = 100;
constexpr std::uintptr_t planted = 200;

bool is_implemented(std::size_t selector) {
  return selector % 3 != 0;
}

std::uintptr_t result_of(std::size_t selector) {
  return is_implemented(selector) ? selector % method_bodies.size() : forwarded;
}

IMP imp_of(std::size_t selector) {
  return reinterpret_cast<IMP>(method_bodies[result_of(selector)]);
}

std::vector<sendcheck_method> methods_for(const RuntimeApi& runtime, std::span<SEL> selectors) {
  std::vector<sendcheck_method> methods;
  for (std::size_t index = 0; index < selectors.size(); ++index) {
    if (is_implemented(index)) {
      methods.push_back({runtime.selector_name(selectors[index]), "Q16@0:8", imp_of(index)});
    }
  }
  return methods;
}

template <class Field>
Field field_at(Class cls, std::size_t offset) {
  Field field;
  std::memcpy(&field, reinterpret_cast<const char*>(cls) + offset, sizeof(Field));
  return field;
}

class CacheUnderTest {
public:
  CacheUnderTest(const RuntimeApi& runtime, CacheCoverage& coverage)
      : runtime_(runtime), coverage_(coverage), selectors_(runtime.restart(cache_selector_count)),
        root_(runtime, methods_for(runtime, selectors_), RootClass::Placement::base_list) {
    runtime.set_forward_handler(reinterpret_cast<void*>(answer<forwarded>), nullptr);
  }

  Judgement perform(CacheStep step) {
    if (!step) {
      runtime_.flush(root_.get());
      for (auto& [selector, state] : sent_) {
        state = State::flushed;
      }
    } else if (runtime_.send(&instance_, selectors_[*step]) != result_of(*step)) {
      return about(*step, "a send runs the wrong method");
    } else {
      coverage_.refill_after_flush |= sent_.contains(*step) && sent_[*step] == State::flushed;
      sent_[*step] = State::cached;
    }
    for (const auto check : {&CacheUnderTest::check_shape, &CacheUnderTest::check_history,
                             &CacheUnderTest::check_placement, &CacheUnderTest::check_entries}) {
      if (Judgement violation = (this->*check)()) {
        return violation;
      }
    }
    return {};
  }

private:
  enum class State : bool { flushed, cached };

  static Violation about(std::size_t selector, const char* claim) {
    return {claim, "selector s" + std::to_string(selector)};
  }

  Judgement check_shape() {
    const auto mask = field_at<std::uintptr_t>(root_.get(), CLASS_CACHE_MASK);
    const std::size_t capacity = mask / BUCKET_SIZE + 1;
    if (mask % BUCKET_SIZE != 0 || !std::has_single_bit(capacity)) {
      return Violation{"the capacity is not a power of two"};
    }
    table_ = {field_at<Bucket*>(root_.get(), CLASS_CACHE_TABLE), capacity};
    if (std::ranges::find(table_, nullptr, &Bucket::selector) == table_.end()) {
      return Violation{"no bucket is empty"};
    }
    return {};
  }

  // A reader takes no lock, so it may still be in any table that the class has ever had.
  Judgement check_history() {
    if (!tables_.contains(table_.data())) {
      coverage_.growth_with_entries |=
          tables_.size() > 1 && std::ranges::count(table_, nullptr, &Bucket::selector) + 1 <
                                    static_cast<std::ptrdiff_t>(table_.size());
      tables_[table_.data()].resize(table_.size());
    }
    if (tables_[table_.data()].size() != table_.size()) {
      return Violation{"the mask changes while the table stays"};
    }
    for (auto& [table, seen] : tables_) {
      for (std::size_t index = 0; index < seen.size(); ++index) {
        SEL before = std::exchange(seen[index], table[index].selector);
        if (before != nullptr && before != seen[index]) {
          return Violation{"a bucket's selector changes"};
        }
      }
    }
    return {};
  }

  [[nodiscard]] std::size_t home_of(SEL selector) const {
    return reinterpret_cast<std::uintptr_t>(selector) / BUCKET_SIZE % table_.size();
  }

  [[nodiscard]] Bucket& probe(SEL selector) const {
    std::size_t index = home_of(selector);
    while (table_[index].selector != nullptr && table_[index].selector != selector) {
      index = (index + 1) % table_.size();
    }
    return table_[index];
  }

  Judgement check_placement() {
    for (std::size_t index = 0; index < table_.size(); ++index) {
      SEL selector = table_[index].selector;
      if (selector == nullptr) {
        continue;
      }
      if (const Bucket& found = probe(selector); &found != &table_[index]) {
        return Violation{found.selector == nullptr
                             ? "an empty bucket lies between a selector's home and its slot"
                             : "a selector is in two buckets",
                         "bucket " + std::to_string(index) + " of " +
                             std::to_string(table_.size())};
      }
      coverage_.collision |= index != home_of(selector);
      coverage_.wrap_around |= index < home_of(selector);
    }
    return {};
  }

  Judgement check_entries() {
    for (const auto& [index, state] : sent_) {
      Bucket& bucket = probe(selectors_[index]);
      const IMP expected = is_implemented(index) ? imp_of(index) : runtime_.forward;
      const bool answers = bucket.selector != nullptr && *bucket.slot == expected;
      if (answers != (state == State::cached)) {
        return about(index, answers ? "an entry survives a flush" : "an entry is lost or wrong");
      }
      if (answers && !fast_path_reads(bucket)) {
        return about(index, "the fast path does not find a cached selector");
      }
    }
    return {};
  }

  // A probe that goes astray still gets the right method from the slow path. Only an answer that
  // is nowhere but in the bucket shows that the bucket was read.
  bool fast_path_reads(Bucket& bucket) {
    const auto imp = reinterpret_cast<IMP>(answer<planted>);
    const IMP* const real = std::exchange(bucket.slot, &imp);
    const bool found = runtime_.send(&instance_, bucket.selector) == planted &&
                       runtime_.lookup(root_.get(), bucket.selector, 0) == imp;
    bucket.slot = real;
    return found;
  }

  const RuntimeApi& runtime_;
  CacheCoverage& coverage_;
  std::vector<SEL> selectors_;
  RootClass root_;
  Class instance_ = root_.get(); ///< An instance is its isa.
  std::map<std::size_t, State> sent_;
  std::span<Bucket> table_;
  std::map<const Bucket*, std::vector<SEL>> tables_;
};

} // namespace

std::string describe(const CacheSteps& steps) {
  std::string text;
  for (const CacheStep& step : steps) {
    text += text.empty() ? "" : ", ";
    text += !step ? "flush" : (is_implemented(*step) ? "send s" : "miss s") + std::to_string(*step);
  }
  return steps.empty() ? "no steps" : text;
}

Judgement keeps_cache_invariants(const RuntimeApi& runtime, const CacheSteps& steps,
                                 CacheCoverage& coverage) {
  CacheUnderTest cache(runtime, coverage);
  for (const CacheStep& step : steps) {
    if (Judgement violation = cache.perform(step)) {
      return violation;
    }
  }
  return {};
}

} // namespace sendcheck::props
