#include "fuzz/adapters/plugin_table.h"

#include "fuzz/adapters/adapters.h"
#include "support/errors.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

namespace sendcheck::fuzz {

using reference::MissMemory;
using reference::Profile;
using reference::Quirk;

namespace {

sendcheck_plugin copy_of(const sendcheck_plugin* given) {
  if (given == nullptr) {
    throw InputError("sendcheck_plugin_entry returned null");
  }
  if (given->abi_version != SENDCHECK_PLUGIN_ABI_VERSION) {
    throw InputError("it has ABI version " + std::to_string(given->abi_version) +
                     ", and this sendcheck takes version " +
                     std::to_string(SENDCHECK_PLUGIN_ABI_VERSION));
  }
  if (given->size < offsetof(sendcheck_plugin, finish) ||
      given->size % alignof(sendcheck_plugin) != 0) {
    throw InputError("its size is " + std::to_string(given->size) +
                     "; set it to sizeof(sendcheck_plugin)");
  }
  sendcheck_plugin plugin{};
  std::memcpy(&plugin, given, std::min<std::size_t>(given->size, sizeof plugin));
  return plugin;
}

void check_functions(const sendcheck_plugin& plugin) {
  const auto require = [](auto function, const std::string& name, const char* user = nullptr) {
    if (function == nullptr) {
      throw InputError(user == nullptr ? "it lacks the required function " + name
                                       : "it lacks " + name + ", which " + user + " needs");
    }
  };
  require(plugin.start, "start");
  require(plugin.selector, "selector");
  require(plugin.selector_name, "selector_name");
  require(plugin.allocate_class, "allocate_class");
  require(plugin.register_class, "register_class");
  require(plugin.metaclass, "metaclass");
  require(plugin.instantiate, "instantiate");
  require(plugin.add_method, "add_method");
  require(plugin.replace_method, "replace_method");
  require(plugin.responds, "responds");
  require(plugin.send, "send");

  const auto needs = [&](auto user, const char* user_name, auto function, const char* name) {
    if (user != nullptr) {
      require(function, name, user_name);
    }
  };
  needs(plugin.emit_class, "emit_class", plugin.load_class, "load_class");
  needs(plugin.load_class, "load_class", plugin.emit_class, "emit_class");
  needs(plugin.set_method, "set_method", plugin.find_method, "find_method");
  needs(plugin.exchange_methods, "exchange_methods", plugin.find_method, "find_method");
  needs(plugin.set_class, "set_class", plugin.class_of, "class_of");
  needs(plugin.send_raw_super, "send_raw_super", plugin.send_super, "send_super");
  needs(plugin.load_images, "load_images", plugin.emit_class, "emit_class");
  needs(plugin.declare, "declare", plugin.aim, "aim");
  needs(plugin.aim, "aim", plugin.declare, "declare");
  needs(plugin.create_object, "create_object", plugin.destroy_object, "destroy_object");
  needs(plugin.destroy_object, "destroy_object", plugin.create_object, "create_object");
  needs(plugin.create_object, "create_object", plugin.class_of, "class_of");
  needs(plugin.create_tagged, "create_tagged", plugin.class_of, "class_of");
  needs(plugin.associate, "associate", plugin.associated, "associated");
  needs(plugin.associate, "associate", plugin.dissociate, "dissociate");
  needs(plugin.associate, "associate", plugin.create_object, "create_object");
  needs(plugin.add_counting, "add_counting", plugin.retain, "retain");
  needs(plugin.add_counting, "add_counting", plugin.release, "release");
  needs(plugin.add_counting, "add_counting", plugin.create_object, "create_object");
  needs(plugin.alloc, "alloc", plugin.add_counting, "add_counting");
  needs(plugin.begin_catch, "begin_catch", plugin.end_catch, "end_catch");
  needs(plugin.list_methods, "list_methods", plugin.describe_method, "describe_method");
  needs(plugin.list_classes, "list_classes", plugin.describe_class, "describe_class");
}

reference::Difference difference_of(const sendcheck_plugin_quirk& stated) {
  const std::string name = stated.name == nullptr ? "" : stated.name;
  const std::string reason = stated.reason == nullptr ? "" : stated.reason;
  const std::optional<Quirk> quirk = Quirk::named(name);
  if (!quirk) {
    throw InputError("unknown quirk '" + name + '\'');
  }
  if (reason.find_first_not_of(" \t\r\n") == std::string::npos) {
    throw InputError("quirk '" + name + "' has no reason");
  }
  return {*quirk, reason};
}

Profile stated_profile(const sendcheck_plugin& plugin) {
  // In the order of SENDCHECK_MISSES_*, which is fixed whatever becomes of MissMemory.
  constexpr std::array memories{MissMemory::exact, MissMemory::lossy, MissMemory::unsure};
  if (plugin.miss_memory >= memories.size()) {
    throw InputError("unknown miss_memory " + std::to_string(plugin.miss_memory));
  }
  if (plugin.quirks == nullptr && plugin.quirk_count != 0) {
    throw InputError("it has a quirk_count, but no quirks");
  }
  Profile profile{memories[plugin.miss_memory]};
  if (plugin.selector_limit != 0) {
    profile.selector_limit = std::min<std::size_t>(profile.selector_limit, plugin.selector_limit);
  }
  for (const sendcheck_plugin_quirk& stated : std::span(plugin.quirks, plugin.quirk_count)) {
    profile.differences.push_back(difference_of(stated));
  }
  return profile;
}

Profile profile_of(const sendcheck_plugin& plugin) {
  Profile profile = stated_profile(plugin);
  const auto without = [&](auto function, const std::string& name, Quirk quirk) {
    if (function == nullptr && profile.has(quirk) == nullptr) {
      profile.differences.push_back({quirk, "the plugin has no " + name});
    }
  };
  without(plugin.send_call, "send_call", "no-call");
  without(plugin.send_super, "send_super", "no-super");
  without(plugin.load_class, "load_class", "no-load");
  without(plugin.emit_class, "emit_class", "no-duplicate-methods");
  without(plugin.load_category, "load_category", "no-category");
  without(plugin.set_method, "set_method", "no-set");
  without(plugin.exchange_methods, "exchange_methods", "no-exchange");
  without(plugin.reparent, "reparent", "no-reparent");
  without(plugin.set_class, "set_class", "no-setclass");
  without(plugin.flush, "flush", "no-flush");
  without(nullptr, "constant caches", "no-constant");
  for (const Quirk lack : {Quirk("no-ivars"), Quirk("no-protocols"), Quirk("no-audit")}) {
    without(nullptr, "audits", lack);
  }
  without(plugin.dispose_class, "dispose_class", "no-dispose");
  without(plugin.load_images, "load_images", "no-image");
  without(plugin.use_small_lists, "use_small_lists", "no-small-lists");
  without(plugin.declare, "declare", "no-signature");
  without(plugin.implementation, "implementation", "no-save");
  without(plugin.forwarder, "forwarder", "no-forwarder");
  without(plugin.set_forwarding_target, "set_forwarding_target", "no-redirect");
  without(plugin.block_imp, "block_imp", "no-block");
  without(plugin.throw_exception, "throw_exception", "no-throw");
  without(plugin.create_object, "create_object", "no-object");
  without(plugin.create_tagged, "create_tagged", "no-tagged");
  without(plugin.class_of, "class_of", "no-classof");
  without(plugin.describe_class, "describe_class", "no-classof");
  without(plugin.associate, "associate", "no-associate");
  without(plugin.synchronize, "synchronize", "no-synchronize");
  without(plugin.add_counting, "add_counting", "no-retain");
  without(plugin.alloc, "alloc", "no-alloc");
  without(plugin.find_method, "find_method", "no-method");
  without(plugin.describe_method, "describe_method", "no-method");
  without(plugin.list_methods, "list_methods", "no-methods");
  without(plugin.describe_class, "describe_class", "no-links");
  without(plugin.class_named, "class_named", "no-find");
  without(plugin.list_classes, "list_classes", "no-classes");
  rule_out_wide_vectors(profile);
  return profile;
}

} // namespace

PluginTable read_plugin_table(const Library& library) {
  const decltype(&sendcheck_plugin_entry) entry = library["sendcheck_plugin_entry"];
  try {
    const sendcheck_plugin plugin = copy_of(entry(SENDCHECK_PLUGIN_ABI_VERSION));
    check_functions(plugin);
    return {plugin, profile_of(plugin)};
  } catch (const InputError& error) {
    throw InputError("plugin " + library.name() + ": " + error.what());
  }
}

} // namespace sendcheck::fuzz
