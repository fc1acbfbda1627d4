#include "sim/compile/float_comparisons.hpp"

#include <filesystem>

#include "sim/compile/files.hpp"
#include "sim/compile/process.hpp"

namespace aicsim::sim {
namespace {

// How the mnemonics of x86-64 and aarch64 begin, after objdump's tab. Unoptimised code uses no others.
constexpr std::array<std::string_view, 15> kComparisons{
    "\tucomis", "\tcomis", "\tcmpeqs", "\tcmpneqs", "\tcmplts", "\tcmples", "\tcmpunords", "\tcmpords",
    "\tfucom",  "\tfcom",  "\tfcm",    "\tfccmp",   "\tcvtts",  "\tfist",   "\tfcvtz"};

bool disassembly_compares(const std::string& object) {
    const std::optional<std::string> objdump = find_program("objdump");
    if (!objdump) return true;
    const ScratchFile file((std::filesystem::temp_directory_path() / "aicsim-kernel").string());
    write_file(file.path(), object);
    const ProcessResult listing = run_process({*objdump, "-d", "--no-show-raw-insn", file.path()});
    return !listing.succeeded || std::ranges::any_of(kComparisons, [&](std::string_view mnemonic) {
        return listing.output.find(mnemonic) != std::string::npos;
    });
}

}  // namespace

bool may_compare_floats(const CompiledKernel& kernel) {
    thread_local std::map<size_t, bool> known;
    const size_t key = std::hash<std::string>()(kernel.object);
    if (const auto found = known.find(key); found != known.end()) return found->second;
    return known[key] = disassembly_compares(kernel.object);
}

}  // namespace aicsim::sim
