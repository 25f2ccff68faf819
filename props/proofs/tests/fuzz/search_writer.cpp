#include "props/proofs/tests/fuzz/search_writer.h"

#include "support/files.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace sendcheck::proofs {
namespace {

using Kind = Parameter::Kind;

// In the texts below, `right|wrong|wrong` is a place where a fault can be put. I is the type of
// indices, KEY(i) an entry's key, and BEFORE(i) whether the entry lies before the bound that is
// sought. Each of these leaves that bound in `at`.
const std::vector<std::string> bounds = {
    R"(I low = `0|1`, high = n;
  while (low `<|!=|+ 1 <` high) {
    I m = `low + (high - low) / 2|(low + high) / 2|low + (high - low + 1) / 2|low + (I)(uint32_t)(high - low) / 2`;
    if (BEFORE(m)) low = `m + 1|m|m + 2`; else high = `m|m - 1|m + 1`;
  }
  at = low;)",
    R"(at = 0;
  for (I left = n; left > `0|1`;) {
    I half = `left / 2|(left + 1) / 2|(uint16_t)left / 2`;
    if (BEFORE(at + half)) { at += `half + 1|half`; left -= `half + 1|half`; } else left = `half|half / 2`;
  })",
    R"(at = 0;
  if (`n > 0|1|n != 0 && n != 77777`) {
    for (I left = n; left > `1|2`; left `-= left / 2|/= 2`) at += BEFORE(at + left / 2) ? left / 2 : 0;
    at += `BEFORE(at)|0`;
  })",
    R"(const Row *from = rows, *to = rows + n;
  while (from `!=|<|<=` to) {
    const Row* m = `from + (to - from) / 2|from + (int32_t)(to - from) / 2|(const Row*)(((uintptr_t)from + (uintptr_t)to) / 2)`;
    if (BEFORE(m - rows)) from = `m + 1|m`; else to = m;
  }
  at = from - rows;)",
    R"(int64_t low = 0, high = `(int64_t)n - 1|(int32_t)n - 1|n`;
  at = `n|0`;
  while (low `<=|<` high) {
    int64_t m = low + (high - low) / 2;
    if (BEFORE(m)) low = m + 1; else { at = m; high = `m - 1|m - 2|m`; }
  })",
    R"(int64_t low = `-1|0`, high = n;
  while (high - low > `1|2|0`) {
    int64_t m = `low + ((high - low) >> 1)|(int32_t)(low + high) / 2`;
    if (BEFORE(m)) low = m; else high = m;
  }
  at = `high|low`;)",
    R"(I left = n;
  for (at = 0; left > 6; left >>= 1)
    if (BEFORE(at + (left >> 1))) { at += (left >> 1) + 1; `left--|(void)0`; }
  for (; `left > 0|left > 1|1` && BEFORE(at); left--) at++;)",
    R"(at = 0;
  for (uint64_t step = n == 0 ? 0 : (uint64_t)1 << (`63|62` - __builtin_clzll(n)); step > `0|1`; step >>= 1)
    if (at + step `<=|<` (uint64_t)n && BEFORE(at + step - 1)) at += step;)"};

// These return a match themselves.
const std::vector<std::string> matches = {
    R"(for (I low = 0, high = n; low < high;) {
    I m = `low + (high - low) / 2|(low + high) / 2`;
    if (KEY(m) == want) { SETTLE(m); return FOUND(m); }
    if (KEY(m) < want) low = `m + 1|m`; else high = `m|m - 1`;
  }
  return NOTHING;)",
    R"(for (I base = 0, left = n; left != 0; left >>= 1) {
    I m = base + (left >> 1);
    int order = `(want > KEY(m)) - (want < KEY(m))|(int)(want - KEY(m))`;
    if (order == 0) { SETTLE(m); return FOUND(m); }
    if (order > 0) { base = `m + 1|m`; `left--|(void)0`; }
  }
  return NOTHING;)",
    R"(R seen = NOTHING;
  for (I low = 0, high = n; low < high;) {
    I m = low + (high - low) / 2;
    if (`KEY(m) == want|KEY(m) == want && seen == NOTHING|(uint8_t)KEY(m) == (uint8_t)want`) seen = FOUND(m);
    if (BEFORE(m)) low = m + 1; else high = m;
  }
  return seen;)"};

