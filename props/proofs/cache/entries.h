// The entry points that probe a cache, and the conventions of runtime/asm that they follow.
#pragma once

#include "props/proofs/elf/elf_file.h"
#include "props/proofs/lift/ir.h"

namespace sendcheck::proofs {

struct Entry {
  /// What the first argument is: an object, which may be nil; an objc_super, to start at its class
  /// or above it; or the class.
  enum class Start : std::uint8_t { object, super, above_super, cls };
  /// Jump to the IMP, return it, or return the slot that holds it.
  enum class Use : std::uint8_t { send, lookup, find };

  const char* name;
  Start start;
  Use use;
  bool is_stret = false;         ///< The method takes the address of its result first.
  unsigned x87_zeros = 0;        ///< In the result for nil.
  bool tries_home_first = false; ///< Before it comes to a loop.

  /// The receiver's place among the entry's arguments. The selector follows it.
  [[nodiscard]] std::size_t receiver_index() const { return is_stret && use == Use::send ? 1 : 0; }
  [[nodiscard]] const char* miss_path() const;
};

struct SendConvention {
  std::vector<Entry> entries;
  std::vector<Register> kept_by_sends; ///< Every general register that is not scratch.
  Register start_class;                ///< Where the miss path expects it.
  /// Holds the bucket's address, or else a number that the mask turns into the bucket's offset.
  Register cursor;
  bool cursor_is_address;
  std::vector<Register> results; ///< The general ones.
  std::size_t result_vector_count;
  bool has_wide_vectors; ///< If `symbol::vector_state` says so.
  struct Tags {
    unsigned bit;
    std::uint64_t slot_mask;
    unsigned extended_shift;
  } tags;
};

inline constexpr const char* image_object = "sendcheck-objc-image.o";

/// The library, with the objc_msgSend that each image gets if its object file is beside it.
Library read_runtime(const std::filesystem::path& file);
/// The convention's entries, and that objc_msgSend.
std::vector<Entry> entries_of(const Library& library);

/// The first release has no tagged pointers, and never vacates a slot.
bool is_first_release(const Library& library);
/// The runtime's static slots, which hold the miss path and the forwarders.
std::vector<const char*> static_slots_of(const Library& library);

/// Throws Undecided if the library has a send or lookup entry that is not known here.
const SendConvention& convention_of(const Library& library);

namespace symbol {

inline constexpr const char* image_send = "an image's objc_msgSend";
inline constexpr const char* send_miss = "sendcheck_send_miss";
inline constexpr const char* send_miss_stret = "sendcheck_send_miss_stret";
inline constexpr const char* slow_lookup = "sendcheck_lookup_for_send";
inline constexpr const char* forward = "_objc_msgForward";
inline constexpr const char* forward_stret = "_objc_msgForward_stret";
inline constexpr const char* flushed_slot = "sendcheck_flushed_slot";
inline constexpr const char* forward_slot = "sendcheck_forward_slot";
inline constexpr const char* forward_stret_slot = "sendcheck_forward_stret_slot";
inline constexpr const char* tag_classes = "sendcheck_tag_classes";
inline constexpr const char* vector_state = "sendcheck_vector_state_enabled";

/// The routines at which a send is out of the proof's hands.
inline constexpr std::array send_exits = {send_miss, send_miss_stret, forward, forward_stret};

} // namespace symbol

} // namespace sendcheck::proofs
