#include "props/proofs/report/assumptions.h"

#include <elf.h>

namespace sendcheck::proofs {

std::vector<Assumption> platform_assumptions(unsigned machine) {
  const bool is_x86 = machine == EM_X86_64;
  return {
      {is_x86 ? "the caller follows the System V convention, and the stack has room"
              : "the caller follows the AArch64 convention and keeps nothing in x18; the stack has "
                "room, and its pointer is a multiple of 16",
       "trusted: the caller's duty"},
      {"a call reaches this definition: the symbol table is truthful, no other definition takes "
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

} // namespace sendcheck::proofs
