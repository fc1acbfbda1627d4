// The bytes of GM that one launch or copy touches.
#pragma once

#include <map>

#include "models/execution/observer.hpp"
#include "sim/history/mention.hpp"

namespace aicsim::runtime {

class Footprint {
public:
    struct Part {
        isa::Region region;
        isa::Access::Kind kind = isa::Access::Kind::Read;
        sim::Mention instruction;  // none for the host's own operations
        isa::Pipe pipe = isa::Pipe::S;

        [[nodiscard]] bool writes() const { return isa::Access{.kind = kind}.writes(); }
        bool operator==(const Part&) const = default;
    };
    struct Conflict {
        const Part* earlier;
        const Part* later;
    };

    void add(const Part& part) { parts_.push_back(part); }
    // The same for a step of a kernel, which a loop may repeat at a steady pace.
    void add(const models::Step& step, const isa::Access& access);
    // Follows the last `add`.
    void close();

    [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }
    // One for each pair of sites that share a byte which one of them writes.
    [[nodiscard]] std::vector<Conflict> conflicts_with(const Footprint& earlier) const;

private:
    struct Walk {
        Part first;
        int64_t count = 1, stride = 0;
    };

    void end(const Walk& walk);

    std::vector<Part> parts_;
    std::map<std::tuple<isa::ActorId, isa::SiteId, ptrdiff_t>, Walk> walks_;
};

}  // namespace aicsim::runtime
