// Empties the runtime, for a host that runs many programs in one process.

#include "additions.h"
#include "category.h"
#include "class_table.h"
#include "hooks.h"
#include "initialize.h"
#include "load_queue.h"
#include "message_log.h"
#include "protocols.h"
#include "realize.h"
#include "selector.h"
#include "slots.h"
#include "small_list.h"
#include "tagged.h"

using namespace sendcheck::runtime;

void sendcheck_reset() {
  const std::lock_guard loading(load_lock);
  const Lock lock(runtime_lock);
  for (Class cls : realized_classes()) {
    destroy_pair(cls);
  }
  reset_class_table();
  reset_categories();
  reset_load_queue();
  reset_protocols();
  reset_additions();
  reset_message_log();
  reset_slots();
  reset_small_lists();
  reset_tags();
  reset_hooks();
  reset_initialization();
  reset_selectors();
  objc_setForwardHandler(nullptr, nullptr);
}
