// ImGui without a window.
#pragma once

#include <gmock/gmock.h>
#include <imgui_internal.h>

#include "app/viewer/widgets/fonts.h"

namespace lucida::viewer {

class WithImGui : public testing::Test {
 protected:
  WithImGui() {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.DisplaySize = {400, 300};
    io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
    load_font();
  }
  ~WithImGui() override { ImGui::DestroyContext(); }
};

}  // namespace lucida::viewer
