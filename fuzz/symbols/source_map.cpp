#include "fuzz/symbols/source_map.h"

#include "fuzz/symbols/sections.h"

#include <cstdlib>
#include <cxxabi.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <unistd.h>

namespace sendcheck::fuzz {
namespace {

std::string function_named(const char* name) {
  return name == nullptr ? "" : demangled(name);
}

std::string line_of(const char* file, Dwarf_Word number) {
  return file == nullptr
             ? ""
             : std::string(file_name_of(file)) + (number == 0 ? "" : ':' + std::to_string(number));
}

std::string line_at(Dwarf_Die* unit, Dwarf_Addr address) {
  Dwarf_Line* line = dwarf_getsrc_die(unit, address);
  int number = 0;
  dwarf_lineno(line, &number);
  return line_of(dwarf_linesrc(line, nullptr, nullptr), static_cast<Dwarf_Word>(number));
}

std::string line_that_calls(Dwarf_Die* unit, Dwarf_Die* inlined) {
  const auto number = [&](unsigned name) {
    Dwarf_Attribute attribute{};
    Dwarf_Word value = 0;
    dwarf_formudata(dwarf_attr(inlined, name, &attribute), &value);
    return value;
  };
  Dwarf_Files* files = nullptr;
  dwarf_getsrcfiles(unit, &files, nullptr);
  return line_of(dwarf_filesrc(files, number(DW_AT_call_file), nullptr, nullptr),
                 number(DW_AT_call_line));
}

// Outermost first. dwarf_getscopes does not look into namespaces.
void collect_functions(Dwarf_Die* parent, Dwarf_Addr address, std::vector<Dwarf_Die>& functions) {
  Dwarf_Die child{};
  for (int end = dwarf_child(parent, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    const int tag = dwarf_tag(&child);
    const bool has_address = dwarf_haspc(&child, address) > 0;
    if (has_address && (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine)) {
      functions.push_back(child);
    }
    if (has_address || tag == DW_TAG_namespace) {
      collect_functions(&child, address, functions);
    }
  }
}

std::vector<SourceMap::Call> calls_in(Dwarf_Die* unit, Dwarf_Addr address, std::string symbol) {
  std::vector<Dwarf_Die> functions;
  collect_functions(unit, address, functions);
  std::vector<SourceMap::Call> calls{{{}, line_at(unit, address)}};
  for (; !functions.empty(); functions.pop_back()) {
    calls.back().function = function_named(dwarf_diename(&functions.back()));
    if (dwarf_tag(&functions.back()) == DW_TAG_inlined_subroutine) {
      calls.push_back({{}, line_that_calls(unit, &functions.back())});
    }
  }
  if (calls.back().function.empty()) {
    calls.back().function = std::move(symbol);
  }
  return calls;
}

} // namespace

std::string demangled(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> plain(
      symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr)
                               : nullptr,
      std::free);
  return plain ? plain.get() : symbol;
}

const std::vector<SourceMap::Call>& SourceMap::calls_at(std::uintptr_t address) {
  const auto known = known_.find(address);
  return known != known_.end() ? known->second : known_[address] = read(address);
}

std::vector<SourceMap::Call> SourceMap::read(std::uintptr_t address) {
  if (!session_) {
    // The standard search for debug information would also ask servers.
    static const Dwfl_Callbacks callbacks{dwfl_linux_proc_find_elf, dwfl_build_id_find_debuginfo,
                                          nullptr, nullptr};
    session_.reset(dwfl_begin(&callbacks), dwfl_end);
    dwfl_linux_proc_report(session_.get(), getpid());
    dwfl_report_end(session_.get(), nullptr, nullptr);
  }
  Dwfl_Module* module = dwfl_addrmodule(session_.get(), address);
  std::string symbol = function_named(dwfl_module_addrname(module, address));
  // Clang writes no index of addresses, so each unit is asked.
  Dwarf_Addr bias = 0;
  for (Dwarf_Die* unit = nullptr; (unit = dwfl_module_nextcu(module, unit, &bias)) != nullptr;) {
    if (dwarf_haspc(unit, address - bias) > 0) {
      return calls_in(unit, address - bias, std::move(symbol));
    }
  }
  return {{std::move(symbol), {}}};
}

} // namespace sendcheck::fuzz
