#include "props/proofs/elf/segments.h"

#include "props/proofs/elf/allowed.h"
#include "props/proofs/report/undecided.h"

#include <algorithm>
#include <bit>
#include <fmt/format.h>

namespace sendcheck::proofs::elf {
namespace {

constexpr std::uint64_t smallest_page = 0x1000, largest_aarch64_page = 0x10000;

/// The largest with which the file can be meant to run.
std::uint64_t page_size_for(unsigned machine, const std::vector<Elf64_Phdr>& loaded) {
  std::uint64_t size = machine == EM_AARCH64 ? largest_aarch64_page : smallest_page;
  for (const Elf64_Phdr& segment : loaded) {
    size = std::clamp(std::bit_floor(segment.p_align), smallest_page, size);
  }
  return size;
}

} // namespace

Segments::Segments(const File& file) : file_(file) {
  const Elf64_Ehdr& header = file.header();
  file.require(header.e_phentsize == sizeof(Elf64_Phdr), "its program headers have the wrong size");
  const std::string_view table = file.bytes({header.e_phoff, header.e_phnum * sizeof(Elf64_Phdr)});
  const std::vector<Elf64_Phdr> all = file.entries<Elf64_Phdr>(table, ELF_T_PHDR);
  for (const Elf64_Phdr& segment : all) {
    allow_segment(segment);
    if (segment.p_type == PT_LOAD) {
      loaded_.push_back(segment);
    } else if (segment.p_type == PT_GNU_RELRO) {
      made_read_only_.push_back(segment);
    } else if (segment.p_type == PT_DYNAMIC) {
      if (dynamic_) {
        throw Undecided("there is more than one PT_DYNAMIC segment");
      }
      dynamic_ = segment.p_vaddr;
    }
  }
  file.require(!loaded_.empty(), "it has no segment to load");
  page_size_ = page_size_for(file.machine(), loaded_);
  check_layout();
  // The loader of an executable reads these headers from memory, and takes the load address from
  // where PT_PHDR says that they are.
  for (const Elf64_Phdr& segment : all) {
    if (segment.p_type == PT_PHDR &&
        bytes({segment.p_vaddr, table.size()}, "PT_PHDR").data() != table.data()) {
      throw Undecided("PT_PHDR does not give the address of the program headers");
    }
  }
}

void Segments::check_layout() const {
  std::uint64_t end = 0;
  for (const Elf64_Phdr& segment : loaded_) {
    file_.require(segment.p_filesz <= segment.p_memsz &&
                      fits(segment.p_vaddr, segment.p_memsz, -page_size_),
                  "a segment has an impossible size");
    if (segment.p_filesz > 0) {
      static_cast<void>(file_.bytes({segment.p_offset, segment.p_filesz}));
      if ((segment.p_vaddr - segment.p_offset) % page_size_ != 0) {
        throw Undecided(fmt::format("the PT_LOAD segment at {:#x} is not aligned as it is in the "
                                    "file, so its pages cannot be mapped",
                                    segment.p_vaddr));
      }
    }
    const Range pages = pages_of(segment);
    if (pages.start < end) {
      throw Undecided(fmt::format(
          "the PT_LOAD segment at {:#x} overlaps the pages of another, or is out of order",
          segment.p_vaddr));
    }
    end = pages.start + pages.size;
  }
}

Range Segments::pages_of(const Elf64_Phdr& segment) const {
  const std::uint64_t start = segment.p_vaddr & -page_size_;
  return {start, ((segment.p_vaddr + segment.p_memsz + page_size_ - 1) & -page_size_) - start};
}

const Elf64_Phdr* Segments::holding(Range addresses) const {
  const auto after = std::ranges::upper_bound(loaded_, addresses.start, {}, &Elf64_Phdr::p_vaddr);
  return after != loaded_.begin() && Range{after[-1].p_vaddr, after[-1].p_memsz}.contains(addresses)
             ? &after[-1]
             : nullptr;
}

std::string_view Segments::bytes(Range addresses, std::string_view what) const {
  if (addresses.size == 0) {
    return {};
  }
  const Elf64_Phdr* segment = holding(addresses);
  if (segment == nullptr || !Range{segment->p_vaddr, segment->p_filesz}.contains(addresses)) {
    throw Undecided(
        fmt::format("no PT_LOAD segment takes {} at {:#x} from the file", what, addresses.start));
  }
  return file_.bytes({segment->p_offset + (addresses.start - segment->p_vaddr), addresses.size});
}

std::string_view Segments::code(Range addresses) const {
  const std::string_view result = bytes(addresses, "the code");
  const unsigned flags = holding(addresses)->p_flags;
  if ((flags & (PF_X | PF_W)) != PF_X) {
    throw Undecided(fmt::format("the code at {:#x} is in a segment that is {}", addresses.start,
                                (flags & PF_W) != 0 ? "writable" : "not executable"));
  }
  for (const Elf64_Phdr& segment : made_read_only_) {
    if (pages_of(segment).overlaps(addresses)) {
      throw Undecided(fmt::format("PT_GNU_RELRO takes the right to execute from the code at {:#x}",
                                  addresses.start));
    }
  }
  return result;
}

} // namespace sendcheck::proofs::elf
