// The tensors that one rank's runtime allocates. Each has fresh addresses, and lives as long as its scope.
#pragma once

#include <deque>
#include <map>

#include "models/execution/system.hpp"

namespace aicsim::sim {

class OutputHeap {
public:
    struct Output {
        const models::Buffer* buffer;
        isa::SiteId created_at, scope_begins_at;
        bool is_out_of_scope = false;
    };

    explicit OutputHeap(models::GlobalMemory& gm) : gm_(gm) {}

    void begin_scope(isa::SiteId site) { scopes_.push_back({site}); }
    void end_scope();
    const models::Buffer& allocate(std::string name, uint64_t bytes, isa::SiteId site);
    // Null unless the address lies in one of them.
    [[nodiscard]] const Output* find(uint64_t address) const;

    void note_task(models::TaskId id) { unfinished_.push_back(id); }
    // Gives back the memory of each ended scope, once the tasks from before its end have ended.
    void reclaim(const models::System& system);

private:
    struct Scope {
        isa::SiteId site;
        std::vector<Output*> outputs;
        models::TaskId last_task{};
    };

    models::GlobalMemory& gm_;
    std::map<const models::Buffer*, Output> outputs_;
    std::vector<Scope> scopes_;
    std::deque<Scope> ended_;
    std::deque<models::TaskId> unfinished_;  // from the oldest that is
};

}  // namespace aicsim::sim
