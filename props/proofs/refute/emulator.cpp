#include "props/proofs/refute/emulator.h"

#include "support/errors.h"

#include <elf.h>
#include <sys/mman.h>
#include <unicorn/unicorn.h>
#include <utility>

namespace sendcheck::proofs {
namespace {

static_assert(PROT_READ == UC_PROT_READ && PROT_WRITE == UC_PROT_WRITE &&
              PROT_EXEC == UC_PROT_EXEC);

// Below every address that Linux gives to a mapping of this process.
constexpr std::uint64_t stack_bottom = 0x1000, stack_top = 0x5000;

constexpr std::array x86_registers = {
    UC_X86_REG_RAX, UC_X86_REG_RCX, UC_X86_REG_RDX, UC_X86_REG_RBX, UC_X86_REG_RSP, UC_X86_REG_RBP,
    UC_X86_REG_RSI, UC_X86_REG_RDI, UC_X86_REG_R8,  UC_X86_REG_R9,  UC_X86_REG_R10, UC_X86_REG_R11,
    UC_X86_REG_R12, UC_X86_REG_R13, UC_X86_REG_R14, UC_X86_REG_R15};

void check(uc_err error) {
  if (error != UC_ERR_OK) {
    throw EnvironmentError(std::string("cannot emulate the code: ") + uc_strerror(error));
  }
}

bool note_refusal(uc_engine* /*engine*/, uc_mem_type /*type*/, std::uint64_t address, int /*size*/,
                  std::int64_t /*value*/, void* refused_address) {
  *static_cast<std::uint64_t*>(refused_address) = address;
  return false;
}

using ReadWatcher = std::function<void(std::uint64_t, unsigned)>;

void note_read(uc_engine* /*engine*/, uc_mem_type /*type*/, std::uint64_t address, int size,
               std::int64_t /*value*/, void* watcher) {
  (*static_cast<ReadWatcher*>(watcher))(address, static_cast<unsigned>(size));
}

std::uint64_t address_of(std::span<std::uint8_t> pages) {
  return reinterpret_cast<std::uint64_t>(pages.data());
}

} // namespace

Emulator::Emulator(unsigned machine) : is_x86_(machine == EM_X86_64) {
  uc_engine* engine = nullptr;
  check(is_x86_ ? uc_open(UC_ARCH_X86, UC_MODE_64, &engine)
                : uc_open(UC_ARCH_ARM64, UC_MODE_ARM, &engine));
  engine_.reset(engine, uc_close);
  check(uc_mem_map(engine, stack_bottom, stack_top - stack_bottom, UC_PROT_READ | UC_PROT_WRITE));
  check(uc_mem_map(engine, return_address, 0x1000, UC_PROT_READ | UC_PROT_EXEC));
  uc_hook hook = 0;
  check(uc_hook_add(engine, &hook, UC_HOOK_MEM_INVALID, reinterpret_cast<void*>(note_refusal),
                    refused_address_.get(), std::uint64_t{1}, std::uint64_t{0}));
}

void Emulator::map(std::span<std::uint8_t> pages, int protection) {
  if (!pages.empty()) {
    check(uc_mem_map_ptr(engine_.get(), address_of(pages), pages.size(),
                         static_cast<std::uint32_t>(protection), pages.data()));
  }
}

void Emulator::unmap(std::span<std::uint8_t> pages) {
  check(uc_mem_unmap(engine_.get(), address_of(pages), pages.size()));
}

void Emulator::watch(std::span<std::uint8_t> pages, ReadWatcher on_read) {
  on_read_ = std::make_unique<ReadWatcher>(std::move(on_read));
  uc_hook hook = 0;
  check(uc_hook_add(engine_.get(), &hook, UC_HOOK_MEM_READ, reinterpret_cast<void*>(note_read),
                    on_read_.get(), address_of(pages), address_of(pages) + pages.size() - 1));
}

bool Emulator::write(std::uint64_t address, std::span<const std::uint8_t> bytes) {
  // Unicorn slows down with each mapping, and aborts at a thousand.
  constexpr std::uint64_t chunk_size = 1 << 20, max_chunks = 100;
  for (const std::uint64_t chunk :
       {address / chunk_size, (address + bytes.size() - 1) / chunk_size}) {
    if (!chunks_.contains(chunk)) {
      if (chunks_.size() == max_chunks ||
          uc_mem_map(engine_.get(), chunk * chunk_size, chunk_size, UC_PROT_ALL) != UC_ERR_OK) {
        is_full_ = true;
        return false;
      }
      chunks_.insert(chunk);
    }
  }
  return uc_mem_write(engine_.get(), address, bytes.data(), bytes.size()) == UC_ERR_OK;
}

bool Emulator::supply(std::uint64_t address, unsigned size) {
  if (address >= stack_bottom && address < stack_top) {
    return true;
  }
  const std::optional<std::uint64_t> value = size <= 8 ? reader_(address, size) : std::nullopt;
  if (value && write(address, {reinterpret_cast<const std::uint8_t*>(&*value), size})) {
    return true;
  }
  unserved_ = unserved_.value_or(address);
  uc_emu_stop(engine_.get());
  return false;
}

void Emulator::serve(Reader read) {
  reader_ = std::move(read);
  const auto on_read =
      +[](uc_engine*, uc_mem_type, std::uint64_t address, int size, std::int64_t, void* self) {
        return static_cast<Emulator*>(self)->supply(address, static_cast<unsigned>(size));
      };
  for (const int kind : {UC_HOOK_MEM_READ_UNMAPPED, UC_HOOK_MEM_READ}) {
    uc_hook hook = 0;
    check(uc_hook_add(engine_.get(), &hook, kind, reinterpret_cast<void*>(on_read), this,
                      std::uint64_t{1}, std::uint64_t{0}));
  }
}

void Emulator::set_thread_pointer(std::uint64_t address) {
  if (is_x86_) {
    check(uc_reg_write(engine_.get(), UC_X86_REG_FS_BASE, &address));
  }
}

int Emulator::id_of(std::size_t general) const {
  if (is_x86_) {
    return x86_registers[general];
  }
  constexpr std::array last = {UC_ARM64_REG_X29, UC_ARM64_REG_X30, UC_ARM64_REG_SP};
  return general < 29 ? UC_ARM64_REG_X0 + static_cast<int>(general) : last[general - 29];
}

Emulator::Stop Emulator::call(std::uint64_t entry, Registers& registers,
                              std::size_t max_instructions) {
  uc_engine* engine = engine_.get();
  const std::size_t count = is_x86_ ? x86_registers.size() : registers.size();
  std::uint64_t& stack_pointer = registers[is_x86_ ? 4 : 31];
  stack_pointer = stack_top;
  if (is_x86_) {
    stack_pointer -= sizeof return_address;
    check(uc_mem_write(engine, stack_pointer, &return_address, sizeof return_address));
    const std::uint64_t empty_x87_stack = 0;
    check(uc_reg_write(engine, UC_X86_REG_FPSW, &empty_x87_stack));
  } else {
    registers[30] = return_address;
  }
  for (std::size_t index = 0; index < count; ++index) {
    check(uc_reg_write(engine, id_of(index), &registers[index]));
  }
  *refused_address_ = 0;
  Stop stop{};
  if (const uc_err error = uc_emu_start(engine, entry, return_address, 0, max_instructions);
      error != UC_ERR_OK) {
    stop.fault = *refused_address_;
    stop.is_trap = error == UC_ERR_INSN_INVALID || error == UC_ERR_EXCEPTION;
  }
  stop.fault = unserved_ ? std::exchange(unserved_, {}) : stop.fault;
  for (std::size_t index = 0; index < count; ++index) {
    check(uc_reg_read(engine, id_of(index), &registers[index]));
  }
  stack_pointer -= stack_top;
  check(uc_reg_read(engine, is_x86_ ? int{UC_X86_REG_RIP} : UC_ARM64_REG_PC, &stop.instruction));
  return stop;
}

Emulator::Vector Emulator::vector(int index) const {
  Vector value{};
  check(uc_reg_read(engine_.get(), is_x86_ ? UC_X86_REG_XMM0 + index : UC_ARM64_REG_Q0 + index,
                    value.data()));
  return value;
}

void Emulator::set_vector(int index, const Vector& value) {
  check(uc_reg_write(engine_.get(), is_x86_ ? UC_X86_REG_XMM0 + index : UC_ARM64_REG_Q0 + index,
                     value.data()));
}

unsigned Emulator::x87_depth() const {
  std::uint64_t status = 0;
  if (is_x86_) {
    check(uc_reg_read(engine_.get(), UC_X86_REG_FPSW, &status));
  }
  return static_cast<unsigned>(-(status >> 11) % 8);
}

} // namespace sendcheck::proofs
