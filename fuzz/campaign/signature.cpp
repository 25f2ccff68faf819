#include "fuzz/campaign/signature.h"

#include "scenario/parts.h"

#include <set>

namespace sendcheck::fuzz {

using namespace scenario;

std::string signature(const Scenario& minimal, const Verdict& verdict) {
  std::set<std::string_view> words;
  for_each_step(minimal, [&](const Step& step) { words.insert(keyword(step.action)); });
  std::string text(name_of(verdict.symptom));
  for (const std::string_view word : words) {
    if (word != "class" && word != "send") {
      (text += '-') += word;
    }
  }
  return text;
}

} // namespace sendcheck::fuzz
