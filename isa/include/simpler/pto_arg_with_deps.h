// simpler has CoreTaskArgsWithDeps here.
#include "pto_orchestration_api.h"
