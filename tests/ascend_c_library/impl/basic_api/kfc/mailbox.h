// One core posts a word, and another looks for it.
#pragma once

namespace AscendC {

inline void Post(__gm__ uint32_t* mailbox, __ubuf__ uint32_t* message) {
    copy_ubuf_to_gm(mailbox, message, 0, 1, 1, 0, 0);
}

inline uint32_t Peek(__gm__ uint32_t* mailbox) {
    dcci(mailbox, SINGLE_CACHE_LINE);
    return *mailbox;
}

}  // namespace AscendC
