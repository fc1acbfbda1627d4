#include "tests/fuzz/targets.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "models/chip.hpp"
#include "sim/compile/compiler_output.hpp"
#include "sim/compile/conditions.hpp"
#include "sim/compile/launch_syntax.hpp"
#include "sim/compile/source_facts.hpp"
#include "sim/fix/insertions.hpp"
#include "sim/launch/inputs.hpp"
#include "sim/launch/launch_file.hpp"
#include "sim/launch/simpler.hpp"
#include "sim/result_json.hpp"
#include "sim/silence.hpp"
#include "sim/source/dead_cases.hpp"
#include "sim/source/symbol_names.hpp"
#include "sim/text/source_text.hpp"
#include "sim/utf8.hpp"
#include "tools/aicsim/compiler_arguments.hpp"
#include "tools/runtime/options.hpp"
#include "traces/baseline.hpp"
#include "traces/compare.hpp"
#include "traces/junit.hpp"
#include "traces/merge.hpp"
#include "traces/sarif.hpp"

namespace aicsim::fuzz {
namespace {

using namespace sim;
using Text = const std::string&;

void require(bool holds, const char* property) {
    if (!holds) throw std::logic_error(property);
}

// The path stays good until the next call.
std::string as_file(Text bytes) {
    static const int file = memfd_create("input", 0);
    require(ftruncate(file, 0) == 0 && pwrite(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
            "the input can be written");
    return "/proc/self/fd/" + std::to_string(file);
}

void rewriter(Text text) {
    const Tokens tokens(text);
    require(presence_of(tokens, {{"OFF", {}}, {"ON", {true, 220}}}).size() == tokens.size(),
            "each token is judged");
    for (const auto edits :
         {edits_for_any_code, edits_for_device_code, launch_edits_for_device, launch_edits_for_host}) {
        require(
            std::ranges::count(apply_edits(tokens, edits(tokens)), '\n') == std::ranges::count(text, '\n'),
            "no line moves");
    }
}

void places_in_source(Text text) {
    const std::string name = "k.cpp";
    const Tokens tokens(text);
    const SourceText source(name, text);
    for (size_t token = text.size() % 7; token < tokens.size(); token += 1 + tokens.size() / 4) {
        const SourceText::Position position{tokens[token].line, tokens[token].column};
        const Location location = source.locate(position, "TADD");
        require(location.column + location.length <= std::ssize(location.text) + 1,
                "a mark lies in its line");
        is_silenced({.rule = "race", .locations = {location}});
        std::ignore = source.operand_name(position, "TADD", 1);
        std::ignore = source.calls_near(position, {"TADD"});
        for (const Statement& statement : statements_around(tokens, token)) {
            for (const auto insert : {insert_before, insert_after}) {
                require(with_insertions(name, text, insert(name, tokens, statement, {"f();"})).size() >
                            text.size(),
                        "a fix adds text");
            }
        }
    }
    std::ignore = source.macros_using({"TADD"});
    lines_of_dead_cases({{name, name, text}});
}

void source(Text text) {
    rewriter(text);
    places_in_source(text);
    const Entry entry{.name = "k", .parameters = {{"args", Parameter::Kind::Pointer, isa::Type::I64, 8}}};
    global_signature(entry, {&text, 1});
    simpler::signature_of(entry, {&text, 1});
    inspect_source({.file = as_file(text)});
}

void npy(Text bytes) {
    const std::string path = as_file(bytes);
    const NpyHeader header = read_npy_header(path);
    require(header.bytes() <= bytes.size(), "an array fits in its file");
    std::vector<std::byte> data(header.bytes() + 1), again(data.size());
    read_npy_data(path, header, data.data());
    write_npy(path, header, data.data());
    read_npy_data(path, read_npy_header(path), again.data());
    require(data == again, "an array survives saving");
}

void launch_file(Text text) {
    SettingsResolver resolver({.launch_file = as_file(text)});
    resolver.is_excluded("/proc/self/fd/vendor/a/b.cpp");
    require(!resolver.resolve("/proc/self/fd/kernels/a/k.cpp").empty(), "every kernel has settings");
}

void chip(Text text) {
    require(models::load_chip(isa::Arch::A2A3, as_file(text)).clock_mhz > 0, "the clock runs");
}

void report(Text text) {
    Report read = read_report(as_file(text));
    const std::string written = to_json(read);
    require(to_json(report_from_json(written)) == written, "a report survives saving");
    traces::Baseline baseline(read);
    for (sim::KernelResult& kernel : read.kernels) baseline.apply_to(kernel);
    for (KernelResult& kernel : read.kernels) set_aside_silenced(kernel);
    read = traces::merge({report_from_json(written)});
    traces::render_check(read, {});
    traces::to_sarif(read);
    traces::to_junit(read, false);
    traces::compare(read, read, 1, {});
}

// The first byte chooses whose they are.
void arguments(Text text) {
    const std::string rest = text.empty() ? "" : text.substr(1);
    if (text.starts_with('c')) {
        tools::CompilerArguments::parse(split_quoted(rest));
    } else if (text.starts_with('o')) {
        runtime::Options::parse(rest);
    } else {
        const Signature signature{{{Slot::Kind::Scalar, "n", {}, isa::Type::I32},
                                   {Slot::Kind::Scalar, "h", {}, isa::Type::F16},
                                   {Slot::Kind::Tensor, "x", {"y"}, isa::Type::F32}}};
        const Words words = split(rest, " =\n");
        Arguments given;
        for (size_t i = 1; i < words.size(); i += 2) given.emplace_back(words[i - 1], words[i]);
        std::ignore = Inputs::parse(signature, given).arguments(signature);
    }
}

// What compilers and linkers write.
void tool_output(Text text) {
    compile_failure(text, {{"0f.src", "k.cpp", "one\ntwo\n"}});
    prerequisites(text);
    plain_name(text);
    enclosing_symbol("Z" + text);
    number_class(text);
    require(unescape_bytes(escape_bytes(text)) == text, "bytes survive escaping");
    require(printable(printable(text)) == printable(text), "what is printable stays so");
}

}  // namespace

const std::map<std::string, Target>& targets() {
    static const std::map<std::string, Target> all{{"source", source},           {"npy", npy},
                                                   {"launch_file", launch_file}, {"chip", chip},
                                                   {"report", report},           {"arguments", arguments},
                                                   {"tool_output", tool_output}};
    return all;
}

}  // namespace aicsim::fuzz
