#include "props/proofs/lift/memset.h"

#include "props/proofs/report/undecided.h"

#include <algorithm>

namespace sendcheck::proofs {

std::vector<Step> memset_steps(const Architecture& architecture, const Frame& frame) {
  constexpr std::uint64_t longest = 1024, in_each_byte = 0x0101010101010101;
  const Register start = architecture.arguments[0], byte = architecture.arguments[1];
  const std::optional<std::uint64_t> length = frame.constant(architecture.arguments[2]);
  if (!length || *length > longest) {
    throw Undecided("the length is not a constant of at most " + std::to_string(longest));
  }
  std::vector<Step> steps = {{Op::copy, 8, spare, {byte}},
                             {Op::multiply, 64, spare, {spare, in_each_byte}}};
  for (std::uint64_t done = 0; done < *length;) {
    const unsigned size = *length - done >= 8 ? 8 : 1;
    steps.push_back({Op::add, 64, second_spare, {start, done}});
    steps.push_back({Op::store, 8 * size, {}, {second_spare, spare}});
    done += size;
  }
  steps.push_back({Op::copy, 64, architecture.result, {start}});
  for (std::size_t index = 0; index <= index_of(signed_less); ++index) {
    const auto reg = static_cast<Register>(index);
    if (reg != architecture.result && std::ranges::count(architecture.preserved, reg) == 0) {
      steps.push_back({Op::arbitrary, architecture.registers[index].width, reg});
    }
  }
  return steps;
}

} // namespace sendcheck::proofs
