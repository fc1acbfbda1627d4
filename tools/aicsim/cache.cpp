// aicsim cache: shows or clears the cache.
#include <fmt/format.h>

#include "sim/compile/cache_folder.hpp"
#include "tools/aicsim/command.hpp"

namespace aicsim::tools {
namespace {

constexpr const char* kCacheExamples =
    R"(AICSIM_CACHE names the folder, and AICSIM_CACHE_LIMIT bounds its size in MiB.

Examples:
  aicsim cache
  aicsim cache --clear)";

class Cache : public Command {
public:
    void describe(Options& options) override { options.flag("--clear", "Remove all that it holds", clear_); }

    int execute() override {
        if (clear_) sim::clear_cache();
        const sim::CacheUsage usage = sim::cache_usage();
        fmt::print("{}: {} files, {:.1f} of {} MiB\n", sim::cache_folder(), usage.files,
                   static_cast<double>(usage.bytes) / (1 << 20), sim::cache_limit() >> 20);
        return 0;
    }

private:
    bool clear_ = false;
};

const CommandRegistration kRegistered{
    {"cache", "Show or clear the cache", kCacheExamples, make_command<Cache>}};

}  // namespace
}  // namespace aicsim::tools
