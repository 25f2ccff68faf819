#include "props/proofs/cache/entries.h"

#include "props/proofs/report/undecided.h"
#include "runtime/asm/offsets.h"

#include <algorithm>
#include <elf.h>

namespace sendcheck::proofs {
namespace {

using enum Entry::Start;
using enum Entry::Use;

std::vector<Entry> common_entries_and(std::vector<Entry> entries) {
  entries.insert(entries.begin(), {{"objc_msgSend", object, send},
                                   {"objc_msgSendSuper", super, send},
                                   {"objc_msgSendSuper2", above_super, send},
                                   {"objc_msgLookup", object, lookup},
                                   {"objc_msgLookupSuper2", above_super, lookup},
                                   {"sendcheck_cache_find", cls, find}});
  return entries;
}

std::vector<Register> all_but(std::uint8_t count, std::uint8_t first_scratch,
                              std::uint8_t last_scratch) {
  std::vector<Register> registers;
  for (std::uint8_t index = 0; index < count; ++index) {
    if (index < first_scratch || index > last_scratch) {
      registers.push_back(Register{index});
    }
  }
  return registers;
}

} // namespace

const char* Entry::miss_path() const {
  return is_stret ? symbol::send_miss_stret : symbol::send_miss;
}

bool is_first_release(const Library& library) {
  return !library.exports.contains("objc_debug_taggedpointer_classes") &&
         !library.exports.contains("_objc_registerTaggedPointerClass");
}

std::vector<const char*> static_slots_of(const Library& library) {
  std::vector<const char*> slots = {symbol::flushed_slot, symbol::forward_slot};
  if (library.machine == EM_X86_64 && !is_first_release(library)) {
    slots.push_back(symbol::forward_stret_slot);
  }
  return slots;
}

Library read_runtime(const std::filesystem::path& file) {
  Library library = read_library(file);
  const std::filesystem::path image = file.parent_path() / image_object;
  library.symbols.erase(symbol::image_send);
  if (std::filesystem::exists(image) &&
      (library.machine == EM_X86_64 || !is_first_release(library))) {
    library.symbols[symbol::image_send] = link_function(library, image, "objc_msgSend");
  }
  return library;
}

std::vector<Entry> entries_of(const Library& library) {
  std::vector<Entry> entries = convention_of(library).entries;
  if (library.symbols.contains(symbol::image_send)) {
    entries.push_back(
        {.name = symbol::image_send, .start = object, .use = send, .tries_home_first = true});
  }
  return entries;
}

const SendConvention& convention_of(const Library& library) {
  static const SendConvention x86_64{
      .entries = common_entries_and({{"objc_msgSend_fpret", object, send, false, 1},
                                     {"objc_msgSend_fp2ret", object, send, false, 2},
                                     {"objc_msgSend_stret", object, send, true},
                                     {"objc_msgSendSuper_stret", super, send, true},
                                     {"objc_msgSendSuper2_stret", above_super, send, true},
                                     {"objc_msgLookup_fpret", object, lookup, false, 1},
                                     {"objc_msgLookup_fp2ret", object, lookup, false, 2},
                                     {"objc_msgLookup_stret", object, lookup, true},
                                     {"objc_msgLookupSuper2_stret", above_super, lookup, true}}),
      .kept_by_sends = all_but(16, 10, 11),
      .start_class = Register{10},
      .cursor = Register{11},
      .cursor_is_address = true,
      .results = {Register{0}, Register{2}},
      .result_vector_count = 2,
      .has_wide_vectors = true,
      .tags = {X86_64_TAG_BIT, X86_64_TAG_SLOT_MASK, X86_64_TAG_EXTENDED_SHIFT}};
  static const SendConvention aarch64{
      .entries = common_entries_and({}),
      .kept_by_sends = all_but(32, 9, 17),
      .start_class = Register{15},
      .cursor = Register{12},
      .cursor_is_address = false,
      .results = {Register{0}, Register{1}},
      .result_vector_count = 4,
      .has_wide_vectors = false,
      .tags = {AARCH64_TAG_BIT, AARCH64_TAG_SLOT_MASK, AARCH64_TAG_EXTENDED_SHIFT}};
  const SendConvention& convention = library.machine == EM_X86_64 ? x86_64 : aarch64;
  const auto require_known = [&](const std::string& name) {
    if ((name.starts_with("objc_msgSend") || name.starts_with("objc_msgLookup")) &&
        std::ranges::find(convention.entries, name, &Entry::name) == convention.entries.end()) {
      throw Undecided("nothing says what " + name + " must do");
    }
  };
  for (const auto& [name, place] : library.symbols) {
    require_known(name);
  }
  for (const auto& [name, reason] : library.unusable) {
    require_known(name);
  }
  return convention;
}

} // namespace sendcheck::proofs
