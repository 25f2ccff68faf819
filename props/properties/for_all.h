// The bridge to RapidCheck, which is slow to compile: only the two files of generators include it.
#pragma once

#include "props/properties/trial.h"

#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>
#include <rapidcheck/state.h>

namespace sendcheck::props {

/// Uniform at every size. Plain inRange stays near its minimum while the size is small.
inline rc::Gen<std::size_t> below(std::size_t bound) {
  return rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, bound));
}

/// For use inside rc::gen::exec.
inline std::size_t choose(std::size_t bound) {
  return *below(bound);
}

struct Effort {
  int cases;
  int max_size;
};

/// Gives `holds` generated values. RC_PARAMS is not read: `seed` alone decides the cases.
template <class Value, class Holds>
void for_all(Trial& trial, std::uint64_t seed, Effort effort, const rc::Gen<Value>& values,
             Holds holds) {
  using namespace rc::detail;
  const rc::detail::Property property = rc::gen::map(values, [&](const Value& value) {
    const auto type = holds(value) ? CaseResult::Type::Success : CaseResult::Type::Failure;
    return CaseDescription{CaseResult(type), {}, [] { return Example(); }};
  });
  const TestParams parameters{.seed = seed, .maxSuccess = effort.cases, .maxSize = effort.max_size};
  TestListenerAdapter silent;
  const TestResult result = checkProperty(property, {}, parameters, silent, {});
  trial.require(result.is<SuccessResult>(), "RapidCheck gave up");
}

} // namespace sendcheck::props
