// The values of one launch. What is not here is invented.
#pragma once

#include <map>
#include <set>

#include "sim/launch/signature.hpp"
#include "sim/npy.hpp"
#include "sim/result.hpp"
#include "sim/text/number.hpp"

namespace aicsim::sim {

// One number that a launch depends on.
struct InputKey {
    enum class Field : uint8_t {
        Value,    // n
        Shape,    // x.shape[index]
        Fill,     // x.fill: the first element of an invented buffer
        Step,     // x.step: what each element adds to the one before
        Element,  // x[index]
        Member,   // x.int32@index: a number of this type, `index` bytes into an invented buffer
        Bytes,    // x.bytes: gives an invented buffer a size
    };

    size_t slot = 0;
    Field field = Field::Value;
    uint64_t index = 0;
    isa::Type type = isa::Type::U8;  // of a Member

    // Whether it says what a buffer holds.
    [[nodiscard]] bool is_content() const { return field >= Field::Fill && field <= Field::Member; }

    auto operator<=>(const InputKey&) const = default;
};

inline constexpr size_t kTensorRank = 5;
inline constexpr std::string_view kNullPointer = "null";
// The value of a 64-bit integer that points to an invented buffer.
inline constexpr std::string_view kInventedAddress = "address";

// The values of a scalar that is each rank's own number, and of one that points to its CommContext.
inline constexpr std::string_view kOwnRank = "rank", kCommContext = "context";

Number invented_scalar(isa::Type type);

// A path may hold `{rank}`.
bool differs_by_rank(const std::string& path);
std::string path_for_rank(std::string path, int rank);

// Both take the names above. Parsing throws std::runtime_error with the cause.
InputKey parse_key(const Signature& signature, std::string_view name);
std::string key_name(const Signature& signature, const InputKey& key);

// A name that ends in `?` applies only to the kernels that have it. Gives the name without the mark.
std::optional<std::string> applicable_name(const Signature& signature, std::string name);

// An array that is in memory already.
struct PlacedArray {
    NpyHeader header;
    void* data = nullptr;
    uint64_t guard_bytes = 0;
    // For one that has no guard space: the bytes to mirror, which take in every argument that overlaps it.
    std::optional<std::span<std::byte>> mirrored;
    bool is_writable = true;
};

struct Inputs {
    std::map<InputKey, Number> numbers;
    std::map<size_t, std::string> files;         // by slot: a .npy file, or kNullPointer
    std::map<size_t, PlacedArray> arrays;        // by slot: what stands in for the file
    std::set<InputKey> addresses;                // scalars, elements and members that are kInventedAddress
    std::map<size_t, std::string_view> by_rank;  // by slot: kOwnRank or kCommContext
    std::set<InputKey> parsed;                   // those of `numbers` that a user gave

    // Throws std::runtime_error with the cause. A later argument overrides an earlier one.
    static Inputs parse(const Signature& signature, const Arguments& arguments);
    [[nodiscard]] Arguments arguments(const Signature& signature) const;

    [[nodiscard]] const Number* find(const InputKey& key) const;
    // As given, or else as invented for an integer.
    [[nodiscard]] int64_t integer(const InputKey& key) const;
    [[nodiscard]] Number scalar(const Signature& signature, size_t slot) const;
};

}  // namespace aicsim::sim
