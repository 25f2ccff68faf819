#include "props/proofs/elf/code.h"

#include "props/proofs/elf/allowed.h"
#include "props/proofs/elf/dynamic.h"
#include "props/proofs/elf/linker.h"
#include "props/proofs/report/undecided.h"

#include <algorithm>
#include <fmt/format.h>

namespace sendcheck::proofs {
namespace {

void add_pieces(const elf::LinkedFile& linked, Code& code) {
  for (const Elf64_Phdr& segment : linked.segments.loaded()) {
    if ((segment.p_flags & (PF_X | PF_W)) != PF_X || segment.p_filesz == 0) {
      continue;
    }
    const elf::Range addresses{segment.p_vaddr, segment.p_filesz};
    const std::string_view bytes = linked.segments.code(addresses);
    code.pieces[segment.p_vaddr].assign(bytes.begin(), bytes.end());
    for (const elf::Patch& patch : linked.loading.patches) {
      if (patch.overlaps(addresses)) {
        code.unsettled.push_back(
            {patch.start, patch.size,
             fmt::format("the loader patches the code at {:#x}, by a relocation", patch.start)});
      }
    }
  }
  const elf::Range plt = linked.loading.rewritable_plt;
  code.unsettled.push_back(
      {plt.start, plt.size, "the loader may rewrite the code, which lies in DT_X86_64_PLT"});
}

bool is_plain_function(const elf::Symbol& symbol) {
  return symbol.type() == STT_FUNC && symbol.st_shndx != SHN_UNDEF &&
         symbol.st_shndx < SHN_LORESERVE;
}

void add_pointers(const elf::LinkedFile& linked, Code& code) {
  const Elf64_Phdr& last = linked.segments.loaded().back();
  std::uint64_t unused = (last.p_vaddr + last.p_memsz + 0x1'0000) & ~std::uint64_t{0xfff};
  for (const elf::Symbol& symbol : linked.symbols) {
    if (symbol.unversioned_name() == stack_guard_symbol && symbol.type() == STT_OBJECT &&
        symbol.st_shndx != SHN_UNDEF && symbol.st_shndx < SHN_LORESERVE) {
      code.stack_guard = symbol.st_value;
    }
  }
  for (const elf::Patch& patch : linked.loading.patches) {
    if (!patch.bound_to) {
      continue;
    }
    const elf::Symbol& symbol = *patch.bound_to;
    if (is_plain_function(symbol)) {
      code.pointers[patch.start] = symbol.st_value;
    } else if (symbol.name == stack_guard_symbol) {
      code.stack_guard = code.pointers[patch.start] =
          code.stack_guard.value_or(unused += stand_in_size);
    } else {
      code.foreign[code.pointers[patch.start] = unused += stand_in_size] = symbol.name;
    }
  }
}

} // namespace

std::span<const std::uint8_t> Code::bytes_from(std::uint64_t address) const {
  const auto after = pieces.upper_bound(address);
  if (after == pieces.begin()) {
    return {};
  }
  const auto& [start, bytes] = *std::prev(after);
  return std::span(bytes).subspan(std::min<std::uint64_t>(address - start, bytes.size()));
}

bool Code::is_memset(std::uint64_t address) const {
  const auto found = foreign.find(address);
  return found != foreign.end() && found->second == "memset";
}

Code read_code(const std::filesystem::path& file, const std::string& symbol) {
  const elf::File opened(file);
  if (opened.header().e_type == ET_REL) {
    return elf::link_alone(opened, symbol);
  }
  const elf::LinkedFile linked(opened);
  const elf::Symbol function = elf::function_named(opened, linked.symbols, symbol);
  static_cast<void>(linked.segments.code({function.st_value, function.st_size}));
  Code code;
  code.machine = opened.machine();
  code.entry = function.st_value;
  code.is_linked = true;
  add_pieces(linked, code);
  add_pointers(linked, code);
  for (const elf::Symbol& each : linked.symbols) {
    if (is_plain_function(each) && each.st_size > 0) {
      code.function_ends.insert(each.st_value + each.st_size);
    }
  }
  return code;
}

} // namespace sendcheck::proofs
