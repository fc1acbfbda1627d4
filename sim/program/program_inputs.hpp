// The arguments of a program's orchestrations, placed in GM.
#pragma once

#include <aicsim/orchestration_abi.hpp>

#include "sim/launch/ranks.hpp"
#include "sim/program/description.hpp"

namespace aicsim::sim {

struct BoundCall {
    size_t program = 0;
    int rank = 0;
    std::vector<size_t> after;
    std::vector<abi::TaskTensor> tensors;
    std::vector<uint64_t> scalars;
};

class ProgramInputs {
public:
    // `changes` override what would be invented. Throws std::runtime_error with the cause.
    ProgramInputs(const ProgramDescription& description, const Settings& settings, const Arguments& changes,
                  models::GlobalMemory& gm);

    [[nodiscard]] const std::vector<BoundCall>& calls() const { return calls_; }
    [[nodiscard]] int ranks() const;

    // Other values for the invented scalars, and for the invented tables of integers that have been read.
    [[nodiscard]] Arguments other_inventions();

    void check_savable(const Arguments& saves);
    // Also the buffers that a recording wants back.
    void save(const Arguments& saves);

private:
    void bind_parameters(const Settings& settings, const Arguments& changes);
    void bind_recording();
    [[nodiscard]] std::vector<uint64_t> shape_of(size_t slot) const;
    void invent_what_is_missing(bool has_peers);
    [[nodiscard]] const models::Buffer& place(const RecordedBuffer& buffer);

    const ProgramDescription& description_;
    models::GlobalMemory& gm_;
    std::vector<BoundCall> calls_;

    Signature signature_;
    Inputs inputs_;
    std::optional<Ranks> ranks_;

    std::vector<const models::Buffer*> recorded_;
};

}  // namespace aicsim::sim
