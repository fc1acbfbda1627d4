// The functions of a kernel's shared object and the calls between them. Addresses are those in the file.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

struct Elf;

namespace aicsim::sim {

struct Function {
    std::string_view symbol;
    uint64_t begin = 0, end = 0;
    bool exported = false;
    std::string_view code;
    bool is_protected = false;
};

class ObjectFile {
public:
    struct Range {
        uint64_t begin = 0, end = 0;
    };

    // Throws CompileError.
    explicit ObjectFile(std::string bytes);
    ObjectFile(const ObjectFile&) = delete;
    ObjectFile& operator=(const ObjectFile&) = delete;

    [[nodiscard]] Elf* elf() const { return elf_.get(); }
    [[nodiscard]] Range image() const { return image_; }
    [[nodiscard]] Range statics() const { return statics_; }

    // Whether the text is among its constants or the names that it imports.
    [[nodiscard]] bool mentions(std::string_view text) const;
    [[nodiscard]] bool has_function(std::string_view part_of_symbol) const;

    // In order of address.
    [[nodiscard]] const std::vector<Function>& functions() const { return functions_; }
    [[nodiscard]] const Function* function_at(uint64_t address) const;
    // Those that it calls directly or takes the address of.
    [[nodiscard]] std::vector<const Function*> callees(const Function& function) const;
    // With the function itself.
    [[nodiscard]] std::vector<const Function*> reachable_from(const Function& function) const;

private:
    void read_segments();
    void read_functions();
    void read_constants();

    std::string bytes_;
    std::unique_ptr<Elf, int (*)(Elf*)> elf_;
    Range image_, statics_;
    std::vector<Function> functions_;
    std::vector<std::string_view> constants_;
};

}  // namespace aicsim::sim
