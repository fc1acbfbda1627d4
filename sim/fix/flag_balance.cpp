#include "sim/fix/flag_balance.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/text/source_text.hpp"

namespace aicsim::sim {
namespace {

using isa::Opcode;

// A block as it runs for one chain of callers.
using BlockInCall = std::tuple<std::string, size_t, std::vector<SourceLine>>;

struct Account {
    int surplus = 0;  // sets less waits
    size_t first_token = SIZE_MAX;
    Statement last;  // that uses the flag, however deep within it
    size_t end_of_own_uses = 0;
};

// A use that runs whenever its function does counts where the function is called, so that wrappers vanish.
std::span<const Caller> lifted(std::span<const Caller> frames, KernelTexts& texts) {
    for (; frames.size() > 1; frames = frames.subspan(1)) {
        const std::vector<Statement> around = texts.statements_at(frames[0]);
        if (around.size() != 1 || texts.may_jump(frames[0].file, {around[0].parent, around[0].tokens.begin}))
            break;
    }
    return frames;
}

// False if the text cannot be followed.
bool enter_use(std::span<const Caller> frames, int change, std::map<BlockInCall, Account>& accounts,
               KernelTexts& texts) {
    for (bool is_own = true; !frames.empty(); frames = frames.subspan(1)) {
        const std::vector<Statement> around = texts.statements_at(frames[0]);
        if (around.empty()) return false;
        for (const Statement& statement : around) {
            Account& account =
                accounts[{frames[0].file, statement.parent, {frames.begin() + 1, frames.end()}}];
            if (statement.tokens.end > account.last.tokens.end) account.last = statement;
            if (!std::exchange(is_own, false)) continue;
            // The two bodies of an `if` share their parent when neither has braces.
            if (!statement.in_block && account.first_token != SIZE_MAX &&
                account.first_token != statement.tokens.begin)
                return false;
            account.surplus += change;
            account.first_token = std::min(account.first_token, statement.tokens.begin);
            account.end_of_own_uses = std::max(account.end_of_own_uses, statement.tokens.end);
        }
    }
    return true;
}

// Only a line that names other pipes is known to have nothing to do with the flag.
bool may_wait_for(const MissingOrder& flag, std::string line) {
    std::erase(line, ' ');
    const auto has = [&](const std::string& text) { return line.find(text) != std::string::npos; };
    if (!has("wait") && !has("Wait") && !has("WAIT")) return false;
    return !has("PIPE_") || has(fmt::format("PIPE_{},PIPE_{}", isa::name(flag.from), isa::name(flag.to)));
}

}  // namespace

void FlagUses::on_issue(const models::CoreView& /*core*/, const isa::Instruction& instruction) {
    const bool sets = instruction.opcode == Opcode::SetFlag;
    if (!sets && instruction.opcode != Opcode::WaitFlag) return;
    uses_.emplace(SyncCall{instruction.opcode, sets ? instruction.pipe : instruction.peer,
                           sets ? instruction.peer : instruction.pipe,
                           static_cast<int>(instruction.id & (isa::kEventIds - 1))},
                  instruction.site);
}

bool FlagUses::has(isa::Pipe from, isa::Pipe to, int id) const {
    const SyncCall set{Opcode::SetFlag, from, to, id};
    const auto found = uses_.lower_bound({set, 0});
    return found != uses_.end() && found->first == set;
}

std::optional<Addition> balancing_wait(const MissingOrder& flag, const FlagUses& uses,
                                       const std::vector<SourceLine>& unreached, KernelTexts& texts,
                                       SourceMap& sources) {
    for (const SourceLine& site : unreached) {
        if (may_wait_for(flag, line_of(texts.tokens(site.file).text(), site.line))) return std::nullopt;
    }
    std::map<BlockInCall, Account> accounts;
    for (const auto& [call, site] : uses.all()) {
        if (call.from != flag.from || call.to != flag.to || call.id != flag.id) continue;
        const std::vector<Caller> frames = sources.frames_of_site(site);
        if (!enter_use(lifted(frames, texts), call.opcode == Opcode::SetFlag ? 1 : -1, accounts, texts))
            return std::nullopt;
    }
    std::optional<Addition> wait;
    for (const auto& [block, account] : accounts) {
        const std::string& file = std::get<std::string>(block);
        if (account.first_token == SIZE_MAX) continue;
        if (account.surplus < 0 || account.surplus > 1 ||
            (account.surplus == 0 && texts.may_jump(file, {account.first_token, account.end_of_own_uses})))
            return std::nullopt;
        if (account.surplus == 0) continue;
        const Statement end = last_in_block(texts.tokens(file), account.last);
        // The same block may have its surplus for each of several callers.
        if (wait && (wait->file != file || wait->statement.tokens.begin != end.tokens.begin))
            return std::nullopt;
        wait = {file, Addition::Side::After, end, {{Opcode::WaitFlag, flag.from, flag.to, flag.id}}};
        if (account.first_token < end.tokens.begin) wait->follows_from = account.first_token;
    }
    return wait;
}

}  // namespace aicsim::sim
