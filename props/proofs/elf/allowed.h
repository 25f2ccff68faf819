// What a file may contain, if the bytes that are read are to be the bytes that run. Each function
// throws Undecided, with the name of the thing, for whatever is not on its list. To add to a list,
// show that neither a linker nor a loader changes code because of the new item.
// The lists of relocation types are in relocations.cpp.
#pragma once

#include "props/proofs/elf/file.h"

namespace sendcheck::proofs::elf {

// <elf.h> has these only from glibc 2.39 on.
inline constexpr Elf64_Sxword dt_x86_64_plt = 0x70000000, dt_x86_64_pltsz = 0x70000001,
                              dt_x86_64_pltent = 0x70000003;

void allow_header(const Elf64_Ehdr& header);
void allow_section(unsigned machine, const Section& section);
/// The section of an object file that holds the function.
void allow_code_section(unsigned machine, const Section& section);
/// Any section of an object file.
void allow_unlinked_section(const Section& section);
void allow_segment(const Elf64_Phdr& segment);
void allow_dynamic_entry(unsigned machine, const Elf64_Dyn& entry);
/// A symbol whose address a proof relies on.
void allow_symbol(std::string_view name, const Elf64_Sym& symbol);

} // namespace sendcheck::proofs::elf
