// Any bytes are either refused with a place and a cause, or survive printing and parsing again.
#include "scenario/parser.h"
#include "scenario/printer.h"

#include <cstdio>
#include <cstdlib>

using namespace sendcheck::scenario;

namespace {

void require(bool holds, const char* claim) {
  if (!holds) {
    std::printf("Not true: %s\n", claim);
    std::fflush(stdout);
    std::abort();
  }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto parsed = parse({reinterpret_cast<const char*>(data), size});
  if (const auto* refusal = std::get_if<Refusal>(&parsed)) {
    require(refusal->position.line > 0 && refusal->position.column > 0 && !refusal->cause.empty(),
            "a refusal has a place and a cause");
    return 0;
  }
  const std::string text = print(std::get<Scenario>(parsed));
  const auto again = parse(text);
  require(std::holds_alternative<Scenario>(again), "printed text parses");
  require(print(std::get<Scenario>(again)) == text, "printing is stable");
  return 0;
}
