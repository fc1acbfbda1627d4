// Room in which a part of the simulator keeps what it has worked out about an instruction that repeats. Only
// the instruction's GM addresses may change meanwhile. Checkers have no need of it.
#pragma once

#include <array>
#include <memory>

namespace aicsim::models {

// What another part of the simulator hangs on a record of the executor's.
struct Attachment {
    virtual ~Attachment() = default;
};

class Memo {
public:
    enum Owner { kAccessHistory, kRecorder, kOwners };

    // Null until `keep`.
    template <class Note>
    [[nodiscard]] Note* find(Owner owner) const {
        return static_cast<Note*>(notes_[owner].get());
    }
    template <class Note>
    void keep(Owner owner, Note note) {
        notes_[owner] = std::make_unique<Note>(std::move(note));
    }

private:
    std::array<std::unique_ptr<Attachment>, kOwners> notes_;
};

}  // namespace aicsim::models
