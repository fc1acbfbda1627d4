#include "aicsim/c_interface.h"

#include <fmt/format.h>

#include "sim/compile/cache_folder.hpp"
#include "sim/result_json.hpp"
#include "tools/api/compiled_kernel.hpp"
#include "tools/api/foreign_arrays.hpp"
#include "tools/gather/gathering.hpp"
#include "tools/runtime/guard.hpp"
#include "tools/runtime/options.hpp"

namespace aicsim::api {
namespace {

thread_local std::string answer_text, answer_json;

template <class Answer, class Work>
Answer answered(Answer on_failure, Work work) {
    const std::lock_guard lock(runtime::simulator_mutex());
    try {
        return work();
    } catch (const std::exception& error) {
        answer_text = error.what();
        return on_failure;
    }
}

class NamedValues {
public:
    explicit NamedValues(const char* const* list) {
        for (; *list != nullptr; list += 2) values_[list[0]].emplace_back(list[1]);
    }

    std::vector<std::string> all(const std::string& name) { return values_[name]; }
    std::string one(const std::string& name, const std::string& otherwise = {}) {
        return values_[name].empty() ? otherwise : values_[name].back();
    }

private:
    std::map<std::string, std::vector<std::string>> values_;
};

int launch_and_report(const CompiledKernel& compiled, const sim::Inputs& inputs, NamedValues settings) {
    const sim::Inspection usual = runtime::Options::from_environment().inspection;
    const LaunchOptions options{.blocks = std::stoi(settings.one("blocks", "1")),
                                .timeout_seconds = std::stod(settings.one("timeout", "60")),
                                .trace = settings.one("trace"),
                                .schedule = settings.one("schedule", usual.schedule),
                                .traps_nan = usual.traps_nan || settings.one("trap") == "nan"};
    const bool gathers = settings.one("gather") != "off";
    gather::Entry entry;
    entry.result = compiled.launch(inputs, options,
                                   {.section = gathers && gather::is_recording() ? &entry.section : nullptr});
    if (gathers) gather::append_if_asked(entry);
    sim::Report report{{std::move(entry.result)}};
    traces::apply_policies(report, {});
    answer_text = traces::render_run(report.kernels.front(), {});
    answer_json = sim::to_json(report);
    return 0;
}

int told(gather::Summary summary) {
    answer_text = std::move(summary.text);
    return summary.status;
}

}  // namespace

extern "C" {

const char* aicsim_text() {
    return answer_text.c_str();
}

const char* aicsim_json() {
    return answer_json.c_str();
}

void* aicsim_kernel_open(const char* file, const char* const* settings) {
    return answered<void*>(nullptr, [&] {
        NamedValues given(settings);
        return new CompiledKernel(file, {.arch = given.one("arch"),
                                         .chip = given.one("chip"),
                                         .entry = given.one("entry"),
                                         .core = given.one("core"),
                                         .include_folders = given.all("include"),
                                         .defines = given.all("define"),
                                         .compute_values = given.one("values") != "off"});
    });
}

int aicsim_kernel_launch(const void* kernel, const aicsim_argument* arguments, size_t count,
                         const char* const* settings) {
    return answered(-1, [&] {
        const auto& compiled = *static_cast<const CompiledKernel*>(kernel);
        return launch_and_report(compiled, inputs_of(compiled.kernel().signature, {arguments, count}),
                                 NamedValues(settings));
    });
}

void aicsim_kernel_close(void* kernel) {
    const std::lock_guard lock(runtime::simulator_mutex());
    delete static_cast<CompiledKernel*>(kernel);
}

void* aicsim_gathering_open(const char* record) {
    return answered<void*>(nullptr, [&] {
        const char* around = std::getenv(gather::kJournalVariable);
        if (around != nullptr && *record != '\0' && !gather::is_recording())
            throw std::runtime_error("under `aicsim exec`, give --record to that");
        auto gathering = std::make_unique<gather::Gathering>(runtime::Options::from_environment().publication,
                                                             record, around != nullptr ? around : "");
        answer_text.clear();
        for (const auto& [name, value] : gathering->environment())
            answer_text += fmt::format("{}={}\n", name, value);
        return gathering.release();
    });
}

int aicsim_gathering_judge(void* gathering, const char* test) {
    return answered(-1, [&] { return told(static_cast<gather::Gathering*>(gathering)->judge_test(test)); });
}

int aicsim_gathering_close(void* gathering) {
    const std::unique_ptr<gather::Gathering> owned(static_cast<gather::Gathering*>(gathering));
    return answered(-1, [&] { return told(owned->finish({})); });
}

int aicsim_cache_shelf(const char* name) {
    return answered(-1, [&] { return told({.text = sim::cache_shelf(name)}); });
}

}  // extern "C"

}  // namespace aicsim::api
