#include "sim/compile/toolchain.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <filesystem>

#include "sim/compile/file_log.hpp"
#include "sim/compile/request.hpp"

namespace aicsim::sim {
namespace {

Words chosen_command() {
    // In a build that uses `aicsim c++`, CXX may well name that, or a script that runs it.
    const char* chosen = is_own_child() ? nullptr : std::getenv("CXX");
    if (Words command = split(chosen != nullptr ? chosen : "", " \t"); !command.empty()) {
        if (const auto whole = find_program(chosen)) return {*whole};
        const auto program = find_program(command[0]);
        if (!program)
            throw CompileError({fmt::format("CXX names '{}', which is not a program here", command[0])});
        command[0] = *program;
        return command;
    }
    // Clang reads a precompiled header lazily and assembles in the same process.
    for (const char* name : {"clang++", "g++", "c++"}) {
        if (const auto program = find_program(name)) return {*program};
    }
    throw CompileError({"no C++ compiler found: install clang or g++, or set CXX"});
}

Compiler describe(const Words& command) {
    Compiler compiler{.command = command};
    const std::string file = std::filesystem::canonical(command[0]).filename();
    compiler.identity = file + stamp_of(command[0]);
    for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH"}) {
        if (const char* value = std::getenv(variable))
            compiler.identity += fmt::format(" {}={}", variable, value);
    }
    for (size_t i = 1; i < command.size(); ++i) compiler.identity += ' ' + command[i];

    compiler.is_clang = file.find("clang") != std::string::npos;
    if (compiler.is_clang || file.find("g++") != std::string::npos) return compiler;
    // Only a wrapper has to be asked what it stands for.
    Words question = command;
    question.emplace_back("--version");
    const std::string version = run_process(question).output;
    compiler.is_clang = version.find("clang") != std::string::npos;
    compiler.identity += version;
    return compiler;
}

// The hooks of ThreadSanitizer show us each plain access before it happens, and those made for fuzzers
// each comparison and each basic block.
Words instrumentation_flags() {
    if (!host_compiler().is_clang) {
        return {"-fsanitize=thread", "--param=tsan-instrument-func-entry-exit=0",
                "--param=tsan-distinguish-volatile=1", "-fsanitize-coverage=trace-pc,trace-cmp"};
    }
    return {"-fsanitize=thread",
            "-fno-sanitize-thread-func-entry-exit",
            "-fno-sanitize-blacklist",
            "-fsanitize-coverage=edge,trace-pc,trace-cmp,no-prune",
            "-mllvm",
            "-tsan-distinguish-volatile",
            "-mllvm",
            "-tsan-instrument-read-before-write"};
}

}  // namespace

const Compiler& host_compiler() {
    static const Compiler compiler = describe(chosen_command());
    return compiler;
}

Words language_flags(const std::string& standard) {
    Words flags{"-std=" + standard, "-w", "-Wno-narrowing", "-fPIC"};
    append(flags, host_compiler().is_clang
                      ? Words{"-ferror-limit=5", "-fno-color-diagnostics"}
                      : Words{"-fmax-errors=5", "-fpermissive", "-fno-gnu-unique", "-pipe"});
    return flags;
}

Words kernel_flags(bool full_debug_information) {
    Words flags{"-ffunction-sections", "-fno-threadsafe-statics", "-fno-stack-protector"};
    // Optimisation would merge and reorder call sites.
    append(flags, {"-O0", "-fno-omit-frame-pointer", "-mno-omit-leaf-frame-pointer", "-gdwarf-4",
                   full_debug_information ? "-g2" : "-g1"});
    // With these, hosts agree.
    append(flags, {"-fwrapv", "-ffp-contract=off", "-fsigned-char"});
    append(flags, instrumentation_flags());
    return flags;
}

Words wide_access_flags() {
    if (!host_compiler().is_clang) return {};
    // The driver refuses the two sanitizers together, though only their runtimes clash.
    return {"-Xclang", "-fsanitize=kernel-address",
            "-Xclang", "-fsanitize-recover=kernel-address",
            "-mllvm",  "-asan-instrumentation-with-call-threshold=0",
            "-mllvm",  "-asan-stack=0",
            "-mllvm",  "-asan-globals=0",
            "-mllvm",  "-asan-opt=0"};
}

Words link_flags() {
    // No library is named: the process that loads the object has them all.
    return {"-shared", "-Bsymbolic", "-z", "now", "-z", "relro", "-z", "noexecstack", "--eh-frame-hdr",
            "--defsym=__dso_handle=_DYNAMIC", "--wrap=memcpy", "--wrap=memmove", "--wrap=memset",
            "--wrap=memcmp", "--wrap=bcmp", "--wrap=memchr", "--wrap=strlen", "--wrap=strnlen",
            "--wrap=strchr", "--wrap=strcmp", "--wrap=strncmp", "--wrap=strcpy", "--wrap=strncpy",
            "--wrap=strcat", "--wrap=snprintf", "--gc-sections", "--undefined=kernel_entry",
            // The lines of discarded functions stay behind at address zero, so real code must lie well above.
            "-Ttext-segment=0x10000000"};
}

// A kernel is so small that lld and mold lose more in starting than they gain.
std::string find_linker() {
    for (const char* name : {"ld.gold", "ld.bfd", "ld"}) {
        if (const auto program = find_program(name)) return *program;
    }
    throw CompileError({"no linker found: install binutils"});
}

std::string stamp_of(const std::string& path) {
    FileLog::note(FileLog::Question::Stamp, path);
    struct stat status {};
    return stat(path.c_str(), &status) == 0 ? fmt::format("{}@{}", status.st_size, status.st_mtime)
                                            : "missing";
}

}  // namespace aicsim::sim
