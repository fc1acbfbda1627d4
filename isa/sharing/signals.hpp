// Words in GM on which cores wait: TNOTIFY, TWAIT and TTEST.
#pragma once

#include "isa/sharing/parts.hpp"

namespace aicsim::isa {

// Of the tensor that is the call's first operand.
Region first_word(const Call& call);
// Returns what the word held.
int32_t add_atomically(const Call& call, const Region& word, int32_t value);
// Stalls S until every word passes the test.
void await_words(const Call& call, const Region& words, pto::comm::WaitCmp test, int32_t value);

}  // namespace aicsim::isa
