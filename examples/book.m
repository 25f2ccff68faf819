// A subclass inherits on both sides. A method that is declared but not implemented aborts.
#import "nslog.h"

@interface Book : NSObject
@property(nonatomic) int pages;
+ (void)printBook;
- (void)readBook;
@end

@interface Book (Unimplemented)
- (void)burnBook;
@end

@implementation Book
+ (void)printBook {
  NSLog(@"printing a book of class %s", object_getClassName(self));
}
- (void)readBook {
  NSLog(@"reading %d pages", self.pages);
}
@end

@interface English : Book
- (void)learnEnglish;
@end

@implementation English
- (void)learnEnglish {
  NSLog(@"learning English");
}
@end

int main(void) {
  @autoreleasepool {
    English* english = [[[English alloc] init] autorelease];
    english.pages = 320;
    [english learnEnglish];
    [english readBook];
    [English printBook];
    [english burnBook];
  }
}
