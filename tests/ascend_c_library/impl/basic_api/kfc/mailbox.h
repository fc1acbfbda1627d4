// One core posts a word, and another polls for it.
#pragma once

namespace AscendC {

inline void Post(__gm__ uint32_t* mailbox) {
    *mailbox = 1;
    dcci(mailbox, SINGLE_CACHE_LINE);
}

inline void Await(__gm__ uint32_t* mailbox) {
    do dcci(mailbox, SINGLE_CACHE_LINE);
    while (*mailbox == 0);
}

}  // namespace AscendC
