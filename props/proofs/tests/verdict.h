#pragma once

#include "props/proofs/report/prove.h"

#include <gtest/gtest.h>

namespace sendcheck::proofs {

inline std::filesystem::path sample(const std::string& name) {
  return std::filesystem::path(SAMPLES) / name;
}

inline testing::AssertionResult is(Verdict verdict, const Report& report,
                                   const std::string& words = "") {
  if (report.verdict == verdict && report.summary.find(words) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << render(report);
}

} // namespace sendcheck::proofs
