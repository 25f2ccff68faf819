#include "fuzz/execute/imp_pool.h"

#include "scenario/limits.h"

#include <bit>
#include <cerrno>
#include <cstring>
#include <sys/mman.h>
#include <system_error>
#include <utility>

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

constexpr std::size_t stub_bytes = 32;
// UBSan reads the eight bytes before any function that is called through a pointer.
constexpr std::size_t lead_bytes = 8;
constexpr std::size_t stubs_per_block = 2048; // 64 KiB, a multiple of every page size.
constexpr std::size_t block_bytes = stubs_per_block * stub_bytes;
constexpr std::size_t code_bytes = (limits::imps / stubs_per_block + 2) * block_bytes;
constexpr std::size_t most_near_bytes = std::size_t{16} << 20;
constexpr std::size_t pool_bytes = code_bytes + most_near_bytes;

// The id goes in the fourth argument, or else in a register that holds none.
void write_stub(std::byte* code, std::uint32_t id, ImpPool::Handler handler, bool keeps_arguments) {
#if defined(__x86_64__)
  const struct [[gnu::packed]] {
    std::uint16_t mov_ecx_or_r11d;
    std::uint32_t id;
    std::uint8_t jump_through_next_word[6] = {0xff, 0x25, 0, 0, 0, 0};
    ImpPool::Handler handler;
  } stub{.mov_ecx_or_r11d = keeps_arguments ? std::uint16_t{0xbb41} : std::uint16_t{0xb940},
         .id = id,
         .handler = handler};
#elif defined(__aarch64__)
  const struct {
    std::uint32_t load_w3_or_w17_from_id;
    std::uint32_t load_x16_from_handler = 0x58000070;
    std::uint32_t branch_to_x16 = 0xd61f0200;
    std::uint32_t id;
    ImpPool::Handler handler;
  } stub{.load_w3_or_w17_from_id = keeps_arguments ? 0x18000071U : 0x18000063U,
         .id = id,
         .handler = handler};
#endif
  static_assert(lead_bytes + sizeof stub <= stub_bytes);
  std::memcpy(code + lead_bytes, &stub, sizeof stub);
}

void require(bool succeeded) {
  if (!succeeded && errno == ENOMEM) {
    throw std::bad_alloc();
  }
  if (!succeeded) {
    throw std::system_error(errno, std::generic_category(), "cannot map executable memory");
  }
}

} // namespace

ImpPool::ImpPool(Handler handler)
    : handler_(handler),
      code_(static_cast<std::byte*>(mmap(nullptr, pool_bytes, PROT_NONE,
                                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))) {
  require(code_ != MAP_FAILED);
}

ImpPool::ImpPool(decltype(sendcheck_on_entry) handler)
    : ImpPool(std::bit_cast<Handler>(&sendcheck_take_registers)) {
  keeps_arguments_ = true;
  sendcheck_on_entry = handler;
}

ImpPool::~ImpPool() {
  munmap(code_, pool_bytes);
}

void ImpPool::reserve(std::size_t count) {
  for (; count_ < count; count_ += stubs_per_block) {
    std::byte* block = code_ + count_ * stub_bytes;
    require(mprotect(block, block_bytes, PROT_READ | PROT_WRITE) == 0);
    for (std::size_t index = 0; index < stubs_per_block; ++index) {
      write_stub(block + index * stub_bytes, static_cast<std::uint32_t>(count_ + index), handler_,
                 keeps_arguments_);
    }
    require(mprotect(block, block_bytes, PROT_READ | PROT_EXEC) == 0);
    __builtin___clear_cache(reinterpret_cast<char*>(block),
                            reinterpret_cast<char*>(block + block_bytes));
  }
}

Imp ImpPool::operator[](ImpId id) const {
  return reinterpret_cast<Imp>(code_ + index_of(id) * stub_bytes + lead_bytes);
}

ImpId ImpPool::id_of(Imp imp) const {
  const std::uintptr_t offset =
      reinterpret_cast<std::uintptr_t>(imp) - reinterpret_cast<std::uintptr_t>(code_ + lead_bytes);
  if (offset % stub_bytes == 0 && offset / stub_bytes < count_) {
    return id_at<ImpId>(offset / stub_bytes);
  }
  return imp == nullptr ? no_imp : runtime_imp;
}

void* ImpPool::near_memory(std::size_t bytes) {
  if (near_bytes_ == 0) {
    require(mprotect(code_ + code_bytes, most_near_bytes, PROT_READ | PROT_WRITE) == 0);
  }
  bytes = (bytes + 7) / 8 * 8;
  return bytes > most_near_bytes - near_bytes_
             ? nullptr
             : code_ + code_bytes + std::exchange(near_bytes_, near_bytes_ + bytes);
}

void ImpPool::free_near_memory() {
  std::memset(code_ + code_bytes, 0, std::exchange(near_bytes_, 0));
}

} // namespace sendcheck::fuzz
