// forks COUNT: forks while other threads use each of the runtime's locks.
// forks initialize: forks while another thread is in a +initialize.
#import "check.h"

#include <objc/objc-internal.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
  long words[5];
} Wide;

@interface Shared : NSObject
@property(retain) id value;
@property Wide wide;
@end
@implementation Shared
@end

static Shared* shared;
static id weak;

static void use_every_lock(void) {
  @autoreleasepool {
    class_getInstanceMethod([Shared class], @selector(value));
    sendcheck_load_image(&(struct sendcheck_image){.size = sizeof(struct sendcheck_image)});
    shared.value = shared.value;
    shared.wide = shared.wide;
    objc_storeWeak(&weak, objc_loadWeak(&weak));
    objc_setAssociatedObject(shared, &weak, shared, OBJC_ASSOCIATION_RETAIN);
    imp_getBlock(NULL);
    @synchronized(shared) {
      _objc_flush_caches([Shared class]);
    }
  }
}

static void* keep_busy(__attribute__((unused)) void* unused) {
  for (;;) {
    use_every_lock();
  }
}

// The signal that ends a child which does the work, or zero. One that hangs gets SIGALRM.
static int fate_of_child(void (*work)(void)) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(20);
    work();
    _exit(0);
  }
  int status = 0;
  CHECK(waitpid(child, &status, 0) == child);
  return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

static sem_t has_begun;

static void stay(void) {
  sem_post(&has_begun);
  pause();
}

@interface Slow : NSObject
@end
@implementation Slow
+ (void)initialize {
  stay();
}
@end

@interface Plain : NSObject
@end
@implementation Plain
@end

static void hold_up(__attribute__((unused)) void* unused, Class cls) {
  if (cls == objc_getClass("Plain")) {
    stay();
  }
}

static void* send_to(void* name) {
  return [objc_getClass(name) self];
}

static void send_to_slow(void) {
  send_to("Slow");
}

static void send_to_plain(void) {
  send_to("Plain");
}

int main(__attribute__((unused)) int count, char** arguments) {
  pthread_t thread;
  shared = [Shared new];
  objc_storeWeak(&weak, shared);
  if (strcmp(arguments[1], "initialize") == 0) {
    sem_init(&has_begun, 0, 0);
    _objc_addWillInitializeClassFunc(hold_up, NULL);
    pthread_create(&thread, NULL, send_to, "Slow");
    pthread_create(&thread, NULL, send_to, "Plain");
    CHECK(sem_wait(&has_begun) == 0 && sem_wait(&has_begun) == 0);
    CHECK(fate_of_child(use_every_lock) == 0 && fate_of_child(send_to_plain) == 0);
    CHECK(fate_of_child(send_to_slow) == SIGABRT);
  } else {
    use_every_lock();
    pthread_create(&thread, NULL, keep_busy, NULL);
    pthread_create(&thread, NULL, keep_busy, NULL);
    for (int left = atoi(arguments[1]); left > 0; --left) {
      CHECK(fate_of_child(use_every_lock) == 0);
    }
  }
  puts("done");
  _exit(fflush(stdout));
}
