#include "fuzz/findings/account.h"

namespace sendcheck::fuzz {

void Account::settle(const Examination& examination, std::span<std::uint64_t> by_entry) {
  if (examination.novel || examination.is_repeat) {
    ++fresh;
  } else if (examination.is_old) {
    ++old;
  } else if (examination.entry) {
    ++excused;
    ++by_entry[scenario::index_of(*examination.entry)];
  } else {
    ++passed;
  }
  fixed += examination.is_fixed ? 1 : 0;
  agreed += examination.agreed;
}

Account& Account::operator+=(const Account& other) {
  for (const auto count :
       {&Account::begun, &Account::fresh, &Account::old, &Account::excused, &Account::passed,
        &Account::lacking, &Account::fixed, &Account::agreed}) {
    this->*count += other.*count;
  }
  return *this;
}

} // namespace sendcheck::fuzz
