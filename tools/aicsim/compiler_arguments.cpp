#include "tools/aicsim/compiler_arguments.hpp"

#include <algorithm>
#include <filesystem>

#include "sim/compile/files.hpp"
#include "sim/compile/process.hpp"
#include "sim/compile/source_tree.hpp"

namespace aicsim::tools {
namespace {

using sim::is_one_of;
using sim::Words;
using Names = std::initializer_list<std::string_view>;

// Each takes a value, in the same word or the next. A name comes before those that it begins with.
const Names kValueOptions{"-I",         "-D",       "-U",       "-o",      "-x",          "-l",
                          "-L",         "-MF",      "-MT",      "-MQ",     "-isystem",    "-iquote",
                          "-idirafter", "-include", "-Xlinker", "-Xclang", "-Xassembler", "-Xpreprocessor",
                          "--param",    "-z",       "-u"};
// The simulator's library stands in for them.
const Names kToolkitLibraries{
    "ascendcl",   "acl_rt",     "runtime",    "runtime_camodel", "tiling_api",     "platform",
    "c_sec",      "nnopbase",   "ascend_hal", "profapi",         "register",       "unified_dlog",
    "graph_base", "ascendalog", "mmpa",       "error_manager",   "ascendc_runtime"};

bool starts_with_any(std::string_view word, Names beginnings) {
    return std::ranges::any_of(beginnings,
                               [&](std::string_view beginning) { return word.starts_with(beginning); });
}

Words with_response_files(const Words& words) {
    Words expanded;
    for (const std::string& word : words) {
        sim::append(expanded, word.starts_with('@') ? sim::split_quoted(sim::read_source(word.substr(1)))
                                                    : Words{word});
    }
    return expanded;
}

class Parser {
public:
    explicit Parser(const Words& words) : words_(with_response_files(words)) {}

    CompilerArguments run() {
        std::string auto_sync = sim::environment(sim::kAutoSyncVariable);
        while (at_ < words_.size()) {
            if (is_one_of(words_[at_], {"-lib", "--cce-build-static-lib"})) {
                result_.archives = true;
                ++at_;
                continue;
            }
            if (result_.device.read(words_, at_)) continue;
            if (words_[at_] == "-dc") words_[at_] = "-c";
            const std::string& word = words_[at_++];
            const auto* option = std::ranges::find_if(
                kValueOptions, [&](std::string_view name) { return word.starts_with(name); });
            if (word.starts_with("--pto-isa")) {
                result_.request.pto_isa = value_of(word, "--pto-isa");
            } else if (word.starts_with("--ascend-c")) {
                result_.request.ascend_c = value_of(word, "--ascend-c");
            } else if (word.starts_with("--auto-sync")) {
                auto_sync = value_of(word, "--auto-sync");
            } else if (word.starts_with("--launch-headers")) {
                result_.launch_headers = value_of(word, "--launch-headers");
            } else if (option != kValueOptions.end()) {
                read_option(std::string(*option), value_of(word, *option));
            } else if (word.starts_with('-') && word != "-") {
                read_flag(word);
            } else {
                read_input(word);
            }
        }
        sim::append(result_.request.defines, result_.device.defines);
        if (!is_one_of(auto_sync, {"", "on", "off"}))
            throw std::runtime_error("--auto-sync: `" + auto_sync + "` is neither on nor off");
        result_.request.has_auto_sync =
            auto_sync.empty() ? result_.device.auto_sync.value_or(true) : auto_sync == "on";
        return std::move(result_);
    }

private:
    std::string value_of(const std::string& word, std::string_view option) {
        if (word.size() > option.size())
            return word.substr(option.size() + (word[option.size()] == '=' ? 1 : 0));
        if (at_ == words_.size()) throw std::runtime_error(word + " needs a value");
        return words_[at_++];
    }

    void read_option(const std::string& name, const std::string& value) {
        if (name == "-x") {
            device_language_ = value == "cce" || value == "asc";
            language_ = device_language_ ? "c++" : value;
            return;
        }
        if (name == "-l" && is_one_of(value, kToolkitLibraries)) return;
        sim::append(result_.passed_on, {name, value});
        if (is_one_of(name, {"-I", "-isystem", "-iquote", "-idirafter"}))
            result_.request.include_folders.push_back(value);
        if (name == "-D") result_.request.defines.push_back(value);
        if (name == "-U")
            std::erase_if(result_.request.defines, [&](const std::string& define) {
                return define.substr(0, define.find('=')) == value;
            });
        if (name == "-include")
            result_.request.forced_headers.push_back(
                sim::is_regular_file(value) ? std::filesystem::absolute(value).string() : value);
        if (name == "-o") result_.output = value;
        if (name == "-MF") result_.dependency_file = value;
        if (name == "-MT" || name == "-MQ") result_.dependency_target = value;
    }

    void read_flag(const std::string& word) {
        result_.passed_on.push_back(word);
        if (word == "-c") result_.compiles_only = true;
        if (is_one_of(word, {"-c", "-E", "-S", "-M", "-MM", "-fsyntax-only"})) result_.links = false;
        if (word == "-MD" || word == "-MMD") result_.writes_dependencies = true;
        if (word.starts_with("-g")) result_.request.is_for_debugger = word != "-g0";
        if (word.starts_with("-std=")) result_.request.standard = word.substr(5);
        // A launch finds its kernel through typeid, and the module through a symbol that is local to the
        // object.
        if (starts_with_any(word, {"-O", "-g", "-f", "-m", "-pthread"}) &&
            !starts_with_any(word, {"-fno-rtti", "-flto", "-fPIE", "-fpie", "-fuse-ld", "-fcce"})) {
            result_.host_flags.push_back(word);
        }
    }

    // Each source carries its own -x, so that one can be replaced by an object file.
    void read_input(const std::string& path) {
        const std::string ending = std::filesystem::path(path).extension();
        const bool is_binary =
            is_one_of(ending, {".o", ".a", ".so"}) || path.find(".so.") != std::string::npos;
        const bool is_device_code = !is_binary && (device_language_ || ending == ".cce" || ending == ".asc");
        const std::string language = is_binary ? "none" : is_device_code ? "c++" : language_;
        sim::append(result_.passed_on, {"-x", language, path});
        result_.inputs.push_back(result_.passed_on.size() - 1);
        if (path != "-" &&
            (language == "c++" || (language == "none" && is_one_of(ending, {".cpp", ".cc", ".cxx"})))) {
            result_.sources.push_back({path, is_device_code, result_.passed_on.size() - 1});
        }
    }

    Words words_;
    size_t at_ = 0;
    std::string language_ = "none";
    bool device_language_ = false;
    CompilerArguments result_;
};

}  // namespace

CompilerArguments CompilerArguments::parse(const Words& words) {
    return Parser(words).run();
}

}  // namespace aicsim::tools