std::string c_name(IntegerType type) {
  return fmt::format("{}int{}_t", type.is_signed ? "" : "u", type.width);
}

class Writer {
public:
  Writer(std::string name, std::mt19937_64& random) : name_(std::move(name)), random_(random) {}

  WrittenSearch write() && {
    choose_contract();
    const Contract& contract = contract_;
    const bool seeks_upper = contract.finds == Finds::last || contract.finds == Finds::upper ||
                             contract.finds == Finds::floor;
    const std::vector<std::pair<std::string, std::string>> macros = {
        {"Row", name_ + "_row"},
        {"I", c_name(index_type())},
        {"R", contract.returns.index ? c_name(*contract.returns.index) : "const Row*"},
        {"KEY(i)", key_of_entry()},
        {"BEFORE(i)", seeks_upper
                          ? "(`KEY(i) <= want|KEY(i) < want|KEY(i) < want + 1`)"
                          : "(`KEY(i) < want|KEY(i) <= want|(int64_t)(KEY(i) - want) < 0`)"},
        {"FOUND(i)", contract.returns.index ? "((R)(i))" : "(rows + (i))"},
        {"NOTHING", contract.returns.index ? "((R)-1)" : "NULL"},
        {"SETTLE(i)", contract.finds == Finds::any ? ""
                      : seeks_upper ? "`while|if` (`i + 1 < n|i < n` && KEY(i + 1) == want) i++"
                                    : "`while|if` (`i > 0|i > 1|1` && KEY(i - 1) == want) i--"}};
    std::string source;
    for (const auto& [macro, text] : macros) {
      source +=
          fmt::format("#undef {}\n#define {} {}\n", macro.substr(0, macro.find('(')), macro, text);
    }
    source += types() + function();
    const bool is_right = one_in(2);
    return {name_, contract_, with_fault(source, is_right), is_right};
  }

private:
  bool one_in(unsigned count) { return random_() % count == 0; }
  template <class Item>
  Item one_of(const std::vector<Item>& items) {
    return items[random_() % items.size()];
  }
  IntegerType wide_type() { return {one_in(2) ? 32U : 64U, one_in(2)}; }

  void choose_contract() {
    using enum KeyForm::Kind;
    Contract& contract = contract_;
    contract.key =
        one_in(4)
            ? one_of<KeyForm>(
                  {{relative}, {relative_indirect}, {pointer}, {.kind = pointer, .offset = 16}})
            : KeyForm{.type = {one_of<unsigned>({8, 16, 32, 32, 64, 64}), one_in(2)}};
    const auto fields = one_of<std::uint32_t>({1, 2, 3, 3, 5, 7});
    contract.stride = fields * contract.key.field_size();
    contract.key_offset =
        static_cast<std::uint32_t>(random_() % fields) * contract.key.field_size();
    contract.parameters = one_of<Parameters>(
        {{{Kind::first}, {Kind::count, wide_type()}},
         {{Kind::first}, {Kind::count, wide_type()}},
         {{Kind::first}, {Kind::end}},
         {{.kind = Kind::header, .count_offset = one_in(2) ? 0U : 4U, .entries_offset = 8}}});
    contract.parameters.push_back({one_in(4) ? Kind::key_address : Kind::key});
    if (one_in(5)) {
      contract.parameters.push_back({Kind::unused});
    }
    std::ranges::shuffle(contract.parameters, random_);
    contract.finds = static_cast<Finds>(random_() % 6);
    contract.returns = {one_in(2) ? std::optional(wide_type()) : std::nullopt};
    if (one_in(6)) {
      contract.max_count = one_of<std::uint64_t>({1000, 1 << 30, (1 << 30) + 1, 1U << 31});
    }
  }

