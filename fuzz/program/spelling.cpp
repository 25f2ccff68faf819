#include "fuzz/program/spelling.h"

#include "fuzz/program/needs.h"
#include "scenario/parts.h"
#include "support/escaping.h"

#include <algorithm>

namespace sendcheck::fuzz::program {

using namespace scenario;

namespace {

constexpr std::string_view reserved_words =
    // Keywords of C and Objective-C.
    " alignas alignof asm auto bool break bycopy byref case char const constexpr continue default"
    " do double else enum extern false float for goto id if in inline inout int long nullptr"
    " oneway out register restrict return self short signed sizeof static static_assert struct"
    " super switch thread_local true typedef typeof typeof_unqual union unsigned void volatile"
    " while"
    // Macros of the compiler and of the harness's headers.
    " linux nil stderr stdin stdout unix"
    // Messages that clang turns into function calls, or expects a certain form of.
    " alloc allocWithZone autorelease class dealloc finalize performSelector release"
    " respondsToSelector retain retainCount ";

bool is_word(std::string_view name) {
  return std::all_of(name.begin(), name.end(), [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
  });
}

/// The words before each colon, or the whole name if it has none.
std::vector<std::string_view> pieces(std::string_view selector) {
  std::vector<std::string_view> found;
  while (!selector.empty()) {
    found.push_back(selector.substr(0, selector.find(':')));
    selector.remove_prefix(std::min(found.back().size() + 1, selector.size()));
  }
  return found;
}

// Capitals and leading underscores are left to macros.
bool can_be_written(std::string_view selector) {
  if (selector.find(':') != std::string_view::npos && !selector.ends_with(':')) {
    return false;
  }
  return std::ranges::all_of(pieces(selector), [](std::string_view piece) {
    return !piece.empty() && piece[0] >= 'a' && piece[0] <= 'z' && is_word(piece) &&
           reserved_words.find(' ' + std::string(piece) + ' ') == std::string_view::npos;
  });
}

} // namespace

Spelling::Spelling(const Scenario& scenario, Language language, bool keeps_short_names)
    : names_(scenario.names), is_objc_(language == Language::objective_c),
      keeps_short_names_(keeps_short_names), passes_names_(needs_of(scenario).contains("by_name")) {
  for (const std::string& name : names_.selectors) {
    is_plain_.push_back(is_objc_ && can_be_written(name));
  }
  // The loader registers every selector that the source spells, which would pre-empt `order`.
  for_each_step(scenario, [&](const Step& step) {
    if (const auto* order = std::get_if<OrderSelectors>(&step.action)) {
      for (const SelectorId id : order->selectors) {
        if (is_named(id) && !is_hook(id)) {
          is_plain_[index_of(id)] = false;
        }
      }
    }
  });
}

// The two long forms cannot collide: one goes on with '_', the other with a digit.
template <class Id>
std::string Spelling::identifier(const std::string& prefix, Id id,
                                 std::string_view short_initials) const {
  const std::string name = names_[id];
  if (keeps_short_names_ && short_initials.find(name[0]) != std::string::npos &&
      name.find_first_not_of("0123456789", 1) == std::string::npos) {
    return name;
  }
  return prefix + (is_word(name) ? '_' + name : std::to_string(index_of(id)));
}

std::string Spelling::class_name(ClassId id) const {
  return identifier("SC", id, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
}

// In Objective-C the class's own name is a type.
std::string Spelling::variable(ClassId id) const {
  if (id == self_class && passes_names_) {
    return "*self_name";
  }
  return id == no_class     ? "Nil"
         : id == self_class ? "self_class"
         : is_objc_         ? identifier("C", id, {})
                            : class_name(id);
}

std::string Spelling::address(ClassId id) const {
  return id == self_class && passes_names_ ? "self_name" : '&' + variable(id);
}

std::string Spelling::function(ImpId id) const {
  return identifier("IMP", id, "abcdefghiklmnopqrstuvwxz"); // libm has j0 and y0.
}

bool Spelling::is_plain(SelectorId id) const {
  return is_named(id) && is_plain_[index_of(id)];
}

std::string Spelling::selector(SelectorId id) const {
  if (id == current_selector) {
    return "sel";
  }
  return is_plain(id) ? "@selector(" + names_[id] + ')'
                      : "sel_registerName(" + c_string(names_[id]) + ')';
}

std::string Spelling::unused_selector(std::string stem) const {
  while (std::ranges::find(names_.selectors, stem) != names_.selectors.end()) {
    stem += '_';
  }
  return stem;
}

std::string method_heading(Side side, std::string_view selector) {
  std::string text = side == Side::meta ? "+ (Result)" : "- (Result)";
  if (!selector.ends_with(':')) {
    return text.append(selector);
  }
  std::size_t count = 0;
  for (const std::string_view piece : pieces(selector)) {
    text += (count == 0 ? "" : " ") + std::string(piece) + ":(SEL)missing" +
            (count == 0 ? "" : std::to_string(count));
    ++count;
  }
  return text;
}

std::string message(std::string_view receiver, std::string_view selector) {
  std::string text = '[' + std::string(receiver);
  for (const std::string_view piece : pieces(selector)) {
    text += ' ' + std::string(piece) + (selector.ends_with(':') ? ":NULL" : "");
  }
  return text + ']';
}

} // namespace sendcheck::fuzz::program
