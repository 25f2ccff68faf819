// What compiled code pays for the language, on any of four runtimes. bench/language builds it.
// With an argument, the process has a second thread. Prints a name and nanoseconds on each line.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#if !defined(RUNTIME_gcc) && !defined(RUNTIME_libobjc2) && !defined(RUNTIME_objfw)
#include <objc/NSObject.h>
#include <objc/objc-internal.h>
#define Root NSObject
#else

#if defined(RUNTIME_objfw)
#include <ObjFWRT/ObjFWRT.h>
#else
#include <objc/runtime.h>
#endif
#if defined(RUNTIME_libobjc2)
#include <objc/objc-arc.h>
#endif

// Each asks for its runtime's fastest way to count references.
__attribute__((objc_root_class))
@interface Root {
  Class isa;
}
@end
@implementation Root
+ (id)new {
  return [[self alloc] init];
}
+ (id)alloc {
  return class_createInstance(self, 0);
}
- (id)init {
  return self;
}
- (void)dealloc {
  object_dispose(self);
}
#if defined(RUNTIME_libobjc2)
- (void)_ARCCompliantRetainRelease {
}
#elif defined(RUNTIME_objfw)
- (void)_usesRuntimeRR {
}
- (id)retain {
  return _objc_rootRetain(self);
}
- (void)release {
  _objc_rootRelease(self);
}
- (id)autorelease {
  return _objc_rootAutorelease(self);
}
- (_Bool)allowsWeakReference {
  return 1;
}
- (_Bool)retainWeakReference {
  return _objc_rootTryRetain(self);
}
#endif
@end
#endif

@interface Item : Root {
  long fields[3];
}
@end
@implementation Item
@end

static id object;
static long done; // Each workload adds one for each round that gave the right result.

static void synchronize(long rounds) {
  for (; rounds > 0; --rounds) {
    @synchronized(object) {
      ++done;
    }
  }
}

__attribute__((noinline)) static void throw_object(void) {
  @throw object;
}

static void throw_and_catch(long rounds) {
  for (; rounds > 0; --rounds) {
    @try {
      throw_object();
    } @catch (Item* caught) {
      done += caught == object;
    }
  }
}

// GCC's runtime counts no references.
#ifndef RUNTIME_gcc
static void retain_and_release(long rounds) {
  for (; rounds > 0; --rounds) {
    done += objc_retain(object) == object;
    objc_release(object);
  }
}

static void autorelease(long rounds) {
  for (; rounds > 0; rounds -= 100) {
    void* pool = objc_autoreleasePoolPush();
    for (int inner = 0; inner < 100; ++inner) {
      done += objc_autorelease(objc_retain(object)) == object;
    }
    objc_autoreleasePoolPop(pool);
  }
}

static void load_weak(long rounds) {
  id weak;
  objc_initWeak(&weak, object);
  for (; rounds > 0; --rounds) {
    id loaded = objc_loadWeakRetained(&weak);
    done += loaded == object;
    objc_release(loaded);
  }
  objc_destroyWeak(&weak);
}

static void allocate(long rounds) {
  for (; rounds > 0; --rounds) {
    id made = [[Item alloc] init];
    done += made != nil;
    objc_release(made);
  }
}
#endif

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return 1e9 * (double)time.tv_sec + (double)time.tv_nsec;
}

static void measure(const char* name, void (*work)(long), long rounds) {
  double least = 1e18;
  for (int sample = 0; sample < 20; ++sample) {
    done = 0;
    const double start = now();
    work(rounds);
    const double taken = now() - start;
    least = taken < least ? taken : least;
    if (done != rounds) {
      fprintf(stderr, "%s gave a wrong result\n", name);
      exit(1);
    }
  }
  printf("%s\t%.2f\n", name, least / (double)rounds);
}

static void* idle(void* unused) {
  pause();
  return unused;
}

int main(int count, __attribute__((unused)) char** arguments) {
  pthread_t thread;
  if (count > 1) {
    pthread_create(&thread, NULL, idle, NULL);
  }
  object = [Item new];
#ifndef RUNTIME_gcc
  measure("retain and release", retain_and_release, 20000);
  measure("retain, autorelease and drain", autorelease, 20000);
  measure("weak load and release", load_weak, 20000);
  measure("allocate and free", allocate, 10000);
#endif
  measure("@synchronized", synchronize, 20000);
  measure("throw and catch", throw_and_catch, 200);
  return 0;
}
