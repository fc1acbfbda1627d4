// The records that a compiled kernel hands to the simulator. Every kernel includes this file, so it is
// C++17 and uses no heavy header.
#pragma once

#include <cstdint>

namespace aicsim::abi {

// The packed types hold two elements in one byte.
enum class Type : uint8_t {
    F32,
    F16,
    BF16,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F64,
    Bool,
    F8E4M3,
    F8E5M2,
    F8E8M0,
    HiF8,
    PackedF4E2M1,
    PackedF4E1M2,
    PackedI4,
};

// Seen from a cube core, Ub and SecondUb are the UBs of its two vector cores. Seen from a vector core,
// L1 is that of its cube core.
enum class Space : uint8_t { Gm, Ub, SecondUb, L1, L0A, L0B, L0C, Bias, Scaling, ScaleA, ScaleB };

enum class Order : uint8_t { None, RowMajor, ColMajor };

// Names a call stack in the kernel. Zero is no site.
using SiteId = uint32_t;

struct Tile {
    Space space;
    Type type;
    Order order;          // of the elements, or of the fractals when there are any
    Order fractal_order;  // of the elements in a fractal; None for a plain tile
    uint8_t compact;      // pto::CompactMode
    bool static_valid_shape;
    bool k_aligned;
    bool is_view;  // its address was taken from another tile
    int32_t fractal_bytes;
    int32_t rows, cols;
    int32_t valid_rows, valid_cols;
    SiteId assigned_at;
    uint64_t pad;  // pto::PadValue
    uint64_t address;
};

inline constexpr int kTensorRank = 5;

struct Tensor {
    Type type;
    uint8_t layout;  // pto::Layout
    int64_t shape[kTensorRank];
    int64_t stride[kTensorRank];  // in elements
    uint64_t address;
};

struct Operand {
    // An Object is a record in the kernel's memory that the instruction may update.
    enum class Kind : uint8_t { Tile, Tensor, Scalar, Pointer, Option, Object };

    Kind kind;
    Type type;          // of a Scalar, or of what a Pointer points to
    const char* label;  // of an Option or Object: the name of its type, such as "RoundMode"
    union {
        const Tile* tile;
        const Tensor* tensor;
        void* object;
        uint64_t bits;  // an integer is extended to 64 bits; a float keeps its own encoding
    };
};

}  // namespace aicsim::abi

extern "C" {
// Runs the instruction or intrinsic `name`, a string literal, and returns its scalar result if it has one.
// Operands come in the order in which the user wrote them, without events; template options follow.
uint64_t aicsim_call(const char* name, const aicsim::abi::Operand* operands, int count);

// The same for set_flag and wait_flag, which are most calls, without their operands' records.
void aicsim_call_flag(const char* name, uint32_t from, uint32_t to, int64_t id);

aicsim::abi::SiteId aicsim_current_site();

// Completes the dimensions that are -1 in `fixed`. `given` holds a value for every dimension, or one for each
// of those; any past `count` are 1. Kernels make tensors all the time, and their own code is not optimised.
void aicsim_fill_dimensions(int64_t* values, const int64_t* fixed, int rank, const int64_t* given, int count);
}
