// A whole program as a front end describes it: its sources, and its parameters or its recorded calls.
#pragma once

#include "sim/result.hpp"
#include "sim/text/words.hpp"

namespace aicsim::sim {

struct KernelSource {
    int id = 0;
    std::string name, file;
    isa::LaunchKind core = isa::LaunchKind::Vector;
    Words include_folders;
};

// An orchestration with the kernels that it may submit.
struct ChipProgram {
    std::string file, entry, config_entry;
    std::vector<KernelSource> kernels;
};

// Of a build folder's orchestration. Tensors come before scalars.
struct ProgramParameter {
    std::string name;
    bool is_scalar = false;
    std::optional<isa::Type> type;
    std::vector<uint64_t> shape;  // empty if the folder does not say
    bool starts_as_zeros = false;
    bool is_written = false;
};

struct RecordedBuffer {
    std::string name;
    uint64_t bytes = 0;
    std::string file, save_as;          // .npy; with no file it holds zeros, or else what is invented
    std::optional<isa::Type> invented;  // the type of its elements, if nobody has their values
    // Of a CommContext: its rank, and the buffer that is each rank's window.
    int rank = 0;
    std::vector<size_t> windows;
};

// One run of an orchestration on one device.
struct RecordedCall {
    struct Tensor {
        size_t buffer = 0;
        uint64_t offset = 0;
        isa::Type type = isa::Type::F32;
        std::vector<uint64_t> shape, strides;
    };
    struct Scalar {
        uint64_t value = 0;
        std::optional<size_t> buffer;  // to whose address the value is added
    };

    size_t program = 0;
    int rank = 0;
    std::vector<size_t> after;  // the earlier calls that must have ended
    std::vector<Tensor> tensors;
    std::vector<Scalar> scalars;
};

struct ProgramDescription {
    std::optional<isa::Arch> arch;
    std::string runtime, simpler;
    std::vector<ChipProgram> programs;
    // A build folder has one program and its parameters. A recording has the other two.
    std::vector<ProgramParameter> parameters;
    std::vector<RecordedBuffer> buffers;
    std::vector<RecordedCall> calls;

    // Paths are relative to `folder`. Throws std::runtime_error that names the mistake and its place.
    static ProgramDescription parse(std::string_view text, const std::string& folder);
};

}  // namespace aicsim::sim
