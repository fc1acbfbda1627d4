// The kinds of workspace that the simpler runtime can give to asynchronous copies.
#pragma once

enum DmaWorkspaceKind { DMA_WORKSPACE_SDMA, DMA_WORKSPACE_URMA, DMA_WORKSPACE_KIND_COUNT };
