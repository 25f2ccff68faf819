// Blocks, as clang's block ABI lays them out. One on the heap is counted like any object, so weak
// references and associations work on it.

#include "../class.h"
#include "builtin_class.h"
#include "counts.h"

#include <Block.h>
#include <objc/objc-internal.h>

#include <cstdlib>
#include <cstring>

// These are found through the dynamic linker, and become classes only if they still have this
// mark. An executable's copy of one has it. A framework's own definition does not, and neither does
// one that another copy of this library has loaded.
#define UNDEFINED_CLASS (reinterpret_cast<void*>(1))
void* _NSConcreteStackBlock[32] = {UNDEFINED_CLASS};
void* _NSConcreteGlobalBlock[32] = {UNDEFINED_CLASS};
void* _NSConcreteMallocBlock[32] = {UNDEFINED_CLASS};

namespace sendcheck::runtime {
namespace {

constexpr std::uint32_t is_on_heap = 1 << 24, has_helpers = 1 << 25, is_global = 1 << 28,
                        uses_stret = 1 << 29, has_signature = 1 << 30;

// What a captured field is.
constexpr int object_field = 3, block_field = 7, variable_field = 8, weak_field = 16;

struct Block {
  struct Descriptor {
    std::uintptr_t reserved, size;
    void (*copy)(Block* to, const Block* from); // These two only with `has_helpers`.
    void (*dispose)(const Block* block);
  };

  void* isa;
  std::uint32_t flags, reserved;
  IMP invoke;
  const Descriptor* descriptor;
};
static_assert(offsetof(Block, invoke) == BLOCK_INVOKE);

// A __block variable. Its value follows.
struct Variable {
  void* isa;
  Variable* current;
  std::uint32_t flags, size;
  void (*copy)(Variable* to, Variable* from); // These two only with `has_helpers`.
  void (*dispose)(Variable* variable);
};

// Frees the memory if a C++ copy constructor throws.
template <class Record>
auto heap_copy(const Record* original, std::size_t size) {
  // A record is as aligned as its most aligned field, which only its address can tell.
  constexpr std::uintptr_t most_aligned = 64;
  const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(original) | most_aligned;
  const std::size_t alignment = address & -address;
  void* memory = alignment > alignof(std::max_align_t) && size % alignment == 0
                     ? std::aligned_alloc(alignment, size)
                     : std::malloc(size);
  if (memory == nullptr) {
    fatal("cannot allocate %zu bytes for a block", size);
  }
  clear_count(memory);
  std::unique_ptr<Record, decltype([](void* bytes) { std::free(bytes); })> copy(
      static_cast<Record*>(std::memcpy(memory, original, size)));
  copy->flags |= is_on_heap;
  return copy;
}

Variable* retain_variable(Variable* variable) {
  if ((variable->current->flags & is_on_heap) == 0) {
    auto copy = heap_copy(variable, variable->size);
    copy->current = copy.get();
    if ((variable->flags & has_helpers) != 0) {
      variable->copy(copy.get(), variable);
    }
    variable->current = copy.release(); // Its scope holds the first reference.
  }
  add_retain(variable->current);
  return variable->current;
}

void release_variable(Variable* variable) {
  if ((variable->flags & is_on_heap) != 0 && drop_retain(variable)) {
    if ((variable->flags & has_helpers) != 0) {
      variable->dispose(variable);
    }
    clear_count(variable);
    std::free(variable);
  }
}

void destroy_block(id self, SEL /*selector*/) {
  if (const auto* block = reinterpret_cast<Block*>(self); (block->flags & has_helpers) != 0) {
    block->descriptor->dispose(block);
  }
  object_dispose(self);
}

void* copy_block(id self, SEL /*selector*/) {
  return _Block_copy(self);
}

auto copying_methods() {
  return std::array{method("copy", "@16@0:8", copy_block),
                    method("copyWithZone:", "@24@0:8^{_NSZone=}16", copy_block)};
}

} // namespace

void load_block_classes() {
  static JoinedList stack(copying_methods(), methods_of_immortals());
  static JoinedList global(copying_methods(), methods_of_immortals());
  static JoinedList heap(copying_methods(),
                         std::array{method("dealloc", "v16@0:8", destroy_block)});
  static struct {
    void** record;
    const char* name;
    sendcheck_method_list* methods;
    sendcheck_class meta = {};
    BuiltinClass builtin = {};
  } kinds[] = {{_NSConcreteStackBlock, "__NSStackBlock__", &stack.header},
               {_NSConcreteGlobalBlock, "__NSGlobalBlock__", &global.header},
               {_NSConcreteMallocBlock, "__NSMallocBlock__", &heap.header}};
  for (auto& [record, name, methods, meta, builtin] : kinds) {
    if (record[0] == UNDEFINED_CLASS) {
      builtin.define(*reinterpret_cast<sendcheck_class*>(record), meta, &sendcheck_object_class,
                     name, methods);
      builtin.description.flags |= unlisted_flag;
      objc_readClassPair(reinterpret_cast<Class>(record), nullptr);
    }
  }
}

} // namespace sendcheck::runtime

using namespace sendcheck::runtime;

void* _Block_copy(const void* pointer) {
  auto* block = static_cast<Block*>(const_cast<void*>(pointer));
  if (block == nullptr || (block->flags & is_global) != 0) {
    return block;
  }
  if ((block->flags & is_on_heap) != 0) {
    add_retain(block);
    return block;
  }
  auto copy = heap_copy(block, block->descriptor->size);
  copy->isa = static_cast<void*>(_NSConcreteMallocBlock);
  if ((block->flags & has_helpers) != 0) {
    block->descriptor->copy(copy.get(), block);
  }
  return copy.release();
}

void _Block_release(const void* block) {
  if (block != nullptr && (static_cast<const Block*>(block)->flags & is_on_heap) != 0 &&
      drop_retain(block)) {
    destroy_block(static_cast<id>(const_cast<void*>(block)), nullptr);
  }
}

// Any other kind is of the value in a __block variable, which holds it without owning it.
void _Block_object_assign(void* field, const void* value, int kind) {
  void* held = const_cast<void*>(value);
  if (kind == object_field) {
    objc_retain(static_cast<id>(held));
  } else if (kind == block_field) {
    held = _Block_copy(held);
  } else if ((kind & ~weak_field) == variable_field) {
    held = retain_variable(static_cast<Variable*>(held));
  }
  *static_cast<void**>(field) = held;
}

void _Block_object_dispose(const void* value, int kind) {
  if (kind == object_field) {
    objc_release(static_cast<id>(const_cast<void*>(value)));
  } else if (kind == block_field) {
    _Block_release(value);
  } else if ((kind & ~weak_field) == variable_field) {
    release_variable(static_cast<const Variable*>(value)->current);
  }
}

const char* _Block_signature(void* pointer) {
  const auto* block = static_cast<Block*>(pointer);
  const auto* words = reinterpret_cast<const char* const*>(block->descriptor);
  return (block->flags & has_signature) == 0 ? nullptr
                                             : words[(block->flags & has_helpers) != 0 ? 4 : 2];
}

bool _Block_has_signature(void* block) {
  return _Block_signature(block) != nullptr;
}

bool _Block_use_stret(void* block) {
  return (~static_cast<Block*>(block)->flags & (uses_stret | has_signature)) == 0;
}
