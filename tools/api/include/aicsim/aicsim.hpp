// Runs a kernel from C++17 or later, as in a unit test:
//
//     aicsim::Kernel add("add.cpp");
//     std::vector<float> out(n), x(n, 1), y(n, 2);
//     const aicsim::Result result = add.launch({out, x, y, n});
//
// The kernel runs in the caller's process. Launches from several threads take turns.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "aicsim/scalar_types.hpp"

namespace aicsim {

// What is left empty is inferred, as by `aicsim run`.
struct KernelOptions {
    std::string arch;  // a2a3 or a5
    std::string chip;
    std::string entry;
    std::string core;  // vector, cube or mixed
    std::vector<std::string> include_folders;
    std::vector<std::string> defines;
    bool compute_values = true;  // false is `--values off`: the same findings and cycles, but no results
};

struct LaunchOptions {
    int blocks = 1;
    double timeout_seconds = 60;
    std::string trace;     // a .json or .pftrace file to write
    std::string schedule;  // "worst" or a seed, as for --schedule
    bool traps_nan = false;
};

struct Result {
    enum class Verdict { Clean, Faulty, Incomplete };
    enum class Severity { Error, Warning, Note };

    struct Location {
        std::string file;
        int line = 0;
        std::string label;
    };
    struct Finding {
        std::string rule;
        Severity severity = Severity::Error;
        std::string message;
        std::vector<Location> locations;
        std::string fix;
    };
    struct PipeTime {
        std::string core, pipe;
        uint64_t busy = 0, stalled = 0, instructions = 0;
    };

    Verdict verdict = Verdict::Incomplete;
    std::string reason;     // why the launch could not be judged to its end
    bool finished = false;  // no deadlock or obstacle ended it
    std::vector<Finding> findings;
    uint64_t instructions = 0;
    uint64_t cycles = 0;
    double microseconds = 0;
    std::vector<PipeTime> pipes;  // those that ran an instruction
    std::string text, json;       // the reports of `aicsim run`
};

// Prints the text report.
std::ostream& operator<<(std::ostream& stream, const Result& result);

// Zeroed memory with guard space around it, which a kernel uses in place. Throws std::runtime_error.
std::shared_ptr<void> allocate_gm(size_t bytes);

// An array in GM. Copies share it.
template <class T>
class Buffer {
public:
    explicit Buffer(size_t size) : memory_(allocate_gm(size * sizeof(T))), size_(size) {}

    [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }
    [[nodiscard]] size_t size() const { return size_; }
    [[nodiscard]] T* begin() const { return data(); }
    [[nodiscard]] T* end() const { return data() + size_; }
    T& operator[](size_t index) const { return data()[index]; }

private:
    std::shared_ptr<void> memory_;
    size_t size_;
};

// A number, a null pointer or an array. A vector is copied to GM, and back unless it is const.
// NOLINTBEGIN(google-explicit-constructor)
struct Argument {
    enum class Kind { Number, Null, Vector, ConstVector, Buffer };

    template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
    Argument(T value) : number(std::to_string(value)) {}
    Argument(double value);
    Argument(std::nullptr_t) : kind(Kind::Null) {}
    template <class T>
    Argument(std::vector<T>& array) : Argument(Kind::Vector, array.data(), array.size()) {}
    template <class T>
    Argument(const std::vector<T>& array)
        : Argument(Kind::ConstVector, const_cast<T*>(array.data()), array.size()) {}
    template <class T>
    Argument(const Buffer<T>& array) : Argument(Kind::Buffer, array.data(), array.size()) {}

    // The shape that a tensor of simpler's reports. Without it, an array has one dimension.
    [[nodiscard]] Argument shaped(std::vector<uint64_t> dimensions) const;

    Kind kind = Kind::Number;
    std::string number;
    void* data = nullptr;
    abi::Type type = abi::Type::U8;
    size_t bytes = 0;
    std::vector<uint64_t> shape;

private:
    template <class T>
    Argument(Kind sort, T* elements, size_t count)
        : kind(sort), data(elements), type(kTypeOf<T>), bytes(count * sizeof(T)), shape{count} {}
};
// NOLINTEND(google-explicit-constructor)

class Kernel {
public:
    // Compiles through the cache. Throws std::runtime_error with the cause.
    explicit Kernel(const std::string& file, const KernelOptions& options = {});

    // Arguments go by position, and those left off the end are invented. Throws std::runtime_error for one
    // that does not fit its parameter.
    [[nodiscard]] Result launch(const std::vector<Argument>& arguments = {},
                                const LaunchOptions& options = {}) const;

private:
    struct Compiled;
    std::shared_ptr<const Compiled> compiled_;
};

}  // namespace aicsim