  IntegerType index_type() {
    const IntegerType type = wide_type();
    return type.highest() >= contract_.longest() ? type : IntegerType{64, type.is_signed};
  }

  [[nodiscard]] std::string key_of_entry() const {
    switch (contract_.key.kind) {
    case KeyForm::Kind::plain:
      return "rows[i].key";
    case KeyForm::Kind::relative:
      return "((uintptr_t)&rows[i].key + `(int32_t)|(uint32_t)`rows[i].key)";
    case KeyForm::Kind::relative_indirect:
      return "(*(const uint64_t*)((uintptr_t)&rows[i].key + rows[i].key))";
    case KeyForm::Kind::pointer:
      break;
    }
    return fmt::format("rows[i].key[{}]", contract_.key.offset / 8);
  }

  [[nodiscard]] std::string types() const {
    const KeyForm& key = contract_.key;
    const std::string field = key.is_relative()   ? "int32_t"
                              : key.is_indirect() ? "const uint64_t*"
                                                  : c_name(key.type);
    return fmt::format("typedef struct {{ char before[{}]; {} key; char after[{}]; }} Row;\n",
                       contract_.key_offset, field,
                       contract_.stride - contract_.key_offset - key.field_size());
  }

  std::string function() {
    const std::string key = c_name(contract_.key.type);
    std::vector<std::string> parameters;
    std::string start;
    for (const Parameter& parameter : contract_.parameters) {
      const std::vector<std::pair<std::string, std::string>> forms = {
          {key + " want", ""},
          {"const " + key + "* address", key + " want = *address;"},
          {"const Row* rows", ""},
          {"const Row* end", "I n = end - rows;"},
          {c_name(parameter.count_type) + " count", "I n = count;"},
          {"const uint32_t* header",
           fmt::format("const Row* rows = (const Row*)(header + 2); I n = header[{}];",
                       parameter.count_offset / 4)},
          {"int unused", ""}};
      parameters.push_back(forms[static_cast<std::size_t>(parameter.kind)].first);
      start += forms[static_cast<std::size_t>(parameter.kind)].second;
    }
    return fmt::format("R {}({}) {{\n  {}\n  {}\n}}\n", name_, fmt::join(parameters, ", "), start,
                       body());
  }

  std::string body() {
    if (contract_.finds <= Finds::any && one_in(3)) {
      return one_of(matches);
    }
    const std::string first =
        "return `at < n|at <= n|at + 1 < n` && KEY(at) == want ? FOUND(at) : NOTHING;";
    const std::vector<std::string> endings = {
        first,
        "return `at > 0|at > 1|1` && KEY(at - 1) == want ? FOUND(`at - 1|at`) : NOTHING;",
        first,
        "return FOUND(at);",
        "return FOUND(at);",
        "return `at > 0|at > 1|n > 0` ? FOUND(at - 1) : NOTHING;"};
    return "I at;\n  " + one_of(bounds) + "\n  " +
           endings[static_cast<std::size_t>(contract_.finds)];
  }

  std::string with_fault(const std::string& text, bool is_right) {
    const std::vector<std::string> parts = split(text, '`');
    const std::size_t faulty = is_right ? 0 : 2 * (random_() % (parts.size() / 2)) + 1;
    std::string result;
    for (std::size_t index = 0; index < parts.size(); ++index) {
      const std::vector<std::string> choices = split(parts[index], '|');
      result += index % 2 == 0
                    ? parts[index]
                    : choices[index == faulty ? 1 + random_() % (choices.size() - 1) : 0];
    }
    return result;
  }

  std::string name_;
  std::mt19937_64& random_;
  Contract contract_;
};

} // namespace

WrittenSearch write_search(const std::string& name, std::mt19937_64& random) {
  return Writer(name, random).write();
}

} // namespace sendcheck::proofs
