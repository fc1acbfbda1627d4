#include "sim/operators/host_code.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include <deque>

#include "sim/compile/cache_folder.hpp"
#include "sim/compile/files.hpp"
#include "sim/compile/own_headers.hpp"
#include "sim/compile/tiling_objects.hpp"
#include "sim/compile/toolchain.hpp"
#include "sim/launch/kernel.hpp"
#include "sim/launch/muted_output.hpp"
#include "sim/launch/worker.hpp"
#include "sim/operators/operator_files.hpp"
#include "sim/operators/shape_search.hpp"
#include "sim/source/symbol_names.hpp"
#include "sim/text/plain_letters.hpp"
#include "sim/text/tokens.hpp"

namespace aicsim::sim {
namespace {

constexpr size_t kLongestAttributeText = 16;
constexpr unsigned kLongestSearchSeconds = 60;

// What is undefined leads nowhere, which matters only if it is reached.
void link_host_code(const Words& objects, const Words& undefined, const std::string& output) {
    Words command{find_linker(),
                  "-shared",
                  "-Bsymbolic",
                  "--eh-frame-hdr",
                  "-z",
                  "noexecstack",
                  "-z",
                  "muldefs",
                  "--defsym=__dso_handle=_DYNAMIC",
                  "--wrap=__sanitizer_cov_trace_pc",
                  "-o",
                  output};
    for (const std::string& symbol : undefined) command.push_back("--defsym=" + symbol + "=_DYNAMIC");
    std::deque<ScratchFile> files;
    for (const std::string& object : objects) {
        command.push_back(files.emplace_back(output).path());
        write_file(command.back(), object);
    }
    if (const ProcessResult linked = run_process(command); !linked.succeeded)
        throw host_trouble("cannot link the operator's host code: " + linked.output);
}

// The short words in quotes, of which an attribute that is a text may have to be one.
Words texts_in(const Words& sources) {
    Words texts;
    for (const std::string& source : sources) {
        const std::string code = read_file(source).value_or("");
        for (const Token& token : Tokens(code)) {
            if (!token.text.starts_with('"') || token.in_directive ||
                token.text.size() > kLongestAttributeText + 2)
                continue;
            const std::string text(token.text.substr(1, token.text.size() - 2));
            const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
            if (!text.empty() && std::ranges::all_of(text, is_plain) && std::ranges::count(texts, text) == 0)
                texts.push_back(text);
        }
    }
    return texts;
}

// One op_host may define several.
const std::pair<const std::string, ascend_c::Definition>* operator_of(const std::string& kernel) {
    const std::string name = plain_letters(std::filesystem::path(kernel).stem().native());
    const std::pair<const std::string, ascend_c::Definition>* found = nullptr;
    const auto fit = [&](const auto& one) {
        const std::string own = plain_letters(one.first);
        return plain_letters(one.second.kernel_file) == name ? name.size() + 1
               : name.starts_with(own)                       ? own.size()
                                                             : 0;
    };
    for (const auto& one : aicsim_operator_registry()->operators) {
        if (one.second.is_defined && (found == nullptr || fit(one) > fit(*found))) found = &one;
    }
    return found;
}

HostAnswer load_and_search(const std::string& library, const Settings& settings, const Words& sources,
                           const Words& parameters, size_t most) {
    const MutedOutput muted;
    show_chip_to_host_code(models::load_chip(isa::kDefaultArch, settings.chip));
    dlopen(own_library().c_str(), RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
    if (dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL) == nullptr) {
        std::string cause = dlerror();
        replace_all(cause, library + ": ", "");
        return {.refusal = "the host code cannot be loaded: " + cause};
    }
    const auto* found = operator_of(settings.file);
    if (found == nullptr) return {.refusal = "the host code defines no operator"};
    const auto& [type, definition] = *found;
    try {
        const Wishes wishes = Wishes::read(settings, definition, parameters);
        HostAnswer answer = ShapeSearch{type, definition, wishes, texts_in(sources)}.run(most);
        answer.taken = wishes.taken;
        const ascend_c::Registry& registry = *aicsim_operator_registry();
        for (const ascend_c::TilingStruct& one : registry.structs)
            answer.structs.emplace_back(one.name, one.members);
        TiledCall& first = answer.calls.front();
        if (!first.is_tiled && registry.struct_names.contains(type))
            first.tiling_struct = registry.struct_names.at(type);
        const bool are_all_given = std::ranges::equal(
            definition.inputs, std::span(wishes.tensors).first(definition.inputs.size()),
            [](const auto& input, const Wishes::Tensor& wish) {
                return wish.shape || input.presence == ascend_c::TensorDefinition::Presence::Optional;
            });
        if (!first.is_tiled && are_all_given && !definition.inputs.empty() && definition.tile != nullptr &&
            !wishes.key)
            answer.mistake = "on the given shapes " + answer.refusal;
        if (definition.tile == nullptr) answer.refusal.clear();
        return answer;
    } catch (const std::runtime_error& error) {
        return {.mistake = error.what()};
    }
}

}  // namespace

HostAnswer ask_host_code(const Settings& settings, const Words& sources, const Words& parameters,
                         size_t most) {
    Words objects;
    std::string failure;
    const auto add = [&](const std::string& source) {
        try {
            objects.push_back(compile_tiling_object(request_for(settings, source)));
        } catch (const CompileError& error) {
            if (error.obstacle.cause == StopCause::HostTrouble) throw;
            if (source.find("infer") == std::string::npos && failure.empty())
                failure = "the host code has a " + error.obstacle.reason;
        }
    };
    std::ranges::for_each(sources, add);
    // The kernel needs the structs, even if nothing can fill them.
    if (!failure.empty()) std::ranges::for_each(tiling_headers_of(settings.file), add);
    if (objects.empty()) return {.refusal = failure};
    add_missing_objects(objects, request_for(settings, settings.file),
                        shared_host_sources(settings.file, sources));
    const Words undefined = undefined_symbols(objects);
    const ScratchFile library(cache_shelf("objects") + content_hash("operator"));
    link_host_code(objects, undefined, library.path());
    const auto search = [&](size_t calls) {
        const auto job = [&] {
            alarm(kLongestSearchSeconds);
            return nlohmann::json(load_and_search(library.path(), settings, sources, parameters, calls))
                .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
        };
        const std::string text = Worker(job, settings.limits).finish_with_text();
        return text.empty() ? std::nullopt : std::optional(nlohmann::json::parse(text).get<HostAnswer>());
    };
    std::optional<HostAnswer> searched = search(most);
    if (!searched) {
        // Its definition and its structs are still of use.
        searched = search(0).value_or(HostAnswer());
        searched->refusal = "the host code crashes, or does not end";
        searched->mistake.clear();
    }
    HostAnswer& answer = *searched;
    if (!answer.mistake.empty()) throw std::runtime_error(answer.mistake);
    if (!answer.calls.empty() && answer.calls.front().is_tiled) return answer;
    if (!failure.empty() && (answer.refusal.empty() || answer.calls.empty())) answer.refusal = failure;
    if (answer.refusal.empty()) answer.refusal = "the operator has no tiling function for a2a3";
    if (!undefined.empty())
        answer.refusal += fmt::format(" (nothing defines `{}`)", plain_name(undefined.front()));
    return answer;
}

}  // namespace aicsim::sim
