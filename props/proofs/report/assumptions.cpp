#include "props/proofs/report/assumptions.h"

#include "props/proofs/report/contract_text.h"

#include <elf.h>
#include <fmt/format.h>

namespace sendcheck::proofs {

std::vector<Assumption> platform_assumptions(unsigned machine) {
  const bool is_x86 = machine == EM_X86_64;
  return {
      {is_x86 ? "the caller follows the System V convention, and the stack has room"
              : "the caller follows the AArch64 convention and keeps nothing in x18; the stack has "
                "room, and its pointer is a multiple of 16",
       "trusted: the caller's duty"},
      {"a call reaches the definition in this file: the symbol table is truthful, no other "
       "definition takes "
       "its place, and the caller has no inlined or cloned copy",
       "trusted"},
      {is_x86
           ? "the linker and the loader follow the ELF rules, and nothing else changes the code"
           : "the linker and the loader follow the ELF rules, and nothing else changes the "
             "code; it lies at a multiple of 4, and pages are no larger than segments' alignment",
       "trusted; a file is refused unless all in it is known to leave the code as it is"},
      {is_x86 ? "an indirect branch needs no endbr64 at its target, or finds one"
              : "an indirect branch needs no bti at its target, or finds one",
       "trusted: landing pads are not checked"},
      lifter_assumption()};
}

std::vector<Assumption> contract_assumptions(unsigned machine, const Contract& contract,
                                             const std::string& sorted_by) {
  const bool is_x86 = machine == EM_X86_64;
  const char* duty = "trusted: the caller's duty";
  const IntegerType type = contract.key.type;
  const Parameter* count = contract.parameter(Parameter::Kind::count);
  const bool reads_more = contract.key.is_indirect() ||
                          contract.parameter(Parameter::Kind::key_address) != nullptr ||
                          contract.parameter(Parameter::Kind::header) != nullptr;
  std::vector<Assumption> all = {
      {fmt::format("the keys are sorted as {} {}-bit numbers",
                   type.is_signed ? "signed" : "unsigned", type.width),
       sorted_by},
      {fmt::format("the arguments are {}; an entry has {} bytes, and its key is at offset {}",
                   spell(contract.parameters), contract.stride, contract.key_offset),
       duty},
      {fmt::format("the count is {}at most {}",
                   count != nullptr && count->count_type.is_signed ? "not negative, and " : "",
                   contract.longest()),
       duty},
      {"the list is ordinary readable memory, outside the function's frame; neither changes from "
       "outside during the call",
       duty},
      {"the list ends below address 2^63 and, unless it is empty, starts at 4096 or above",
       is_x86
           ? "trusted: true of user memory on Linux"
           : "trusted: true of user memory on Linux, unless the pointer has a tag in its top bit"}};
  if (reads_more) {
    all.push_back(
        {"the same holds of a header, and of each key that is reached through an address", duty});
  }
  if (is_x86 && type.width < 32) {
    all.push_back({"the caller extends a key of 8 or 16 bits to 32",
                   "trusted: GCC and clang do, and clang's code relies on it"});
  }
  if (is_x86) {
    all.push_back({"signals and interrupts leave the 128 bytes below the stack pointer alone",
                   "trusted: true of user code on Linux, but not in a kernel"});
  }
  all.push_back({"the processor has every instruction that the code uses, and any stack guard is "
                 "readable and does not change during the call",
                 "trusted"});
  for (Assumption& each : platform_assumptions(machine)) {
    all.push_back(std::move(each));
  }
  return all;
}

} // namespace sendcheck::proofs
