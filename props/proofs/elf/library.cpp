#include "props/proofs/elf/elf_file.h"
#include "props/proofs/elf/file.h"
#include "props/proofs/report/undecided.h"

#include <algorithm>
#include <fmt/format.h>

namespace sendcheck::proofs {

std::uint64_t Library::address_of(const std::string& symbol) const {
  if (unusable.contains(symbol)) {
    throw Undecided(unusable.at(symbol));
  }
  if (!symbols.contains(symbol)) {
    throw Undecided("the library has no symbol " + symbol + "; it may have been stripped");
  }
  return symbols.at(symbol);
}

std::uint64_t Library::pointer_in(const std::string& symbol) const {
  if (!pointers.contains(address_of(symbol))) {
    throw Undecided("no relocation alone says what " + symbol + " holds");
  }
  return pointers.at(address_of(symbol));
}

std::span<const std::uint8_t> Library::code_from(std::uint64_t address) const {
  for (const auto& [start, segment] : segments) {
    if (segment.is_code && address - start < segment.bytes.size()) {
      return std::span(segment.bytes).subspan(address - start);
    }
  }
  throw Undecided(fmt::format("there is no code at {:#x}", address));
}

std::uint8_t& Library::code_at(std::uint64_t address) {
  return const_cast<std::uint8_t&>(code_from(address)[0]);
}

const Library::Segment* Library::segment_at(std::uint64_t address) const {
  const auto found = std::ranges::find_if(
      segments, [&](const auto& each) { return address - each.first < each.second.size; });
  return found == segments.end() ? nullptr : &found->second;
}

bool Library::is_settled(std::uint64_t address, std::uint64_t size) const {
  const elf::Range read{address, size};
  const auto is_changed = [&](const auto& each) {
    return read.overlaps({each.first, each.second});
  };
  const Segment* segment = segment_at(address);
  return std::ranges::none_of(unresolved, is_changed) &&
         (segment == nullptr || !segment->is_writable);
}

std::uint64_t Library::import_jump_size() const {
  return machine == EM_X86_64 ? 6 : 4;
}

std::uint64_t Library::start() const {
  return segments.begin()->first & ~std::uint64_t{0xfff};
}

std::uint64_t Library::end() const {
  return segments.rbegin()->first + segments.rbegin()->second.size;
}

} // namespace sendcheck::proofs
