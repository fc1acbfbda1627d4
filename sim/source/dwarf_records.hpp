// The layouts of a kernel's structs, from its debug information.
#pragma once

#include <string>
#include <vector>

struct Dwarf;

namespace aicsim::sim {

struct RecordLayout {
    struct Member {
        std::string name;  // such as `buffer.addr`; bases add nothing to it
        size_t offset = 0, element_bytes = 0;
        size_t count = 1;  // of an array

        bool operator==(const Member&) const = default;
    };

    std::string name;
    size_t bytes = 0;
    std::vector<Member> members;

    [[nodiscard]] const Member* find(std::string_view member) const;
};

// Those with such a member, to which the code has a pointer.
std::vector<RecordLayout> records_with(Dwarf* dwarf, std::string_view member);

}  // namespace aicsim::sim
